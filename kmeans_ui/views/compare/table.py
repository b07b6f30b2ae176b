"""The table of what many runs say about each start, to read and to download."""

from collections.abc import Sequence

from kmeans_core.proportions import Share
from kmeans_core.summary import Summary
from kmeans_ui.shell.figures import show_table
from kmeans_ui.texts import Texts, percent
from kmeans_ui.views.compare.starts import name_of

_NONE = "–"


def show_summaries(summaries: Sequence[Summary], findable: bool, text: Texts) -> None:
    """`findable` says whether finding every true cluster has a meaning on this data."""
    rows = [_words(summary, findable, text) for summary in summaries]
    if any(summary.failed.count for summary in summaries):
        for row, summary in zip(rows, summaries, strict=True):
            row["failed"] = _share(summary.failed, summary, text)
    head = [text(f"compare.column.{column}") for column in rows[0]]
    show_table(head, [row.values() for row in rows], text("compare.view.seeds"))


def summaries_as_csv(summaries: Sequence[Summary], findable: bool) -> bytes:
    import pandas as pd

    from kmeans_core.data.export import to_csv

    rows = [
        {
            "init": each.init,
            "runs": each.good.total,
            "within_1_percent": each.good.value,
            "within_1_percent_low": each.good.low,
            "within_1_percent_high": each.good.high,
            "restarts_for_95_percent": each.restarts,
            **{f"excess_{name}": value for name, value in vars(each.spread).items()},
            "mean_iterations": each.mean_iterations,
            "went_empty": each.went_empty and each.went_empty.value,
            "failed": each.failed.value,
            "mean_adjusted_rand": each.mean_adjusted_rand,
            "found_every_cluster": each.found_all.value if findable and each.found_all else None,
        }
        for each in summaries
    ]
    return to_csv(pd.DataFrame(rows).dropna(axis="columns", how="all"))


def _words(summary: Summary, findable: bool, text: Texts) -> dict[str, object]:
    iterations, rand = summary.mean_iterations, summary.mean_adjusted_rand
    good = _share(summary.good, summary, text)
    if summary.good.count and not summary.deterministic:
        good += f" ({percent(summary.good.low)}–{percent(summary.good.high)})"
    is_mostly_failed = summary.failed.value >= 0.5
    row: dict[str, object] = {
        "init": name_of(summary.init, text),
        "good": good,
        "restarts": summary.restarts or _NONE,
        "median": text("compare.failed")
        if is_mostly_failed
        else f"+{percent(summary.spread.median)}",
        "iterations": _NONE if iterations is None else f"{iterations:.1f}",
        "empty": _share(summary.went_empty, summary, text),
    }
    if summary.found_all is not None:  # the data has true labels
        row["rand"] = _NONE if rand is None else f"{rand:.2f}"
    if findable:
        row["found"] = _share(summary.found_all, summary, text)
    return row


def _share(share: Share | None, summary: Summary, text: Texts) -> str:
    if share is None:
        return _NONE
    if summary.deterministic:
        return text("compare.always" if share.count else "compare.never")
    return percent(share.value) if share.count else text("compare.none_in", total=share.total)
