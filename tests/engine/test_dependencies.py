"""What pyproject.toml declares is what the source needs."""

import ast
import io
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

import openpyxl
import pandas as pd
import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from kmeans_core.data.export import to_excel

ROOT = Path(__file__).parents[2]
OURS = ("kmeans_core", "kmeans_ui", "pages")
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
DECLARED = {canonicalize_name(r.name): r for r in map(Requirement, PROJECT["dependencies"])}


def imported_modules():
    for path in [ROOT / "app.py", *(p for name in OURS for p in (ROOT / name).rglob("*.py"))]:
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                yield from (alias.name.partition(".")[0] for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and not node.level:
                yield node.module.partition(".")[0]


def test_every_third_party_import_is_declared():
    providers = packages_distributions()
    undeclared = {
        module
        for module in set(imported_modules()) - sys.stdlib_module_names - set(OURS)
        if DECLARED.keys().isdisjoint(map(canonicalize_name, providers.get(module, [module])))
    }
    assert undeclared == set()


@pytest.mark.parametrize(
    ("system", "machine", "has_wheels"),
    [
        ("linux", "x86_64", True),
        ("linux", "aarch64", True),
        ("darwin", "arm64", True),
        ("darwin", "x86_64", False),
        ("win32", "AMD64", True),
        ("win32", "ARM64", False),
    ],
)
def test_numba_is_required_only_where_it_has_wheels(system, machine, has_wheels):
    lines = (ROOT / "requirements.txt").read_text("utf-8").splitlines()
    place = {"sys_platform": system, "platform_machine": machine, "python_version": "3.15"}
    for name in ("numba", "llvmlite"):
        (pin,) = (Requirement(line) for line in lines if line.startswith(name))
        assert pin.marker == DECLARED[name].marker
        assert pin.marker.evaluate(place) == has_wheels


@pytest.mark.parametrize("text", ["<r>a&b</r>", "<r><t>x</t></r>", "<r></r>"])
def test_text_that_looks_like_excels_own_markup_survives(text):
    book = openpyxl.load_workbook(io.BytesIO(to_excel(pd.DataFrame({text: [text]}))))
    assert list(book.active.values) == [(text,), (text,)]
