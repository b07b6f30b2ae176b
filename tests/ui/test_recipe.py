"""Adds an initialiser to a copy of the project, by the steps in docs/architecture.md."""

import re
import shutil
import subprocess
import sys

from benchmarks.harness import ROOT

USE_IT = """
from tests.ui.pages import control, played, press, settings_of, table_rows

def test_it(open_app):
    app = open_app(init="first-rows")
    assert "on the first rows" in played(app)["reels"][0]["frames"][0]["sentence"]
    before = played(app)["id"]
    assert played(press(app, "New start"))["id"] != before
    picks = played(open_app("compare", compare="seeding", seeder="first-rows"))
    assert picks["reels"][0]["frames"][2]["sentence"] == "Centroid 1 is row 2."
    rows = table_rows(open_app("compare", compare="seeds", seeds=3), "Many seeds")
    assert {row[0]: row[1] for row in rows}["First rows"] == "always"
    lesson = open_app("empty_clusters", part="find", init="first-rows")
    assert "1 start to try" in press(lesson, "Find a failing start").info[0].value
"""


def test_an_initialiser_added_by_the_docs_passes_the_tests_and_shows_on_the_pages(tmp_path):
    for name in ("kmeans_core", "kmeans_ui", "pages", "tests", "benchmarks", "docs"):
        shutil.copytree(ROOT / name, tmp_path / name)
    for name in ("app.py", "pyproject.toml"):
        shutil.copy(ROOT / name, tmp_path)
    recipe = (ROOT / "docs/architecture.md").read_text("utf-8").split("## Adding an initialiser")[1]
    code, texts = re.findall(r"```\w+\n(.*?)```", recipe, re.DOTALL)
    additions = {
        "kmeans_core/initialisers.py": code,
        **{f"kmeans_ui/texts/{language}/names.toml": texts for language in ("en", "ja")},
        "tests/ui/test_added.py": USE_IT,
    }
    for name, addition in additions.items():
        with (tmp_path / name).open("a", encoding="utf-8") as file:
            file.write(f"\n{addition}")
    chosen = ["-k", "first-rows or test_it or table_row", "tests/engine", "tests/ui"]
    done = subprocess.run(
        [sys.executable, "-m", "pytest", "-q", *chosen],
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout[-3000:]
