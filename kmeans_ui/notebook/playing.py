"""From traces to the player's payload, by way of the app's own narration and verdict."""

from collections.abc import Hashable, Sequence
from dataclasses import replace

from kmeans_core.data.limits import MAX_COLUMNS
from kmeans_core.errors import InputError
from kmeans_core.initialisers import INITIALISERS
from kmeans_core.trace import Trace
from kmeans_ui.compute.runs import UNASKED_SEARCH_SECONDS, search_task
from kmeans_ui.player import Options, Reel, brief, reel_of
from kmeans_ui.player.dataset import Dataset
from kmeans_ui.player.judging import judge
from kmeans_ui.player.narration import PLACED
from kmeans_ui.player.payload import describe, pack
from kmeans_ui.player.questions import with_questions
from kmeans_ui.player.view import flat_view
from kmeans_ui.session.settings import Settings
from kmeans_ui.texts import Texts

MOST_DRAWN = 100_000
MOST_BYTES = 20_000_000  # of the payload, before it is compressed


def drawn_columns(data: Dataset, axes: Sequence[Hashable] | None) -> tuple[int, ...]:
    """Empty for principal components, which take too long beyond the app's widest table."""
    d = len(data.columns)
    if axes is None:
        return () if 2 < d <= MAX_COLUMNS else tuple(range(min(d, 2)))
    names = list(map(str, axes)) if isinstance(axes, list | tuple) else []
    if len(names) != 2 or names[0] == names[1] or not set(names) <= set(data.columns):
        message = f"axes must name two of the clustered columns {data.columns[:20]}, not {axes!r}."
        raise InputError("bad_axes", message)
    return tuple(map(data.columns.index, names))


def payload_of(
    data: Dataset,
    traces: Sequence[Trace],
    titles: Sequence[str] | None,
    drawn: tuple[int, ...],
    is_named: bool,
    note: str,
    text: Texts,
) -> bytes:
    """`is_named` says that the columns' names are the caller's own."""
    view = flat_view(data, drawn, most_drawn=MOST_DRAWN)
    reels = [_reel(trace, data, text) for trace in traces]
    if len(reels) == 1:
        options = Options()
        reels = [_judged(with_questions(reels[0], data.points, view), traces[0], data, text)]
    else:
        options = Options(side="curve")
        named = zip(reels, titles or _titles(traces, text), strict=True)
        reels = [replace(brief(reel), title=title) for reel, title in named]
    description = describe(data, view, reels, options, text, note)
    if is_named:  # the app does without titles on small panels, and for columns named x and y
        description["view"]["titles"] = description["view"]["names"]
    payload = pack(description)
    if len(payload) > MOST_BYTES:
        size, limit = -(-len(payload) // 10**6), MOST_BYTES // 10**6
        message = (
            f"These steps take {size} MB, and a player in a notebook takes {limit} MB. "
            "Use fewer rows, fewer runs or a lower max_iter."
        )
        raise InputError("too_large_for_notebook", message, size=size, limit=limit)
    return payload


def _start_name(trace: Trace, text: Texts) -> str | None:
    """None for an initialiser of the caller's own, which has no texts."""
    if trace.init is None:
        return PLACED
    names = (name for name, row in INITIALISERS.items() if trace.init in (name, row))
    return next((name for name in names if f"names.init.{name}.start" in text), None)


def _reel(trace: Trace, data: Dataset, text: Texts) -> Reel:
    name = _start_name(trace, text)
    reel = reel_of(trace, data, name or PLACED, trace.on_empty, text)
    if name:
        return reel
    first = replace(reel.frames[0], sentence=text("notebook.own_start_words"))
    return replace(reel, frames=(first, *reel.frames[1:]))


def _judged(reel: Reel, trace: Trace, data: Dataset, text: Texts) -> Reel:
    task = search_task(Settings().but(k=trace.k), data)
    if trace.stop != "converged" or task.forecast > UNASKED_SEARCH_SECONDS:
        return reel
    verdict, marks = judge(trace, *task.work(lambda _: None), text)
    *frames, last = reel.frames
    return replace(reel, frames=(*frames, replace(last, verdict=verdict, marks=last.marks + marks)))


def _titles(traces: Sequence[Trace], text: Texts) -> list[str]:
    """The start, and whatever else differs. Runs that still look alike are numbered."""
    names = [_start_name(trace, text) for trace in traces]
    starts = [text(f"names.init.{name}.name" if name else "notebook.own_start") for name in names]
    facts = [
        [f"K = {trace.k}" for trace in traces],
        [text("notebook.seed", seed=str(trace.seed)) for trace in traces],
        [text(f"names.policy.{trace.on_empty}.name") for trace in traces],
    ]
    telling = [fact for fact in facts if len(set(fact)) > 1]
    titles = [" · ".join(parts) for parts in zip(starts, *telling, strict=True)]
    if len(set(titles)) == len(titles):
        return titles
    return [f"{number}. {title}" for number, title in enumerate(titles, 1)]
