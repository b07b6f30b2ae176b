"""Text whose columns are set apart by blanks."""

import re
from collections import Counter
from collections.abc import Callable

import numpy as np

from kmeans_core.data.limits import MARGIN_ROWS
from kmeans_core.data.reading.numerals import is_number

Splitter = Callable[[str], list[str]]

_WORD = re.compile(r'^# \S+|(?:"[^"]*")+(?!\S)|\S+')
_WIDE_GAP = re.compile(r"\s{2,}|\t")


def tab_separated(text: str) -> str:
    """The same rows with a tab between cells, split in the way that leaves them most regular."""
    lines = text.split("\n")
    # Prose may stand above the table, so judge by the paragraph with the most lines of figures.
    paragraphs = (
        part.strip("\n").split("\n")
        for part in re.split(r"\n\s*\n", "\n".join(lines[:MARGIN_ROWS]))
    )
    sample = max(paragraphs, key=lambda part: len(_with_figures(part)))
    data = _with_figures(sample)
    if not data or max(map(len, data)) > 50_000:  # nobody lines up such lines
        return "\n".join("\t".join(_at_blanks(line)) for line in lines)

    def regularity(split: Splitter) -> tuple[int, int]:
        width, count = Counter(len(split(line)) for line in data).most_common(1)[0]
        rows = [split(line) for line in sample]
        # Cells such as "1.5 2.5" mean that two columns have run together.
        fused = sum(
            " " in cell and all(map(is_number, cell.split())) and not is_number(cell)
            for row in rows[-20:]
            for cell in row[:30]
        )
        cells = [cell for line in data[-20:] for cell in split(line)]
        is_table = width > 1 and not fused and 4 * cells.count("") < len(cells)
        return is_table * count, is_table * sum(len(row) in (width, width - 1) for row in rows)

    split = max((_at_blanks, _at_wide_gaps, _at_positions(data)), key=regularity)
    return "\n".join("\t".join(split(line)) for line in lines)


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
