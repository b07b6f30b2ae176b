"""The report, as a file that prints well or as a part of another's page. It holds no rows."""

from html import escape
from pathlib import Path

from kmeans_core.segments import Segments
from kmeans_ui.player.dataset import Dataset
from kmeans_ui.player.palette import colour
from kmeans_ui.report import wording
from kmeans_ui.report.profiles import centroid_table, profile_note, profile_table
from kmeans_ui.report.tables import table_markup
from kmeans_ui.report.traits import deciders_markup, traits_markup
from kmeans_ui.texts import Texts

SEGMENT_STYLES = Path(__file__).with_name("segments.css")
_SEGMENTS_A_TABLE = 5  # as many as fit across a sheet of paper


def report_of(data: Dataset, segments: Segments, source: str, fault: str, text: Texts) -> bytes:
    """`fault` is what is wrong with the run that gave the segments, if anything is."""
    parts = [
        _verdict(fault or wording.verdict(segments, text)),
        f"<h2>{text('results.tab.clusters')}</h2>",
        *(_segment(data, segments, segment, text) for segment in range(segments.k)),
        deciders_markup(data, segments, text),
        *_particulars(segments, text),
    ]
    title = text("results.report.title", name=source)
    return document(title, _styled(parts, text), text).encode(errors="replace")


def summary_of(segments: Segments, text: Texts) -> str:
    """The report with its particulars folded away, in the colours of the page around it."""
    parts = [
        _verdict(wording.verdict(segments, text)),
        *(_segment(None, segments, segment, text) for segment in range(segments.k)),
    ]
    if segments.has_rows:
        parts += [
            deciders_markup(None, segments, text),
            f"<details><summary>{text('notebook.particulars')}</summary>",
            *_particulars(segments, text),
            "</details>",
        ]
    else:
        head, *rows = centroid_table(segments, text)
        note = text("notebook.loaded")
        parts += [f"<p>{note}</p>", table_markup(head, rows, text("results.tab.centroids"))]
    return _styled(parts, text)


def document(title: str, markup: str, text: Texts) -> str:
    """An HTML file that needs nothing else."""
    styles = Path(__file__).with_name("paper.css").read_text("utf-8")
    return (
        f'<!doctype html><html lang="{text.language}"><head><meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>{escape(title)}</title><style>{styles}</style></head>\n"
        f"<body><main><h1>{escape(title)}</h1>\n{markup}\n</main></body></html>"
    )


def _styled(parts: list[str], text: Texts) -> str:
    files = (SEGMENT_STYLES, Path(__file__).with_name("report.css"))
    rules = "".join(file.read_text("utf-8") for file in files)
    styles = f"div.km-report {{ max-width: 48rem; {rules} }}"  # nested, to touch nothing else
    opening = f'<style>{styles}</style><div class="km-report" lang="{text.language}">'
    return "\n".join([opening, *parts, "</div>"])


def _verdict(markdown: str) -> str:
    head, *rest = map(escape, markdown.split("**")[1:])
    return f"<p><b>{head}</b>{''.join(rest)}</p>"


def _segment(data: Dataset | None, segments: Segments, segment: int, text: Texts) -> str:
    width = segments.sizes[segment] / segments.sizes.sum()
    badge = f'<span class="km-status km-{segments.statuses[segment]}">'
    return (
        f"<section><h3>{escape(wording.title(segments, segment, text))}</h3>"
        f"<p>{wording.size(segments, segment, text)} "
        f"{badge}{wording.status(segments, segment, text)}</span></p>"
        f'<div class="km-bar"><i style="width:{width:.2%};background:{colour(segment)}"></i></div>'
        f"{traits_markup(data, segments, segment, text) if segments.has_rows else ''}</section>"
    )


def _particulars(segments: Segments, text: Texts) -> list[str]:
    return [
        f"<h2>{text('results.tab.centroids')}</h2>",
        *_profiles(segments, text),
        f"<p><small>{profile_note(segments, text)}</small></p>",
        _list(text("results.report.method"), _method(segments, text)),
        _list(text("results.report.caveats"), _caveats(segments, text)),
    ]


def _profiles(segments: Segments, text: Texts) -> list[str]:
    tables, whole = [], profile_table(segments, text)
    for first in range(1, segments.k + 1, _SEGMENTS_A_TABLE):
        last = min(first + _SEGMENTS_A_TABLE, segments.k + 1)
        head, *rows = ([row[0], *row[first:last], *row[-2:]] for row in whole)
        tables.append(table_markup(head, rows, text("results.tab.centroids")))
    return tables


def _method(segments: Segments, text: Texts) -> list[str]:
    columns = wording.listed(segments.model.transform.columns, text, most=40)
    start = "search" if segments.fit.searched_rows else "run"
    return [
        text(
            "results.report.clustered",
            count=int(segments.sizes.sum()),
            k=segments.k,
            columns=columns,
        ),
        *wording.preparation(segments.fit.prepared, text),
        text(f"results.report.{start}"),
        text("results.report.stability"),
        *wording.samples(segments, text),
    ]


def _caveats(segments: Segments, text: Texts) -> list[str]:
    borderline = int(segments.fit.assignment.borderline.sum())
    aside = len(segments.fit.prepared.preparation.set_aside)
    doubtful = [
        text(f"results.report.{status}", name=wording.title(segments, segment, text))
        for segment, status in enumerate(segments.statuses)
        if status != "solid"
    ]
    return [
        *doubtful,
        *[text("results.report.aside", count=aside)] * bool(aside),
        *[text("results.report.one_cloud")] * segments.is_one_cloud,
        *[text("results.report.borderline", count=borderline)] * bool(borderline),
        text("results.report.always"),
    ]


def _list(heading: str, lines: list[str]) -> str:
    return f"<h2>{heading}</h2><ul>{''.join(f'<li>{escape(line)}</li>' for line in lines)}</ul>"
