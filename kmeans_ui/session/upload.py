"""A visitor's file, and the parts that its columns play."""

import json
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from kmeans_ui.session.parsers import BadValueError

if TYPE_CHECKING:  # the first picture must not wait for pandas
    from kmeans_core.data.columns import Suggestion
    from kmeans_core.data.records import ReadOptions, Table

PASTED = "pasted-cells.txt"


@dataclass(frozen=True)
class File:
    name: str
    content: bytes = field(repr=False)
    options: "ReadOptions"  # only what the visitor has set
    sheets: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Upload:
    key: str  # new for each reading, so that no cached result can reach another visitor
    file: File
    table: "Table"
    suggestion: "Suggestion"

    @property
    def nbytes(self) -> int:
        return self.table.nbytes + (0 if self.table.keeps_content else len(self.file.content))


class Columns(NamedTuple):
    features: tuple[str, ...] = ()
    label: str | None = None
    row_name: str | None = None


def show_columns(columns: Columns) -> str:
    return json.dumps(columns)


def parse_columns(value: str) -> Columns:
    try:
        features, label, row_name = json.loads(value)
        return Columns(tuple(features), label, row_name)
    except (TypeError, ValueError):
        raise BadValueError("address.columns") from None
