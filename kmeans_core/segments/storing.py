"""The segments file: JSON with a format version. docs/segments.md describes its fields."""

import json
import re
from collections.abc import Hashable
from typing import Any

import numpy as np

from kmeans_core.checks import Floats
from kmeans_core.errors import InputError
from kmeans_core.points import LARGEST
from kmeans_core.segments.frames import text_name
from kmeans_core.segments.judging import Evidence
from kmeans_core.segments.model import Model, SetAside, check_names
from kmeans_core.segments.points import Transform
from kmeans_core.valleys import Border

FORMAT, VERSION = "kmeans-lab-segments", 1
MAX_BYTES = 10_000_000
MAX_SEGMENTS = 2_000  # labelling holds the distance between every two
_HUGE = float(np.finfo(np.float64).max)
_TINY = float(np.finfo(np.float64).smallest_subnormal)
_MOST_ROWS = 10**12


def encode(
    columns: tuple[Hashable, ...], names: tuple[str, ...], model: Model, evidence: Evidence
) -> bytes:
    transform, aside = model.transform, model.set_aside
    document = {
        "format": FORMAT,
        "version": VERSION,
        "columns": [
            {
                "name": columns[at] if type(columns[at]) is int else name,
                "fill": None if transform.fills is None else transform.fills[at],
                "log_unit": transform.log_units[at],
                "offset": transform.offset[at],
                "scale": transform.scale[at],
            }
            for at, name in enumerate(transform.columns)
        ],
        "segments": [
            {
                "name": name,
                "size": int(evidence.sizes[at]),
                "stability": evidence.stability[at],
                "reach": model.reach[at],
                "centroid": model.centroids[at].tolist(),
            }
            for at, name in enumerate(names)
        ],
        "borders": [{"between": b.clusters, "valley": b.has_valley} for b in evidence.borders],
        "resampled_rows": evidence.resampled_rows,
        "set_aside": aside and {"digest": aside.digest, "positions": aside.positions},
    }
    content = (json.dumps(document, indent=1, ensure_ascii=False) + "\n").encode()
    _check_size(len(content), len(names))
    return content


def decode(content: bytes) -> tuple[tuple[Hashable, ...], tuple[str, ...], Model, Evidence]:
    document = _document(content)
    columns, segments = _list(document, "columns"), _list(document, "segments")
    _check_size(len(content), len(segments))
    labels = tuple(_field(column, "name", str, int) for column in columns)
    texts = tuple(map(text_name, labels))
    _require(
        0 < len(set(texts)) == len(texts) and not re.search("[\ud800-\udfff]", "".join(texts)),
        "columns",
    )
    _require(bool(segments), "segments")
    model = Model(
        _transform(texts, columns),
        np.array([_centroid(segment, len(columns)) for segment in segments]),
        _numbers(segments, "reach", 0, _HUGE),
        _set_aside(_field(document, "set_aside", dict, type(None))),
    )
    evidence = Evidence(
        np.array([_whole(_field(s, "size", int), "size", 1, _MOST_ROWS) for s in segments]),
        _numbers(segments, "stability", 0, 1),
        _borders(_list(document, "borders"), len(segments)),
        _whole(document.get("resampled_rows"), "resampled_rows", 1, _MOST_ROWS),
    )
    return labels, check_names(tuple(_field(s, "name", str) for s in segments)), model, evidence


def _document(content: bytes) -> dict[str, Any]:
    _check_size(len(content), 0)
    try:
        document = json.loads(content)
    except (ValueError, RecursionError):
        _require(FORMAT.encode() not in content, "JSON")
        document = None
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise InputError("not_a_segments_file", "This is not a segments file from k-means lab.")
    if (version := _whole(document.get("version"), "version", 1, _MOST_ROWS)) > VERSION:
        raise InputError(
            "segments_file_newer",
            f"The segments file has format version {version}, and this k-means lab reads up to "
            f"version {VERSION}. Update k-means lab.",
            version=version,
            supported=VERSION,
        )
    return document


def _transform(names: tuple[str, ...], columns: list[Any]) -> Transform:
    fills, units = (
        [_field(column, key, float, int, type(None)) for column in columns]
        for key in ("fill", "log_unit")
    )
    return Transform(
        names,
        None if set(fills) == {None} else _numbers(columns, "fill", -_HUGE, _HUGE),
        tuple(None if unit is None else _number(unit, "log_unit", _TINY, _HUGE) for unit in units),
        _numbers(columns, "offset", -_HUGE, _HUGE),
        _numbers(columns, "scale", _TINY, _HUGE),
    )


def _centroid(segment: object, d: int) -> list[float]:
    _require(len(values := _list(segment, "centroid")) == d, "centroid")
    return [_number(value, "centroid", -LARGEST, LARGEST) for value in values]


def _borders(records: list[Any], k: int) -> tuple[Border, ...]:
    _require(len(records) == k - 1, "borders")
    borders = []
    for record in records:
        ends = [_whole(end, "between", 0, k - 1) for end in _list(record, "between")]
        _require(len(ends) == len(set(ends)) == 2, "between")
        borders.append(Border((ends[0], ends[1]), _field(record, "valley", bool)))
    return tuple(borders)


def _set_aside(record: object) -> SetAside | None:
    if record is None:
        return None
    positions = (_whole(at, "positions", 0, _MOST_ROWS) for at in _list(record, "positions"))
    return SetAside(_field(record, "digest", str), tuple(positions))


def _field(record: object, key: str, *types: type) -> Any:
    """Types must match exactly, since Python takes true for a number."""
    value = record.get(key, ...) if isinstance(record, dict) else ...
    _require(type(value) in types, key)
    return value


def _list(record: object, key: str) -> list[Any]:
    return list(_field(record, key, list))


def _number(value: Any, key: str, least: float, most: float) -> float:
    _require(type(value) in (int, float) and least <= value <= most, key)
    return float(value)


def _numbers(records: list[Any], key: str, least: float, most: float) -> Floats:
    return np.array([_number(_field(one, key, int, float), key, least, most) for one in records])


def _whole(value: Any, key: str, least: int, most: int) -> int:
    _require(type(value) is int and least <= value <= most, key)
    return int(value)


def _require(is_sound: bool, part: str) -> None:
    if not is_sound:
        message = f"The segments file is damaged: its {part!r} is missing or invalid."
        raise InputError("segments_file_damaged", message, part=part)


def _check_size(size: int, k: int) -> None:
    if size > MAX_BYTES or k > MAX_SEGMENTS:
        megabytes = MAX_BYTES // 10**6
        message = f"A segments file holds at most {megabytes} MB and {MAX_SEGMENTS:,} segments."
        raise InputError("segments_file_too_large", message, megabytes=megabytes, k=MAX_SEGMENTS)
