"""The table of what many runs say about each start, to read and to download."""

from collections.abc import Sequence

from kmeans_core.chance import Share
from kmeans_core.summary import Summary
from kmeans_ui.comparing.starts import name_of
from kmeans_ui.figures import show_table
from kmeans_ui.texts import text

_NONE = "–"


def show_summaries(summaries: Sequence[Summary], findable: bool) -> None:
    """`findable` says whether finding every true cluster has a meaning on this data."""
    rows = [_words(summary, findable) for summary in summaries]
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
            **{
                f"excess_{name}": value
                for name, value in (vars(each.spread) if each.spread else {}).items()
            },
            "mean_iterations": each.mean_iterations,
            "went_empty": each.went_empty and each.went_empty.value,
            "mean_adjusted_rand": each.mean_adjusted_rand,
            "found_every_cluster": each.found_all.value if findable and each.found_all else None,
        }
        for each in summaries
    ]
    return to_csv(pd.DataFrame(rows).dropna(axis="columns", how="all"))


def percent(share: float) -> str:
    """Whole percents, but finer for small shares and for nearly all."""
    is_close = 0 < share < 0.1 or 0.99 < share < 1
    return f"{share:,.{int(is_close)}%}".replace("inf%", "∞")


def _words(summary: Summary, findable: bool) -> dict[str, object]:
    iterations, rand = summary.mean_iterations, summary.mean_adjusted_rand
    good = _share(summary.good, summary)
    if summary.good.count and not summary.deterministic:
        good += f" ({percent(summary.good.low)}–{percent(summary.good.high)})"
    row: dict[str, object] = {
        "init": name_of(summary.init),
        "good": good,
        "restarts": summary.restarts or _NONE,
        "median": f"+{percent(summary.spread.median)}" if summary.spread else _NONE,
        "iterations": _NONE if iterations is None else f"{iterations:.1f}",
        "empty": _share(summary.went_empty, summary),
    }
    if summary.found_all is not None:  # the data has true labels
        row["rand"] = _NONE if rand is None else f"{rand:.2f}"
    if findable:
        row["found"] = _share(summary.found_all, summary)
    return row


def _share(share: Share | None, summary: Summary) -> str:
    if share is None:
        return _NONE
    if summary.deterministic:
        return text("compare.always" if share.count else "compare.never")
    return percent(share.value) if share.count else text("compare.none_in", total=share.total)
