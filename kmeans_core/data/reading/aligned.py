"""Text whose columns are set apart by blanks."""

import re
from collections import Counter
from collections.abc import Callable

import numpy as np

from kmeans_core.data.limits import MARGIN_ROWS, check_shape
from kmeans_core.data.reading.numerals import is_number

Splitter = Callable[[str], list[str]]

_WORD = re.compile(r'^# \S+|(?:"[^"]*")+(?!\S)|\S+')
_WIDE_GAP = re.compile(r"\s{2,}|\t")


def tab_separated(text: str) -> str:
    """The same rows with a tab between cells, split in the way that leaves them most regular."""
    check_shape(text.count("\n"), 1, MARGIN_ROWS)
    lines = text.split("\n")
    # Prose may stand above the table, so judge by the paragraph with the most lines of figures.
    paragraphs = re.split(r"\n\s*\n", "\n".join(lines[:MARGIN_ROWS]).strip("\n"))
    sample = max((part.split("\n") for part in paragraphs), key=lambda p: len(_with_figures(p)))
    data = _with_figures(sample)
    split: Splitter = _at_blanks
    if data and max(map(len, data)) <= 50_000:  # nobody lines up longer lines
        ways = (_at_blanks, _at_wide_gaps, _at_positions(data))
        split = max(ways, key=lambda way: _regularity(way, sample, data))
        check_shape(len(lines), len(split(data[-1])), MARGIN_ROWS)
    return "\n".join(map("\t".join, map(split, lines)))


def _regularity(split: Splitter, sample: list[str], data: list[str]) -> tuple[int, int]:
    """How many lines of data have one width, and how many of all lines have nearly that width."""
    rows = {line: split(line) for line in sample}
    width, count = Counter(len(rows[line]) for line in data).most_common(1)[0]
    cells = [cell for line in data[-20:] for cell in rows[line]]
    # Cells such as "1.5 2.5" mean that two columns have run together.
    is_fused = any(" " in c and all(map(is_number, c.split())) and not is_number(c) for c in cells)
    if width == 1 or is_fused or 4 * cells.count("") >= len(cells):
        return 0, 0
    return count, sum(len(rows[line]) in (width, width - 1) for line in sample)


def _with_figures(lines: list[str]) -> list[str]:
    return [line for line in lines if any(map(is_number, line.split()[:30]))]


def _at_blanks(line: str) -> list[str]:
    return _WORD.findall(line) if '"' in line or line.startswith("#") else line.split()


def _at_wide_gaps(line: str) -> list[str]:
    return _WIDE_GAP.split(line.strip())


def _at_positions(data: list[str]) -> Splitter:
    """Cut where every line of data is blank. This alone can place a cell that was left empty."""
    ink = np.zeros(max(map(len, data)) + 1, bool)
    for line in data:
        ink[: len(line)] |= np.frombuffer(line.encode("utf-32-le", "replace"), "<u4") != ord(" ")
    ends = np.flatnonzero(ink[:-1] & ~ink[1:]) + 1
    starts = np.flatnonzero(ink & ~np.roll(ink, 1))
    # One blank between words, as in New York, does not end a column.
    numeric = np.array(
        [any(is_number(line[a:b]) for line in data[:30]) for a, b in zip(starts, ends, strict=True)]
    )
    is_cut = (starts[1:] - ends[:-1] > 1) | numeric[1:] | numeric[:-1]
    cuts = ((ends[:-1] + starts[1:]) / 2)[is_cut]

    def split(line: str) -> list[str]:
        cells = [""] * (len(cuts) + 1)
        words = list(_WORD.finditer(line))
        places = np.searchsorted(cuts, [(word.start() + word.end()) / 2 for word in words])
        for word, place in zip(words, places, strict=True):
            cells[place] = f"{cells[place]} {word[0]}".lstrip()
        return cells

    return split
