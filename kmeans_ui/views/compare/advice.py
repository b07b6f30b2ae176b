"""The verdict of many runs, in words."""

from collections.abc import Iterator

import numpy as np
import streamlit as st

from kmeans_core.summary import Summary, Verdict, verdict
from kmeans_ui.session import changes
from kmeans_ui.shell.widgets import does
from kmeans_ui.texts import Texts
from kmeans_ui.views.compare.starts import name_of

_POOR_MATCH = 0.5  # an adjusted Rand index
_MOSTLY = 0.8  # a share of good runs


def show_advice(summaries: list[Summary], text: Texts) -> None:
    found = verdict(summaries)
    if found is None:
        st.markdown(text("compare.all_failed"))
        return
    if found.basis == "too_few":
        st.markdown(text("compare.verdict.too_few", count=summaries[0].good.total))
        return
    by_name = {summary.init: summary for summary in summaries}
    best = by_name[found.best]
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        st.markdown(" ".join(_sentences(found, by_name, text)), width="stretch")
        about = text(f"names.init.{best.init}.about")
        init, seed = best.init, best.seeds[int(np.nanargmin(best.excess))]
        use = does(lambda s: changes.choose_start(s, init, seed).but(page="results", run="mine"))
        st.button(text("compare.use_it"), key="use_start", type="primary", help=about, **use)


def _sentences(found: Verdict, by_name: dict[str, Summary], text: Texts) -> Iterator[str]:
    best = by_name[found.best]
    advice = "rare" if found.basis == "inertia" else "certain" if best.deterministic else "use"
    yield _about(advice, best, text)
    if best.deterministic:
        yield text(f"names.init.{best.init}.about")
    if found.tied:
        names = text("compare.or").join(name_of(init, text) for init in found.tied)
        # A tie among few runs shows only that they are few.
        is_easy = not found.worse and min(each.good.low for each in by_name.values()) > _MOSTLY
        yield text("compare.verdict.all_tied" if is_easy else "compare.verdict.tied", names=names)
    worse = sorted((by_name[name] for name in found.worse), key=lambda each: each.good.value)
    random = [summary for summary in worse if not summary.deterministic]
    if random and found.basis == "good":
        if best.deterministic and not found.tied and random[-1].restarts:
            yield _about("runner_up", random[-1], text)
        else:
            yield _about("contrast" if random[0].restarts else "never", random[0], text)
    rands = [
        each.mean_adjusted_rand for each in by_name.values() if each.mean_adjusted_rand is not None
    ]
    if rands and max(rands) < _POOR_MATCH:
        yield text("compare.verdict.poor_match", rand=f"{max(rands):.2f}")
    elif found.worse:
        yield text("compare.verdict.why")


def _about(wording: str, summary: Summary, text: Texts) -> str:
    good, name = summary.good, name_of(summary.init, text)
    facts = {"good": good.count, "total": good.total, "count": summary.restarts}
    return text(f"compare.verdict.{wording}", name=name, **facts)
