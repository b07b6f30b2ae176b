"""A visitor's file, and what they have chosen about its columns, rows and segments."""

import json
import secrets
from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from kmeans_ui.session.parsers import BadValueError

if TYPE_CHECKING:  # the first picture must not wait for pandas
    from kmeans_core.data.columns import Suggestion
    from kmeans_core.data.photos import Pixels
    from kmeans_core.data.records import ReadOptions, Table
    from kmeans_core.segments import Preparation

T = TypeVar("T")
PASTED = "pasted-cells.txt"


@dataclass(frozen=True)
class File:
    name: str
    content: bytes = field(repr=False)
    options: "ReadOptions"  # only what the visitor has set
    sheets: tuple[str, ...] = ()
    arrival: str = field(default_factory=secrets.token_hex)  # stays when the file is read again


@dataclass(frozen=True, eq=False)
class Upload:
    key: str  # new for each reading, so that no cached result can reach another visitor
    file: File
    table: "Table"
    suggestion: "Suggestion"
    defaults: "Preparation"

    @property
    def origin(self) -> str:
        """Equal for two readings in which a row number means the same row."""
        return f"{self.file.arrival} {self.table.read_as.sheet}"

    @property
    def nbytes(self) -> int:
        return self.table.nbytes + (0 if self.table.keeps_content else len(self.file.content))


@dataclass(frozen=True, eq=False)
class Photo:
    key: str
    name: str
    pixels: "Pixels"


class Aside(NamedTuple):
    """The numbers of the rows that the visitor has set aside."""

    origin: str = ""
    rows: tuple[int, ...] = ()


class Name(NamedTuple):
    """A segment's name, and enough about the segment to know it again after a small change."""

    name: str
    origin: str
    size: int
    some_rows: tuple[int, ...]


def show_columns(choices: "Preparation | None") -> str:
    return json.dumps(choices and asdict(choices))


def parse_columns(value: str) -> "Preparation":
    from kmeans_core.segments import Preparation

    return _from_json(value, lambda fields: Preparation(**fields))


def parse_aside(value: str) -> Aside:
    return _from_json(value, lambda aside: Aside(aside[0], tuple(aside[1])))


def parse_names(value: str) -> tuple[Name, ...]:
    return _from_json(value, lambda names: tuple(Name(a, b, c, tuple(d)) for a, b, c, d in names))


def _from_json(value: str, build: Callable[[Any], T]) -> T:
    try:
        return build(json.loads(value))
    except (TypeError, ValueError, LookupError):
        raise BadValueError("address.unreadable") from None
