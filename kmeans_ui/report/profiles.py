"""The segments in figures, column by column."""

from collections.abc import Iterator

import numpy as np

from kmeans_core.segments import CategoryTrait, NumberTrait, Segments
from kmeans_ui.report import wording
from kmeans_ui.report.tables import Shaded
from kmeans_ui.texts import Texts, number, percent

_MOST_COLUMNS, _MOST_CATEGORIES = 40, 6
_RARE = 0.1  # a value this rare in every segment says little, and may be somebody's name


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


def centroid_table(segments: Segments, text: Texts) -> list[list[object]]:
    """All that loaded segments can tell of their columns."""
    titles = [wording.title(segments, segment, text) for segment in range(segments.k)]
    centroids = segments.centroids.to_numpy()[:, :_MOST_COLUMNS]
    digits = wording.telling_digits(centroids, 4).tolist()
    columns = zip(segments.model.transform.columns, centroids.T.tolist(), digits, strict=False)
    table: list[list[object]] = [[text("results.head.column"), *titles]]
    for name, values, precision in columns:
        table.append([name, *(number(value, precision) for value in values)])
    return table


def profile_note(segments: Segments, text: Texts) -> str:
    description = segments.description
    others = [*description.numbers.keys() - description.influence.keys(), *description.categories]
    is_cut = max(len(description.influence), len(others)) > _MOST_COLUMNS
    return f"{text('results.profile_note')} {text('results.some_columns') * is_cut}"


def telling_columns(segments: Segments, columns: list[str]) -> list[str]:
    """The columns in their order. Of too many, those in which a segment stands out are kept."""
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
    for name in (*telling_columns(segments, list(influence)), *telling_columns(segments, others)):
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
    for name in telling_columns(segments, list(description.categories)):
        summary = description.categories[name]
        counts = np.vstack([summary.counts, summary.counts.sum(axis=0)])
        shares = counts / np.append(summary.totals, summary.totals.sum()).clip(1)[:, None]
        for place, category in enumerate(summary.categories):
            marks = [(name, category, segment) in standing_out for segment in range(len(shares))]
            if (place < _MOST_CATEGORIES and shares[:, place].max() >= _RARE) or any(marks):
                cells = map(Shaded, map(percent, shares[:, place].tolist()), marks)
                yield [f"{name}: {category}", *cells, ""]
