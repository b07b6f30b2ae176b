"""Seeded tables, written in many dialects, are read back."""

import csv
import io
import random

import numpy as np
import pandas as pd
import pytest

from kmeans_core.data.reading import bulk
from kmeans_core.data.records import ENCODINGS, ReadOptions
from kmeans_core.data.tables import read_table
from kmeans_core.errors import InputError

WORDS = {
    "cp1252": ["Größe", "année", "café", "région", "Zürich", "Saint Étienne"],
    "cp932": ["身長", "体重", "売上の合計", "東京都", "りんご", "大阪府"],
}
AWKWARD = ["a, b", 'say "hi"', "x;y", "two\nlines", "=1+1", "<b>x</b>", "plain"]


def write(rng):
    """A file, and the names, numbers and labels that it holds."""
    encoding = rng.choice(["utf_8", "utf_8_sig", "utf_16", "cp932", "cp1252"])
    words = WORDS.get(encoding) or rng.choice(list(WORDS.values()))
    separator = rng.choice(",;\t| ")
    decimal, group = rng.choice([(".", ""), (".", ","), (",", ""), (",", "."), (",", " ")])
    rows, width = rng.randint(8, 40), rng.randint(2, 5)
    values = np.array([[round(rng.gauss(0, 3000), 2) for _ in range(width)] for _ in range(rows)])
    values[rng.randrange(rows), rng.randrange(width)] = np.nan
    gap = rng.choice(["NA", "?", "null"] + [""] * (separator != " "))
    sign = rng.choice(["{}", "{}", "${}", "{}%"] + [" {} "] * (separator != " "))
    marks = str.maketrans({".": decimal, ",": group})
    labels = [rng.choice(words * 3 + AWKWARD[: 3 if separator == " " else 7]) for _ in range(rows)]
    names = rng.sample(words, width + 1) if rng.random() < 0.8 else None

    lines = [
        [label, *(gap if np.isnan(v) else sign.format(f"{v:,.2f}".translate(marks)) for v in row)]
        for label, row in zip(labels, values, strict=True)
    ]
    if rng.random() < 0.3:
        lines.insert(rng.randrange(rows), [])
    if names:
        lines = [*rng.choice([[], [], [["Results"], []], [["Survey of 2024"]]]), names, *lines]
    text = io.StringIO()
    csv.writer(
        text,
        delimiter=separator,
        lineterminator=rng.choice(["\n", "\r\n"]),
        quoting=rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    ).writerows(lines)
    return text.getvalue().encode(encoding), names, values, labels


@pytest.mark.parametrize("seed", range(200))
def test_dialects(seed):
    content, names, values, labels = write(random.Random(seed))
    frame = read_table(content, "file.csv").frame
    np.testing.assert_array_equal(frame.iloc[:, 1:].to_numpy(float), values)
    assert frame.iloc[:, 0].tolist() == labels
    assert names is None or list(frame) == names


def outcome(content):
    try:
        table = read_table(content, "file.csv")
    except InputError as error:
        return [pd.DataFrame()], (error.code, error.details)
    strays = {name: odd.tolist() for name, odd in table.strays.items()}
    facts = table.row_numbers.tolist(), table.read_as, table.doubts, strays, table.set_aside.reasons
    return [table.frame, table.cells, table.first_cells(400), table.set_aside.cells], facts


ODD_ROWS = [
    *["a,0007,1,", "é,NA,,", "a,1,1.234,", "a,1,2,3", "a,1,inf,", "a,1,oops,", "Total,1,2,"],
    *[
        "",
        ",,,",
        "a,1",
        "a,1,2,,9",
        '"a\nb",1,2,',
        'a,1,2,"b',
        ' "a",1,2,',
        "Note: a,,,",
        "NA,1,2,",
    ],
    *["a,1,-999,\nb,1,-999,", 'a,1,"1,3",', "a,1,2 p,", "a,1,#NULL!,", "a, 1 ,2,", "a,,,b"],
    *["\nshop,price,stock,", "{header}", "Subtotal,{sums},", "North,{sums},", "p,1,2,"],
]


