"""The verdict of many runs, and the arithmetic of restarts, in words."""

from collections.abc import Iterator, Sequence
from decimal import Decimal

from kmeans_core.comparison import REFERENCE
from kmeans_core.proportions import restarts_needed
from kmeans_core.summary import Summary, Verdict
from kmeans_ui.session.settings import Settings
from kmeans_ui.texts import Texts, percent
from kmeans_ui.views.compare.starts import name_of

_POOR_MATCH = 0.5  # an adjusted Rand index
_MOSTLY = 0.8  # a share of good runs
_FEW_GOOD_RUNS = 10
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def headline(found: Verdict | None, by_name: dict[str, Summary], text: Texts) -> str:
    if found is None:
        return text("compare.all_failed")
    best = by_name[found.best]
    if found.basis == "too_few":
        return text("compare.verdict.too_few", count=best.good.total)
    advice = "rare" if found.basis == "inertia" else "certain" if best.deterministic else "use"
    facts = {"good": best.good.count, "total": best.good.total, "count": best.restarts}
    return text(f"compare.verdict.{advice}", name=name_of(best.init, text), **facts)


def further_advice(found: Verdict, by_name: dict[str, Summary], text: Texts) -> Iterator[str]:
    name = name_of(found.best, text)
    yield text("compare.about", name=name, about=text(f"names.init.{found.best}.about"))
    if found.tied:
        *others, last = (name_of(init, text) for init in found.tied)
        names = text("compare.or").join(filter(None, [text("data.comma").join(others), last]))
        # A tie among few runs shows only that they are few.
        is_easy = not found.worse and min(each.good.low for each in by_name.values()) > _MOSTLY
        yield text(f"compare.verdict.{'all_tied' if is_easy else 'tied'}", name=name, names=names)
    if found.basis == "inertia":
        yield text("compare.verdict.search")
    rands = [
        each.mean_adjusted_rand for each in by_name.values() if each.mean_adjusted_rand is not None
    ]
    if rands and max(rands) < _POOR_MATCH:
        yield text("compare.verdict.poor_match", rand=f"{max(rands):.2f}")
    elif found.worse:
        yield text("compare.verdict.why")


def restarts_example(summaries: Sequence[Summary]) -> Summary:
    """The default start, unless only others need restarts: then the best of those."""
    usual = next(each for each in summaries if each.init == Settings().init)
    in_need = [each for each in summaries if each.init != REFERENCE and (each.restarts or 0) > 1]
    if usual in in_need:
        return usual
    return max(in_need, key=lambda each: each.good.value, default=usual)


def arithmetic(summary: Summary, text: Texts) -> str:
    """Why a start that draws at random needs as many runs as `summary.restarts` says."""
    name, good, runs = name_of(summary.init, text), summary.good, summary.restarts
    if runs is None:
        return text("compare.restarts.never_good", name=name, total=good.total)
    if good.count == good.total:
        return text("compare.restarts.never_missed", name=name, total=good.total)
    miss = _chance_of_a_miss(summary)
    facts = {"name": name, "miss": f"{(100 * miss).normalize():f}%"}
    if runs == 1:
        return text("compare.restarts.seldom", **facts)
    power = f"{miss.normalize():f}{str(runs).translate(_RAISED)}"
    all_miss = percent(float(miss**runs))
    words = text("compare.restarts.needed", **facts, runs=runs, power=power, all_miss=all_miss)
    if good.count < _FEW_GOOD_RUNS:
        words += " " + text("compare.restarts.rough", count=good.count)
    return words


def _chance_of_a_miss(summary: Summary) -> Decimal:
    """1 minus the chart's rounded share, with more digits if that gives another count of runs."""
    good, places = Decimal(percent(summary.good.value).removesuffix("%")) / 100, 2
    while restarts_needed(float(good)) != summary.restarts:
        places += 1
        good = round(Decimal(summary.good.value), places)
    return 1 - good
