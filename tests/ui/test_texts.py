import ast
import re
from string import Formatter

import pytest

from benchmarks.harness import ROOT
from kmeans_core.empty_clusters import POLICIES
from kmeans_core.initialisers import INITIALISERS
from kmeans_ui.session.settings import SOURCES
from kmeans_ui.texts import catalogue, literal, number, percent

ENGLISH, JAPANESE = catalogue("en"), catalogue("ja")


def placeholders(template):
    return {name for _, name, _, _ in Formatter().parse(template) if name}


def _name(function):
    is_streamlit = getattr(getattr(function, "value", None), "id", "") == "st"
    return "" if is_streamlit else getattr(function, "id", getattr(function, "attr", ""))


def calls_to(*names):
    for folder in ("kmeans_core", "kmeans_ui", "pages"):
        for path in (ROOT / folder).rglob("*.py"):
            for node in ast.walk(ast.parse(path.read_text("utf-8"))):
                is_call = isinstance(node, ast.Call) and _name(node.func) in names
                if is_call and node.args and isinstance(node.args[0], ast.Constant):
                    yield node.args[0].value, {keyword.arg for keyword in node.keywords}


def test_japanese_has_every_text_with_the_same_values():
    # Japanese has no singular.
    singulars = {key for key in ENGLISH if key.endswith("_one") and key[:-4] in ENGLISH}
    assert ENGLISH.keys() - singulars == JAPANESE.keys() - singulars
    assert [
        key for key in JAPANESE if placeholders(JAPANESE[key]) != placeholders(ENGLISH[key])
    ] == []


@pytest.mark.parametrize(
    ("prefix", "functions"),
    [("", ("text", "markdown", "BadValueError")), ("errors.", ("InputError",))],
)
def test_every_text_in_the_source_exists_and_gets_its_values(prefix, functions):
    calls = [(prefix + key, given) for key, given in calls_to(*functions)]
    assert len(calls) > 10
    assert sorted({key for key, _ in calls if key not in ENGLISH}) == []
    assert [
        key for key, given in calls if None not in given and placeholders(ENGLISH[key]) - given
    ] == []


def test_every_limit_has_its_text():
    source = "".join(path.read_text("utf-8") for path in ROOT.glob("kmeans_ui/**/*.py"))
    keys = re.findall(r'(?:at_most|_names)\(.*"([\w.]+)"\)', source)
    assert keys and all(placeholders(ENGLISH[key]) == {"limit"} for key in keys)


def test_every_text_that_the_player_asks_for_exists():
    source = "".join(path.read_text("utf-8") for path in ROOT.glob("kmeans_ui/player/js/*.js"))
    asked = {f"player.{name}" for name in re.findall(r"texts\.(\w+)", source)}
    assert len(asked) > 10 and asked - ENGLISH.keys() == set()


@pytest.mark.parametrize(
    ("kind", "names", "parts"),
    [
        ("init", INITIALISERS, ("name", "about", "start")),
        ("policy", POLICIES, ("name", "about", "acts")),
        ("data", SOURCES, ("name",)),
    ],
)
def test_every_table_row_has_its_texts(kind, names, parts):
    assert {f"names.{kind}.{name}.{part}" for name in names for part in parts} <= ENGLISH.keys()


def test_a_literal_cannot_be_broken_out_of():
    assert literal("a`` *b*\n# c") == "``` a`` *b* # c ```"


@pytest.mark.parametrize(
    ("value", "shown"),
    [(0.5, "0.5"), (14 / 3, "4.6667"), (44448.455, "44,448"), (-0.0, "0"), (1e-9, "1e-09")],
)
def test_numbers_read_plainly(value, shown):
    assert number(value) == shown


@pytest.mark.parametrize(
    ("share", "shown"),
    [
        *[(0, "0%"), (0.0085, "0.85%"), (0.41, "41%"), (0.995, "99.5%"), (0.999, "99.9%")],
        *[(0.9996, "99.96%"), (1 - 1e-16, "100%"), (1, "100%"), (12.345, "1,234%")],
    ],
)
def test_a_share_never_rounds_to_all_or_nothing(share, shown):
    assert percent(share) == shown
