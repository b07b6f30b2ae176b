"""The verdict of many runs, in words."""

from collections.abc import Iterator

import numpy as np
import streamlit as st

from kmeans_core.summary import Summary, Verdict, verdict
from kmeans_ui import settings
from kmeans_ui.comparing.starts import name_of
from kmeans_ui.shell import go_to
from kmeans_ui.texts import text

_POOR_MATCH = 0.5  # an adjusted Rand index


def show_advice(summaries: list[Summary]) -> None:
    found = verdict(summaries)
    if found is None:
        st.markdown(text("compare.all_failed"))
        return
    by_name = {summary.init: summary for summary in summaries}
    best = by_name[found.best]
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        st.markdown(" ".join(_sentences(found, by_name)), width="stretch")
        about = text(f"names.init.{best.init}.about")
        if st.button(text("compare.use_it"), key="use_start", type="primary", help=about):
            settings.choose_start(best.init, best.seeds[int(np.nanargmin(best.excess))])
            go_to("results")


def _sentences(found: Verdict, by_name: dict[str, Summary]) -> Iterator[str]:
    best = by_name[found.best]
    advice = "rare" if found.basis == "inertia" else "certain" if best.deterministic else "use"
    yield _about(advice, best)
    if best.deterministic:
        yield text(f"names.init.{best.init}.about")
    if found.tied:
        names = text("compare.or").join(map(name_of, found.tied))
        yield text(
            "compare.verdict.tied" if found.worse else "compare.verdict.all_tied", names=names
        )
    worse = sorted((by_name[name] for name in found.worse), key=lambda each: each.good.value)
    random = [summary for summary in worse if not summary.deterministic]
    if random and found.basis == "good":
        if best.deterministic and not found.tied and random[-1].restarts:
            yield _about("runner_up", random[-1])
        else:
            yield _about("contrast" if random[0].restarts else "never", random[0])
    rands = [
        each.mean_adjusted_rand for each in by_name.values() if each.mean_adjusted_rand is not None
    ]
    if rands and max(rands) < _POOR_MATCH:
        yield text("compare.verdict.poor_match", rand=f"{max(rands):.2f}")
    elif found.worse:
        yield text("compare.verdict.why")


def _about(wording: str, summary: Summary) -> str:
    good, name = summary.good, name_of(summary.init)
    facts = {"good": good.count, "total": good.total, "count": summary.restarts}
    return text(f"compare.verdict.{wording}", name=name, **facts)
