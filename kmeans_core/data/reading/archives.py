"""A look inside a zipped workbook, for what calamine would not refuse or would not keep."""

import io
import re
import zipfile

import numpy as np
from numpy.typing import NDArray

from kmeans_core.data.limits import MARGIN_ROWS, check_bytes, check_shape, in_force
from kmeans_core.data.reading.padding import with_padding
from kmeans_core.data.reading.refusals import unsupported

_FILLED_CELL = re.compile(rb"""<(?:\w+:)?c [^>]*?\br=["']([A-Z]{1,3})(\d{1,9})["'][^>/]*>""")
_SHARED_CELL = re.compile(rb"""t=["']s["'][^>]*>\s*<(?:\w+:)?v>(\d{1,9})<""")
_OPEN_CELL = re.compile(rb"<table:(?:covered-)?table-cell\b([^>]*)>([^<]*(?:<(?!/?table:)[^<]*)*)")
# Each is searched for in the members' names, and in OpenDocument's declared type.
_OTHER_KINDS = {
    "word/": "Word",
    "ppt/": "PowerPoint",
    "xl/workbook.bin": "XLSB",
    "Index/Document.iwa": "Numbers, Pages and Keynote",
    "opendocument.text": "OpenDocument text",
    "opendocument.presentation": "OpenDocument presentation",
}


def checked_archive(content: bytes) -> bytes:
    """The workbook, with zero-padded numbers as text. Refuses other archives, and huge ones."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        check_bytes(sum(member.file_size for member in archive.infolist()))
        names = archive.namelist()
        declared = archive.read("mimetype").decode("latin-1") if "mimetype" in names else ""
        if "xl/workbook.xml" not in names and "opendocument.spreadsheet" not in declared:
            marks = " ".join([declared, *names])
            raise unsupported(next((v for k, v in _OTHER_KINDS.items() if k in marks), "ZIP"))
        shared = [name for name in names if name.lower().endswith("sharedstrings.xml")]
        texts = re.split(rb"<(?:\w+:)?si\b", archive.read(shared[0]))[1:] if shared else []
        lengths = np.array([*map(len, texts), 0])
        for name in names:
            xml = archive.read(name)  # this also catches a size that was declared falsely
            if name == "content.xml":
                _check_opendocument(xml)
            else:
                _check_sheet(xml, lengths)
        return with_padding(archive) or content


def _check_sheet(xml: bytes, text_lengths: NDArray[np.int64]) -> None:
    # calamine fills the whole rectangle between the outermost cells, however few they are.
    if cells := _FILLED_CELL.findall(xml):
        letters = {name for name, _ in cells}
        rows = [int(number) for number in {number for _, number in cells}]
        columns = [sum((c - 64) * 26**i for i, c in enumerate(name[::-1])) for name in letters]
        check_shape(max(rows) - min(rows) + 1, max(columns) - min(columns) + 1, MARGIN_ROWS)
    # It also copies a shared text into every cell that points to it.
    if len(xml) // 20 * int(text_lengths.max()) > in_force().nbytes:
        pointers = [int(number) for number in _SHARED_CELL.findall(xml)]
        check_bytes(int(text_lengths.take(pointers, mode="clip").sum()))


def _check_opendocument(xml: bytes) -> None:
    """Here one written cell may stand for many, across and down."""
    size = 0
    for sheet in xml.split(b"<table:table ")[1:]:
        rows = width = 0
        for row in sheet.split(b"<table:table-row")[1:]:
            down, columns, is_filled = _repeats(row.partition(b">")[0]), 0, False
            for attributes, text in _OPEN_CELL.findall(row):
                columns += (across := _repeats(attributes))
                if b"value" in attributes:
                    size += down * across * len(text)
                    width, is_filled = max(width, columns), True
            rows += down
            if is_filled:
                check_shape(rows, width, MARGIN_ROWS)
    check_bytes(size)


def _repeats(attributes: bytes) -> int:
    found = re.search(rb"""-repeated=["'](\d{1,18})""", attributes)
    return int(found[1]) if found else 1
