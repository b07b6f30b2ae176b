import csv
import io
import re
from urllib.request import urlopen

import numpy as np
from playwright.sync_api import expect
from python_calamine import CalamineWorkbook

from tests.browser.visitor import SEGMENTS

AWKWARD = ["<b>x</b>", "$a$", "[x](y)", "%{x}", ":smile:", "=1+1"]
NAME = " ".join(reversed(AWKWARD))


def as_csv(rows, encoding="utf-8"):
    return "".join(",".join(map(str, row)) + "\n" for row in rows).encode(encoding)


def cells_of(workbook):
    book = CalamineWorkbook.from_filelike(io.BytesIO(workbook))
    return book.get_sheet_by_index(0, load_merged_cells=False).to_python()


def test_from_a_japanese_file_to_labelled_rows(new_visitor):
    rows = [["顧客番号", "名前", "年齢", "購入額"]]
    rows += [
        [f"{i + 1:04}", f"山田{i}", 20 + 40 * is_old + i % 5, 100 + 800 * is_old + i * 7 % 30]
        for i, is_old in enumerate([0, 1, 0, 0, 0, 1] * 5)
    ]
    rows[3][1], rows[5][3] = "=1+1", ""
    visitor = new_visitor(locale="ja-JP").open("/data", player=False)
    visitor.upload(as_csv(rows, "cp932"), "顧客.csv")
    visitor.shows("顧客番号 名前")
    visitor.shows("1 行の欠損を")
    visitor.press("よい K を探す")
    visitor.shows("K = 2 が")
    visitor.page.locator(".js-plotly-plot .point").nth(1).click(force=True)
    visitor.shows("セグメントです")
    assert visitor.query == {"lang": "ja", "data": "upload", "k": "2"}

    visitor.tab("ダウンロード")
    content = visitor.download("行（CSV）")
    assert content.startswith(b"\xef\xbb\xbf")
    saved = list(csv.reader(io.StringIO(content.decode("utf-8-sig"))))
    typed = [[str(cell).replace("=1+1", "'=1+1") for cell in row] for row in rows]
    assert [row[:4] for row in saved] == typed
    young, old = saved[1][4], saved[2][4]
    assert {young, old} == {"0", "1"}
    assert [row[4] for row in saved[1:]] == [young, old, young, young, young, old] * 5
    assert [place for place, row in enumerate(saved) if row[-1] == saved[5][-1]] == [5]
    assert cells_of(visitor.download("行（Excel）"))[3][:5] == ["0003", "=1+1", 22, 114, int(young)]


