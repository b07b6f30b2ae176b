"""What the page and the report say about segments. Plain text, with a visitor's words in it."""

from collections.abc import Sequence

import numpy as np

from kmeans_core.checks import Floats, Integers
from kmeans_core.segments import CategoryTrait, NumberTrait, Prepared, Segments
from kmeans_ui.texts import Texts, number, percent

_LEVELS = {-2: "very_low", -1: "low", 1: "high", 2: "very_high"}
_MOST_TRAITS, _MOST_OTHER_TRAITS, _MOST_LISTED = 3, 2, 3
_DIGITS = 4


def title(segments: Segments, segment: int, text: Texts) -> str:
    return segments.names[segment] or text("results.segment", number=segment)


def size(segments: Segments, segment: int, text: Texts) -> str:
    count = int(segments.sizes[segment])
    return text("results.size", count=count, share=percent(count / segments.sizes.sum()))


def status(segments: Segments, segment: int, text: Texts) -> str:
    return text(f"results.status.{segments.statuses[segment]}")


def verdict(segments: Segments, text: Texts) -> str:
    """As Markdown. It holds none of the visitor's words."""
    kind = "outliers" if segments.outliers else segments.verdict
    count = len(segments.outliers) or sum(each == kind for each in segments.statuses)
    words = text(f"results.verdict.{kind}", k=segments.k, count=count)
    is_cloud = segments.is_one_cloud and kind == "shaky"
    return f"{words} {text('results.verdict.also_one_cloud')}" if is_cloud else words


def figures(segments: Segments, column: str) -> list[str]:
    """Each segment's mean, then that of all rows. A column with a logarithm has medians."""
    summary = segments.description.numbers[column]
    if column in segments.fit.prepared.preparation.logged:
        values = np.append(summary.medians, summary.overall_median)
    else:
        values = np.append(summary.means, summary.overall_mean)
    digits = int(telling_digits(values[~np.isnan(values), None], _DIGITS)[0])
    return ["–" if np.isnan(value) else number(value, digits) for value in values.tolist()]


def telling_digits(values: Floats, least: int) -> Integers:
    """For each column, `least` digits and those that all its values share."""
    if not len(values):
        return np.full(values.shape[1], least)
    span = np.ptp(values, axis=0)
    excess = np.divide(np.abs(values).max(axis=0), span, np.ones_like(span), where=span > 0)
    shared: Integers = np.log10(excess.clip(1, 1e11)).astype(np.intp)
    return least + shared


def traits(segments: Segments, segment: int, text: Texts) -> tuple[str, str]:
    """What sets it apart in the clustered columns, and what it also shows in the others."""

    def worded(trait: NumberTrait | CategoryTrait) -> str:
        if isinstance(trait, CategoryTrait):
            shares = {"share": percent(trait.share), "overall": percent(trait.overall_share)}
            return text("results.category", column=trait.column, value=trait.category, **shares)
        figure = figures(segments, trait.column)[segment]
        return text(f"results.{_LEVELS[trait.level]}", column=trait.column, figure=figure)

    description, clustered = segments.description, segments.model.transform.columns
    own = [trait for trait in description.traits[segment] if trait.column in clustered]
    others = [trait for trait in description.traits[segment] if trait.column not in clustered]
    parts = list(map(worded, own[:_MOST_TRAITS]))
    if contrast := description.contrasts[segment]:
        key = "results.higher" if contrast.is_higher else "results.lower"
        parts.append(text(key, column=contrast.column, other=title(segments, contrast.other, text)))
    also = " · ".join(map(worded, others[:_MOST_OTHER_TRAITS]))
    return " · ".join(parts) or text("results.average"), also and text("results.also", traits=also)


def deciders(segments: Segments, text: Texts) -> str:
    influence, alone = segments.description.influence, segments.description.decided_by
    if segments.k == 1 or len(influence) == 1:
        return ""
    if alone:
        return text("results.decided_by", column=alone, share=percent(influence[alone]))
    leading = [f"{name} ({percent(share)})" for name, share in influence.items()][:_MOST_LISTED]
    return text("results.deciders", columns=text("data.comma").join(leading))


def preparation(prepared: Prepared, text: Texts) -> list[str]:
    counts = {
        "filled": int(prepared.filled.sum()),
        "dropped": len(prepared.dropped),
        "aside": len(prepared.preparation.set_aside),
    }
    lines = [text("results.how.standardised")] * prepared.preparation.standardise
    if logged := prepared.transform.logged:
        lines.insert(0, text("results.how.logged", columns=listed(logged, text)))
    return lines + [text(f"results.how.{kind}", count=n) for kind, n in counts.items() if n]


def samples(segments: Segments, text: Texts) -> list[str]:
    rows = {"search": segments.fit.searched_rows, "stability": segments.evidence.resampled_rows}
    total = int(segments.sizes.sum())
    return [
        text(f"results.how.sampled_{step}", rows=count, total=total)
        for step, count in rows.items()
        if count and count < total
    ]


def listed(names: Sequence[str], text: Texts, most: int = 6) -> str:
    items = text("data.comma").join(names[:most])
    return text("data.and_more", items=items, count=len(names) - most) if names[most:] else items
