"""From text to a grid of cells."""

import csv
import io
import re
from collections import Counter
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.csv

from kmeans_core.data.limits import MARGIN_ROWS, Limits, check_shape
from kmeans_core.data.reading import arff
from kmeans_core.data.reading.aligned import tab_separated
from kmeans_core.data.reading.grid import Grid, transpose
from kmeans_core.data.reading.numerals import is_missing, is_number
from kmeans_core.data.reading.refusals import empty_file, not_a_table
from kmeans_core.data.records import ONE_COLUMN, SEPARATORS, SPACES
from kmeans_core.errors import InputError

_SAMPLE_CHARACTERS = 500_000
_UNIT_SEPARATOR = "\x1f"  # stands in for "no separator", since the parsers need one
_ACROSS_CELLS = re.compile(r"\d[;\t|]|[;\t|]\d|^\d+ +-?\d+$")
_QUOTED = r'"[^"]*(?:""[^"]*)*"'

csv.field_size_limit(max(csv.field_size_limit(), Limits().nbytes))  # by default 131,072


def read_delimited(text: str, separator: str | None) -> tuple[Grid, str]:
    """The cells, and the separator between them."""
    if not text or text.isspace():
        raise empty_file()
    if arff.OPENING.match(text):
        text, separator = arff.as_csv(text), ","
    if declared := re.match(r'"?sep=(.)"?[,;\t]*\n', text, re.IGNORECASE):
        separator = declared[1] if separator is None else separator
        text = text[declared.end() - 1 :]  # the emptied line keeps the rows' numbers
    sample = _sample(text)
    if _is_wrapped(sample):
        text = re.sub(r'(?m)^"(.*)"$', r"\1", text).replace('""', '"')
    elif re.search(r'\\"[^,;\t\n"]*\\"', sample):  # R and MySQL write \" where others write ""
        text = text.replace('\\"', '""')
    if separator is None:
        separator = _find_separator(_sample(text))
    if separator not in SEPARATORS and not re.fullmatch(r"[!#-~]", separator):
        message = f"{separator!r} cannot be a separator. Use one sign, such as a comma."
        raise InputError("bad_separator", message, separator=separator)

    delimiter = separator or _UNIT_SEPARATOR
    if separator == SPACES:
        text, delimiter = tab_separated(text), "\t"
    elif re.search(rf'[\n{re.escape(delimiter)}] +"', sample):
        # A quote opens a cell only if it comes first, so the padding before it has to go.
        text = re.sub(rf"(?<![^\n{re.escape(delimiter)}]) *({_QUOTED}) *", r"\1", text)
    return _parse(text, delimiter), separator


def _sample(text: str) -> str:
    lines = re.finditer(r"[^\n]+", text[:_SAMPLE_CHARACTERS])
    return "\n".join(line[0] for line in islice(lines, MARGIN_ROWS))


def _is_wrapped(sample: str) -> bool:
    """A spreadsheet that opened a CSV file as one column saves each whole line in quotes."""
    lines = sample.split("\n")
    is_quoted = all(re.fullmatch(_QUOTED, line) and re.search("[,;]", line) for line in lines)
    return is_quoted and not is_number(lines[-1][1:-1])


def _split(sample: str, separator: str) -> list[list[str]]:
    if separator == SPACES:
        sample, separator = tab_separated(sample), "\t"
    return list(csv.reader(io.StringIO(sample), delimiter=separator))


def _usual_width(rows: list[list[str]]) -> int:
    """The commonest width, with rows that hold a number counting most: the others may be prose."""
    votes: Counter[int] = Counter()
    for row in filter(None, rows):
        votes[len(row)] += 20 if len(row) > 1 and any(map(is_number, row[:30])) else 1
    return max(votes, key=lambda width: (votes[width], width), default=1)


def _find_separator(sample: str) -> str:
    """The separator that gives the most rows of one width, and the most cells that are numbers."""
    signs = [sign for sign in SEPARATORS[:-1] if sign in sample.replace("\u3000", " ")]
    splits = {sign: _split(sample, sign) for sign in signs}
    scores = {ONE_COLUMN: 0.3} | {sign: _score(rows, sign) for sign, rows in splits.items()}
    best = max(scores, key=scores.__getitem__)
    return ONE_COLUMN if best in (",", SPACES) and _is_one_column(splits[best], best) else best