def test_awkward_words_stay_literal_everywhere(visitor):
    points = np.random.default_rng(0).normal(size=(12, 6)).round(2)
    points[:6] += 9
    rows = [[f"{NAME} {i}", *row, AWKWARD[i // 2]] for i, row in enumerate(points.tolist())]
    rows.append([NAME, NAME, *points[0, 1:], AWKWARD[0]])
    page = visitor.open("/data?data=upload&k=2", player=False).page
    visitor.upload(as_csv([["name", *AWKWARD, "class"], *rows]), "$a$ :smile: <b>.csv")
    visitor.shows(f"<b>x</b> has a cell that is not a number and counts as a gap: {NAME}")
    expect(page.locator(".km-column b")).to_have_text(["name", *AWKWARD, "class"])

    visitor.turn_to("Results", SEGMENTS)
    expect(page.get_by_role("switch", name="Standardise")).to_be_checked()
    visitor.fill("Name of segment 0", f"{NAME}!")
    page.wait_for_function("history.state.entry.withheld.names")
    visitor.settle()
    page.locator(".st-key-results_points .point").first.hover(force=True)
    expect(page.locator(".hovertext")).to_contain_text(NAME)
    expect(page.locator(".hovertext")).to_contain_text(f"{NAME}!")
    profiles = visitor.tab("Profiles")
    for words in (f"{NAME}!", *AWKWARD):
        expect(profiles).to_contain_text(words)
    expect(visitor.tab("Typical rows")).to_contain_text(NAME)
    ticks = visitor.tab("True labels").locator("tbody th")
    expect(ticks).to_have_count(6)
    assert sorted(ticks.all_text_contents()) == sorted(AWKWARD)
    visitor.tab("Download").get_by_text("Centroids and a Python script").click()
    visitor.shows(repr(tuple(AWKWARD)))
    assert cells_of(visitor.download("Centroids (Excel)"))[0] == ["cluster", "rows", *AWKWARD]

    visitor.turn_to("Step through", "Next")
    visitor.flip("Standardise")
    expect(page).to_have_url(re.compile("standardise=0"))
    visitor.settle().choose("Across", AWKWARD[0])
    expect(visitor.player.locator(".km-stage")).to_contain_text(AWKWARD[0])
    expect(visitor.player.locator(".km-stage")).to_contain_text(AWKWARD[1])
    page.mouse.move(*visitor.settle().pixel(*points[8, :2]))
    expect(visitor.player).to_contain_text(f"{NAME} 8")
    assert visitor.query.keys() <= {"data", "k", "lang", "standardise", "x", "step", "tab"}


def test_an_upload_on_the_first_page_is_its_visitors_alone(new_visitor, server):
    owner = new_visitor().open("/")
    owner.choose("Data", "Your own file")
    owner.shows("No file is loaded")
    points = np.random.default_rng(1).normal(size=(40, 3)).round(3).tolist()
    owner.upload(as_csv([["secret", "b", "c"], *points, [1.5, "", 2.5]]))
    owner.shows("Clustering uses all 3 columns")
    with owner.new_run():
        owner.press("New start")
    owner.press("Using 3 of 3 number columns")
    with owner.new_run():
        owner.page.get_by_role("button", name="Remove b").click()
    expect(owner.player).to_contain_text("secret")

    other = new_visitor().open(owner.page.url.removeprefix(server.url), player=False)
    other.shows("No file is loaded")
    other.upload(as_csv([["u", "v"], *(row[:2] for row in points)]))
    other.turn_to("Load a table", "40 rows, 2 columns")
    assert "secret" not in other.page.content()
    owner.page.keyboard.press("Escape")
    owner.turn_to("Load a table", "41 rows, 3 columns")


def test_streamlit_keeps_no_copy_of_an_upload(visitor, server):
    visitor.open("/data", player=False)
    visitor.upload(b"a,b\n" + b"1.25,2.5\n3.5,4.75\n" * 100_000)
    visitor.shows("Ready to cluster: 200,000 rows")
    with urlopen(f"{server.url}/_stcore/metrics") as response:
        held = re.findall(r'"UploadedFileManager".*\} (\d+)', response.read().decode())
    assert sum(map(int, held)) == 0


def test_a_file_past_the_limit_is_turned_away_with_the_cause(visitor, tmp_path):
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(220_000_000)
    page = visitor.open("/data", player=False).page
    visitor.upload(b"a,b\n1.5,2\n3.5,7\n4.5,1\n")
    visitor.shows("Ready to cluster: 3 rows")
    uploader = page.get_by_test_id("stFileUploader")
    expect(uploader).to_have_count(1)
    message = "element => getComputedStyle(element, '::after').content"
    assert uploader.evaluate(message) == "none"
    page.locator("input[type=file]").set_input_files(tmp_path / "huge.csv")
    visitor.shows("huge.csv")
    assert "limit of 200 MB" in uploader.evaluate(message)
    visitor.shows("Ready to cluster: 3 rows")


def test_the_open_tab_is_in_the_address(visitor):
    page = visitor.open("/results?data=iris&tab=truth", player=False).page
    visitor.shows("Adjusted Rand index")
    visitor.tab("Profiles")
    expect(page).to_have_url(re.compile("tab=centroids"))
    page.reload()
    visitor.shows("Weight is a clustered column")
