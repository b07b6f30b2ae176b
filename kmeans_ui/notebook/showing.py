"""show(): tells what it was given, checks it, and runs k-means on it if it is data."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from typing import Any, overload

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from kmeans_core.checks import Points, check_choice, check_points, check_whole
from kmeans_core.data.records import Table
from kmeans_core.errors import InputError
from kmeans_core.initialisers import Initialiser
from kmeans_core.running import run
from kmeans_core.segments import Preparation, Segments
from kmeans_core.segments.frames import Source
from kmeans_core.trace import Trace
from kmeans_ui.notebook import inputs
from kmeans_ui.notebook.outputs import Player, Summary
from kmeans_ui.notebook.playing import drawn_columns, payload_of
from kmeans_ui.session.settings import MOST_CLUSTERS, MOST_PANELS
from kmeans_ui.texts import LANGUAGES, Texts

Traces = Trace | Sequence[Trace] | Mapping[str, Trace]

_INIT = "random-points"  # as in the app: run()'s own default often leaves nothing to watch
_HEIGHT, _HEIGHT_OF_TWO_ROWS, _LEAST_HEIGHT = 560, 760, 200


@overload
def show(data: Segments, *, language: str = "en") -> Summary: ...
@overload
def show(
    data: ArrayLike | Points | Source | Traces,
    k: int | Trace | None = None,
    *more: Trace,
    init: str | Initialiser | ArrayLike | Sequence[str] | None = None,
    on_empty: str | None = None,
    max_iter: int | None = None,
    seed: int | None = None,
    progress: Callable[[int], object] | None = None,
    columns: Iterable[Hashable] | None = None,
    preparation: Preparation | None = None,
    axes: Sequence[Hashable] | None = None,
    language: str = "en",
    height: int | None = None,
) -> Player: ...
def show(
    data: Any,
    k: Any = None,
    *more: Trace,
    init: Any = None,
    on_empty: str | None = None,
    max_iter: int | None = None,
    seed: int | None = None,
    progress: Callable[[int], object] | None = None,
    columns: Iterable[Hashable] | None = None,
    preparation: Preparation | None = None,
    axes: Sequence[Hashable] | None = None,
    language: str = "en",
    height: int | None = None,
) -> Player | Summary:
    """Step through k-means in a notebook. Make it a cell's last line, or pass it to display().

        show(data, 3)           a table is prepared as segment() does; an array stays as it is
        show(trace)             what run() returned
        show(first, second)     a race of 2 to 4 traces; a dict gives them titles
        show(segments)          a summary of what segment() returned

    `init`, `on_empty`, `max_iter`, `seed` and `progress` are run()'s, with its defaults, except
    that `init` is "random-points". A list of names races them. A table's start is in its own units.
    `columns` and `preparation` are segment()'s. `axes` names two columns to draw, in place of
    principal components. `language` is "en" or "ja", and `height` is in pixels.
    """
    check_choice("language", language, LANGUAGES)
    text = Texts(language)
    options = _given(init=init, on_empty=on_empty, max_iter=max_iter, seed=seed, progress=progress)
    choices = _given(columns=columns, preparation=preparation)
    if isinstance(data, Segments):
        others = _given(k=k, axes=axes, height=height)
        _refuse_any(options | choices | others, "segments, which are already made")
        return Summary(data, text)
    if height is not None:
        height = check_whole("height", height, _LEAST_HEIGHT)

    note, titles = "", None
    if traces := _traces_in(data, k, more):
        _refuse_any(options | choices, "a trace, which has already run")
        _check_race(traces)
        names = next((trace.columns for trace in traces if trace.columns), None)
        dataset, is_named = inputs.from_points(traces[0].points, names), names is not None
        drawn = drawn_columns(dataset, axes)
        if isinstance(data, Mapping):
            titles = list(map(str, data))
    else:
        k, starts = _checked_k(k, more), _starts(options.pop("init", _INIT))
        if isinstance(data, pd.DataFrame | Table):
            dataset, note = inputs.from_source(data, columns, preparation, text)
            points, is_named = check_points(dataset.points), True
            starts = [inputs.clustered_start(start, k, dataset) for start in starts]
        else:
            _refuse_any(choices, "an array, which is clustered as it is")
            points = check_points(data)
            dataset = inputs.from_points(points.values, points.columns)
            is_named = points.columns is not None
        drawn = drawn_columns(dataset, axes)
        traces = tuple(run(points, k, start, **options) for start in starts)
    payload = payload_of(dataset, traces, titles, drawn, is_named, note, text)
    height = height or (_HEIGHT if len(traces) <= 2 else _HEIGHT_OF_TWO_ROWS)
    return Player(traces, note, payload, height, text)


def _given(**options: object) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}


def _refuse_any(options: Mapping[str, object], subject: str) -> None:
    if options:
        name = next(iter(options))
        raise InputError("needless_option", f"{name} does not apply to {subject}.", name=name)


def _traces_in(data: object, k: object, more: Sequence[object]) -> tuple[Trace, ...]:
    """Empty if `data` is points or a table."""
    listed = list(data.values()) if isinstance(data, Mapping) else data
    given: Sequence[Any] = listed if isinstance(listed, list | tuple) else [listed]
    if not any(isinstance(each, Trace) for each in given[: MOST_PANELS + 1]):
        return ()
    if isinstance(data, Trace) and (more or not isinstance(k, int | np.integer | None)):
        given = [data, k, *more]
    else:
        _refuse_any(_given(k=k), "a trace, which has already run")
    for each in given:
        if not isinstance(each, Trace):
            message = f"A race takes only traces from run(), not {type(each).__name__}."
            raise InputError("not_traces", message)
    return tuple(given)


def _check_race(traces: Sequence[Trace]) -> None:
    _check_race_size(len(traces))
    first = traces[0].points
    for number, trace in enumerate(traces, 1):
        _checked_k(trace.k)
        if trace.points is not first and not np.array_equal(trace.points, first):
            cause = f"its shape is {trace.points.shape}, not {first.shape}"
            if trace.points.shape == first.shape:
                cause = "its values, or the order of its rows, differ"
            message = f"Trace {number} of the race is of other data than trace 1: {cause}."
            raise InputError("race_on_other_data", message, number=number)


def _check_race_size(count: int) -> None:
    if count > MOST_PANELS:
        message = f"A race takes 2 to {MOST_PANELS} runs, not {count}."
        raise InputError("race_size", message, count=count, limit=MOST_PANELS)


def _checked_k(given: object, more: Sequence[object] = ()) -> int:
    if given is None:
        message = "Data needs a K, as in show(data, 3). Only traces and segments need none."
        raise InputError("no_k", message)
    if more:
        message = "After K, give options by name, as in show(data, 3, init='k-means++')."
        raise InputError("needless_option", message, name=str(more[0]))
    if (k := check_whole("k", given, 1)) > MOST_CLUSTERS:
        message = f"K = {k} is more than the player takes, which is {MOST_CLUSTERS}."
        raise InputError("k_above_player", message, k=k, limit=MOST_CLUSTERS)
    return k


def _starts(init: Any) -> list[Any]:
    """One start, or the initialisers of a race."""
    is_list = isinstance(init, list | tuple) and len(init) > 0
    if not (is_list and all(isinstance(each, str | Initialiser) for each in init)):
        return [init]
    _check_race_size(len(init))
    return list(init)