def _score(rows: list[list[str]], separator: str) -> float:
    if (width := _usual_width(rows)) == 1:
        return 0
    regular = [row for row in rows if len(row) == width]
    cells = [cell for row in regular[-20:] for cell in row[:30] if cell.strip()]
    numbers = sum(map(is_number, cells)) / max(len(cells), 1)
    score = len(regular) / len(rows) * (1 if numbers else 0.5) + numbers / 2
    if separator == SPACES:  # every sentence has them
        score -= 0.2 if numbers else 1
    # A cell such as "5;2" or "5 2" shows that this sign is cutting through numbers.
    cut = [cell for cell in cells if _ACROSS_CELLS.search(cell) and not is_number(cell)]
    is_cutting = separator in (",", SPACES) and len(cut) >= min(len(regular), 20) / 2
    return score - 0.3 if is_cutting else score


def _is_one_column(rows: list[list[str]], separator: str) -> bool:
    """Whether the separator only stands inside numbers, as in 1,5 or 1 200."""
    rows = [row for row in rows if not is_missing(separator.join(row))]
    words = [row for row in rows if not is_number(separator.join(filter(None, row)))]
    if words != rows[: len(words)] or len(words) == len(rows):
        return False
    is_uneven = len({len(row) for row in rows[len(words) :]}) > 1
    if not words:
        return is_uneven
    return len(words[-1]) == 1 or (is_uneven and separator == SPACES)


def _parse(text: str, delimiter: str) -> Grid:
    """pyarrow reads the rows of the usual width, and the csv module those that it hands back."""
    width = _usual_width(_split(_sample(text), delimiter))
    data = text.encode(errors="replace")
    breaks = np.flatnonzero(np.frombuffer(data, np.uint8) == 10)
    lines = len(breaks) + (data[-1:] != b"\n")
    check_shape(0 if '"' in text else lines, width, MARGIN_ROWS)
    longest = int(np.diff(breaks, prepend=0, append=len(data)).max())
    block = max(2**21, width * 2**14, 2 * longest)  # a row must fit in it
    odd: dict[int, list[str]] = {}

    def hand_back(row: pyarrow.csv.InvalidRow) -> str:
        cells = next(csv.reader([row.text], delimiter=delimiter))
        filled = [cell for cell in cells if cell]
        is_lined_up = delimiter == "\t" and len(filled) == width  # by doubling tabs
        odd[row.number - 1] = filled if is_lined_up else cells
        return "skip"

    schema = pa.schema({str(number): pa.large_string() for number in range(width)})
    batches, count = [], 0
    try:
        for batch in pyarrow.csv.open_csv(
            pa.BufferReader(data),
            pyarrow.csv.ReadOptions(column_names=schema.names, use_threads=False, block_size=block),
            pyarrow.csv.ParseOptions(
                delimiter=delimiter,
                newlines_in_values='"' in text,
                ignore_empty_lines=False,
                invalid_row_handler=hand_back,
            ),
            pyarrow.csv.ConvertOptions(check_utf8=False, column_types=schema),
        ):
            batches.append(batch)
            count += len(batch)
            check_shape(count + len(odd), width, MARGIN_ROWS)
    except pa.ArrowInvalid as error:
        _check_quotes(text, delimiter)
        raise not_a_table() from error
    if count + len(odd) < lines or text[text.rfind("\n") :].count('"') % 2:
        _check_quotes(text, delimiter)
    return _merge(pa.Table.from_batches(batches, schema), odd)


def _check_quotes(text: str, delimiter: str) -> None:
    """Refuse a quote that is never closed, which would swallow the rows after it."""
    row = 0
    try:
        for _ in csv.reader(io.StringIO(text), delimiter=delimiter, strict=True):
            row += 1
    except csv.Error as error:
        message = f'Row {row + 1} has a quotation mark (") that is not closed. Close or remove it.'
        raise InputError("unclosed_quote", message, row=row + 1) from error


def _merge(usual: pa.Table, odd: dict[int, list[str]]) -> Grid:
    """Put rows of other widths back in their places."""
    widths = np.full(len(usual) + len(odd), usual.num_columns)
    if not odd:
        return Grid(usual.columns, widths)
    widths[list(odd)] = [len(row) for row in odd.values()]
    check_shape(len(widths), int(widths.max()), MARGIN_ROWS)
    extras = pa.table({str(i): cells for i, cells in enumerate(transpose(odd.values()))})
    both = pa.concat_tables([usual, extras], promote_options="default")
    places = np.append(np.delete(np.arange(len(widths)), list(odd)), list(odd))
    return Grid([cells.fill_null("") for cells in both.take(places.argsort()).columns], widths)
