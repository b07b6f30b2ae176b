"""The worksheet and its answer key, as HTML that needs nothing else and prints well."""

from collections.abc import Iterable, Iterator
from html import escape
from itertools import compress
from pathlib import Path

from kmeans_core.trace import Trace
from kmeans_ui.compute.runs import initialiser_name
from kmeans_ui.player import Frame, reel_of
from kmeans_ui.player.dataset import Dataset
from kmeans_ui.report.tables import Shaded, table_markup
from kmeans_ui.session.settings import Settings
from kmeans_ui.texts import Texts
from kmeans_ui.views.step_through.graph_paper import graph_paper
from kmeans_ui.views.step_through.working import WorkedStep, Working

MOST_ROUNDS = 20
_BLANK_ROUNDS = 6  # on every worksheet, whatever its run needs


def document(title: str, sheets: Iterable[str], text: Texts) -> bytes:
    """Each sheet starts a new page."""
    styles = Path(__file__).with_name("sheets.css").read_text("utf-8")
    parts = [
        f'<!doctype html><html lang="{text.language}"><head><meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"<title>{escape(title)}</title><style>{styles}</style></head><body><main>",
        *(f"<article>{sheet}</article>" for sheet in sheets),
        "</main></body></html>",
    ]
    return "\n".join(parts).encode(errors="replace")


def worksheet(s: Settings, data: Dataset, trace: Trace) -> str:
    """Of the run, only its start is used."""
    text, working = s.text, Working(s, data, trace)
    rules = [text(f"homework.task.{rule}") for rule in ("assign", "score", "stop", "update")]
    policy, about = (text(f"names.policy.{s.on_empty}.{part}") for part in ("name", "about"))
    notes = [
        *[text("homework.task.empty", policy=policy, about=about)] * (not _is_as_set(s)),
        *[text("homework.task.limit", count=s.max_iter)] * (s.max_iter < MOST_ROUNDS),
        text("homework.task.tables"),
    ]
    task = (
        f"{_tag('p', text('homework.task.aim', k=trace.k))}"
        f"<ol>{''.join(_tag('li', rule) for rule in rules)}</ol>{_tag('p', ' '.join(notes))}"
    )
    blanks = (_blank(number + 1, working.names, trace.k, text) for number in range(_BLANK_ROUNDS))
    return (
        f"<header>{_tag('h1', _title(s, text('homework.worksheet')))}"
        f'<p class="name">{text("homework.name")}</p></header>'
        f"{_givens(data, working, text, task)}"
        f'<div class="blanks" style="--k:{trace.k}">{"".join(blanks)}</div>'
    )


def answer_key(s: Settings, data: Dataset, trace: Trace) -> str:
    text, working = s.text, Working(s, data, trace)
    steps = list(working.steps())
    frames = reel_of(trace, data, initialiser_name(s), s.on_empty, text).frames
    result = []
    for cluster in range(trace.k):
        names = ", ".join(compress(working.names, trace.labels == cluster))
        result.append(
            text("homework.result", cluster=cluster, names=names or text("hands_on.no_mean"))
        )
    result.append(text("homework.score", score=steps[-1].score))
    summary = (
        f"{_tag('p', text(f'steps.stop.{trace.stop}', count=trace.n_iter))}"
        f"<ul>{''.join(_tag('li', line) for line in result)}</ul>"
        f"{_tag('p', text('homework.how_to_read'))}"
    )
    return (
        f"<header>{_tag('h1', _title(s, text('homework.key')))}</header>"
        f"{_givens(data, working, text, summary)}"
        + "".join(_worked(*each, text) for each in zip(steps[1:], frames[1:], strict=True))
    )


def _is_as_set(s: Settings) -> bool:
    """Whether this is an exercise with its own start."""
    return s.data == "exercise" and s.start == s.source.start


def _title(s: Settings, kind: str) -> str:
    if s.data != "exercise":
        return s.text("homework.title", kind=kind)
    wording = "title_numbered" if _is_as_set(s) else "title_changed"
    return s.text(f"homework.{wording}", kind=kind, number=str(s.exercise))


def _givens(data: Dataset, working: Working, text: Texts, words: str) -> str:
    """The points and the start, after some words and beside a picture."""
    first, title = next(working.steps()), text("homework.points")
    points = map(" ".join, zip(working.names, working.places, strict=True))
    name_at = dict(zip(working.places, working.names, strict=True))
    start = [
        " ".join(filter(None, (f"μ{k} =", name_at.get(mean.position), mean.position)))
        for k, mean in enumerate(first.means)
    ]
    picture = ""
    if len(data.columns) <= 2:
        labels = [data.row_name(row) or str(row + 1) for row in range(len(data.points))]
        caption = text("homework.pictured")
        paper = graph_paper(data.points, labels, first.step.centroids, caption)
        picture = f"<figure>{paper}{_tag('figcaption', caption)}</figure>"
    lists = "".join(
        f'<p class="places">{_tag("b", name)} {" ".join(_tag("span", each) for each in places)}</p>'
        for name, places in ((title, points), (text("homework.start"), start))
    )
    return f'<div class="givens"><div>{words}{lists}</div>{picture}</div>'


def _blank(number: int, names: list[str], k: int, text: Texts) -> str:
    title = text("homework.round", number=number)
    head = [text("homework.point"), *(f"d² μ{c}" for c in range(k)), text("homework.cluster")]
    results = [text("method.objective"), *(text("homework.new", cluster=c) for c in range(k))]
    return (
        f"<section>{_tag('h2', title)}"
        f"{table_markup(head, ([name, *[''] * (k + 1)] for name in names), title)}"
        f"{''.join(_tag('p', f'{result} =') for result in results)}</section>"
    )


def _worked(worked: WorkedStep, frame: Frame, text: Texts) -> str:
    step = worked.step
    title = text(f"homework.heading.{step.phase}", number=(step.index + 1) // 2, step=step.index)
    if step.phase == "assign":
        measures = (f"{d} μ{k}" for k in range(len(step.centroids)) for d in ("d²", "d"))
        head = [text("homework.point"), *measures, text("homework.cluster")]
        table = table_markup(head, _distances(worked), title)
    else:
        head = [text(f"hands_on.{name}") for name in ("what", "working", "result")]
        table = table_markup(head, worked.means, title)
    score = _tag("b", text("homework.score", score=worked.score))
    ties = "".join(_tag("p", each.tie) for each in worked.assignments if each.tie)
    return (
        f'<section class="{step.phase}">{_tag("h2", title)}{table}{ties}'
        f"<p>{score} {escape(frame.sentence)} {escape(frame.note)}</p></section>"
    )


def _distances(worked: WorkedStep) -> Iterator[list[object]]:
    for each in worked.assignments:
        cells = [
            Shaded(cell, 1) if k == each.cluster else cell
            for k, pair in enumerate(zip(each.squared, each.distances, strict=True))
            for cell in pair
        ]
        yield [each.point, *cells, each.cluster]


def _tag(name: str, words: str) -> str:
    return f"<{name}>{escape(words)}</{name}>"