@pytest.mark.parametrize("seed", range(4 * len(ODD_ROWS)))
def test_the_quick_way_agrees_with_the_careful_way(monkeypatch, seed):
    rng = random.Random(seed)
    header = rng.choice(["name,id,x,note", "name,2023,2024,note"])
    first = rng.choice([0, 20240101])  # which makes the second column look like dates
    rows = [
        (first + rng.randrange(28), round(rng.uniform(0, 50), rng.choice([0, 2])))
        for _ in range(700)
    ]
    lines = [f"p{row},{a:04},{b:g}," for row, (a, b) in enumerate(rows)]
    at = rng.randrange(320, 650) if seed < 3 * len(ODD_ROWS) else rng.choice([0, 5, 700])
    sums = ",".join(f"{total:.2f}" for total in np.sum([(0, 0), *rows[:at]], axis=0))
    lines.insert(at, ODD_ROWS[seed % len(ODD_ROWS)].format(header=header, sums=sums))
    text = "\n".join([*rng.choice([[], ["Title", ""]]), header, *lines, ""])
    content = (
        text.replace(",", rng.choice(",;\t")).replace("\n", rng.choice(["\n", "\r\n"])).encode()
    )
    careful_frames, careful_facts = outcome(content)
    monkeypatch.setattr(bulk, "MIN_BYTES", 0)
    monkeypatch.setattr(bulk, "_TAIL_BYTES", 500)
    quick_frames, quick_facts = outcome(content)
    assert quick_facts == careful_facts
    for quick, careful in zip(quick_frames, careful_frames, strict=True):
        pd.testing.assert_frame_equal(quick, careful)


def test_a_mark_that_the_ends_of_a_large_file_never_show_is_not_guessed():
    half = b"a\t12\t5\n" * 90_000
    with pytest.raises(InputError) as refusal:
        read_table(b"n\tx.1\ty\n" + half + b"b\t1.000\t7\n" + half, "file.tsv")
    assert refusal.value.code == "ambiguous_number"


def test_a_large_tidy_file_goes_the_quick_way():
    content = b"id,x\n" + b"0001,2.5\n" * 150_000
    table = read_table(content, "file.csv")
    assert table.keeps_content
    assert table.frame.sum().tolist() == [150_000, 375_000]
    assert table.first_cells(2)["id"].tolist() == ["0001"] * 2
    assert table.nbytes > len(content) + 150_000 * 16


@pytest.mark.parametrize("rows", [1_000, 150_000])
def test_a_subtotal_is_set_aside_at_any_size(rows):
    half = "shop,3,2.5\n" * rows
    table = read_table(f"n,x,y\n{half}Teil,{3 * rows},{2.5 * rows}\n{half}".encode(), "file.csv")
    assert table.set_aside.row_numbers.tolist() == [rows + 2]


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_every_encoding_on_offer_can_be_chosen(encoding):
    sign = next(sign for sign in "éж日ก£" if sign.encode(encoding, "ignore"))
    table = read_table(f"a{sign},x\n1,2\n".encode(encoding), "f", ReadOptions(encoding=encoding))
    assert (list(table.frame), table.read_as.encoding) == ([f"a{sign}", "x"], encoding)
    assert table.sample_words == (() if encoding.startswith("utf") else (f"a{sign}",))


@pytest.mark.parametrize(
    ("encoding", "header"),
    [
        ("cp932", "名前,年齢,年収"),
        ("cp932", "No,気温(℃),湿度(%)"),
        ("cp1252", "Name,Größe,Gewicht"),
        ("cp1252", "región,población,área"),
        ("cp1250", "jméno,věk,příjem"),
        ("cp1251", "имя,рост,вес"),
        ("cp949", "이름,나이,구매금액"),
        ("utf_16_le", "id,x,y"),
    ],
)
@pytest.mark.parametrize("rows", [12, 400])
def test_a_header_is_enough_to_tell_the_encoding(encoding, header, rows):
    lines = [header, *(f"Store {row},{row * 37 % 900},{row * 1.7:.1f}" for row in range(rows))]
    assert ",".join(read_table("\r\n".join(lines).encode(encoding), "f").frame) == header


def test_an_accent_in_the_last_row_is_seen():
    table = read_table(("n,x\n" + "a,1\n" * 70_000 + "Zoë,2\n").encode(), "f")
    assert table.frame["n"].iloc[-1] == "Zoë"
