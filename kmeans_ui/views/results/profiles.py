"""The segments in figures: column by column, and by their most typical rows."""

from collections.abc import Iterator

import numpy as np
import streamlit as st

from kmeans_core.profiles import typical_rows
from kmeans_core.segments import CategoryTrait, NumberTrait, Segments
from kmeans_ui.compute.own_data import OwnData, plain_number
from kmeans_ui.compute.segmenting import Found, frame_of
from kmeans_ui.compute.store import cached
from kmeans_ui.compute.tabs import upload_of
from kmeans_ui.session.settings import Settings
from kmeans_ui.shell.figures import Shaded, show_table
from kmeans_ui.texts import Texts, number, percent
from kmeans_ui.views.results import wording

_MOST_COLUMNS, _MOST_CATEGORIES, _TYPICAL_ROWS = 40, 6, 3


def show_profiles(s: Settings, found: Found) -> None:
    head, *rows = profile_table(found.segments, s.text)
    show_table(head, rows, s.text("results.tab.centroids"))
    st.caption(profile_note(found.segments, s.text))


def profile_table(segments: Segments, text: Texts) -> list[list[object]]:
    titles = [wording.title(segments, segment, text) for segment in range(segments.k)]
    sizes = [*segments.sizes.tolist(), int(segments.sizes.sum())]
    stability = [f"{value:.2f}" for value in segments.stability]
    return [
        [
            text("results.head.column"),
            *titles,
            text("results.all_rows"),
            text("results.head.weight"),
        ],
        [text("results.head.rows"), *map(number, sizes), ""],
        [text("results.head.stability"), *stability, "", ""],
        *_number_rows(segments, text),
        *_category_rows(segments),
    ]


def profile_note(segments: Segments, text: Texts) -> str:
    description = segments.description
    others = [*description.numbers.keys() - description.influence.keys(), *description.categories]
    is_cut = max(len(description.influence), len(others)) > _MOST_COLUMNS
    return f"{text('results.profile_note')} {text('results.some_columns') * is_cut}"


def _telling(segments: Segments, columns: list[str]) -> list[str]:
    """Those in which some segment stands out come first, if there are too many to show all."""
    own = segments.description.traits
    leading = {trait.column for traits in own for trait in traits[:3]}
    notable = {trait.column for traits in own for trait in traits}
    kept = sorted(columns, key=lambda name: (name not in leading, name not in notable))
    return list(filter(set(kept[:_MOST_COLUMNS]).__contains__, columns))


def _number_rows(segments: Segments, text: Texts) -> Iterator[list[object]]:
    description, influence = segments.description, segments.description.influence
    levels = {
        (trait.column, segment): trait.level
        for segment, traits in enumerate(description.traits)
        for trait in traits
        if isinstance(trait, NumberTrait)
    }
    others = [name for name in description.numbers if name not in influence]
    for name in (*_telling(segments, list(influence)), *_telling(segments, others)):
        is_median = name in segments.fit.prepared.preparation.logged
        cells = enumerate(wording.figures(segments, name))
        yield [
            text("results.median_of", column=name) if is_median else name,
            *(Shaded(figure, levels.get((name, segment), 0)) for segment, figure in cells),
            percent(influence[name]) if name in influence else "",
        ]


def _category_rows(segments: Segments) -> Iterator[list[object]]:
    description = segments.description
    standing_out = {
        (trait.column, trait.category, segment)
        for segment, traits in enumerate(description.traits)
        for trait in traits
        if isinstance(trait, CategoryTrait)
    }
    for name in _telling(segments, list(description.categories)):
        summary = description.categories[name]
        counts = np.vstack([summary.counts, summary.counts.sum(axis=0)])
        shares = counts / np.append(summary.totals, summary.totals.sum()).clip(1)[:, None]
        for place, category in enumerate(summary.categories):
            marks = [(name, category, segment) in standing_out for segment in range(len(shares))]
            if place < _MOST_CATEGORIES or any(marks):
                cells = map(Shaded, map(percent, shares[:, place].tolist()), marks)
                yield [f"{name}: {category}", *cells, ""]


def show_typical_rows(s: Settings, found: Found) -> None:
    text, data, segments = s.text, found.data, found.segments
    key = (data.key, "typical", segments.model.centroids.tobytes())
    nearest = cached(
        key, lambda: typical_rows(data.points, found.labels, segments.k, _TYPICAL_ROWS)
    )
    rows, columns = np.concatenate(nearest), _telling(segments, list(data.columns))
    if isinstance(data, OwnData):
        cells = upload_of(s).table.frame.iloc[data.prepared.kept[rows]]
        words = [list(map(plain_number, row)) for row in cells[columns].to_numpy(np.float64)]
    else:
        values = frame_of(s, data).iloc[rows][columns].to_numpy(np.float64)
        digits = wording.telling_digits(values, 4).tolist()
        words = [list(map(number, row, digits)) for row in values.tolist()]
    names = [] if data.row_names is None else [data.row_names]
    head = [text(f"results.head.{part}") for part in ("segment", "row", "name")][: 2 + len(names)]
    body = [
        [
            wording.title(segments, found.labels[row], text),
            data.row_number(row),
            *(each[row] for each in names),
            *figures,
        ]
        for row, figures in zip(rows.tolist(), words, strict=True)
    ]
    st.markdown(text("results.typical_note"))
    with st.container(key="typical"):
        show_table([*head, *columns], body, text("results.tab.typical"))
