"""What the caption says of the data, and the links from a run to the lesson that explains it."""

from kmeans_core.metrics import adjusted_rand
from kmeans_core.trace import Trace
from kmeans_ui.compute.store import cached
from kmeans_ui.player import Action, link_to
from kmeans_ui.player.dataset import Dataset
from kmeans_ui.session.settings import LIMITS, Settings
from kmeans_ui.texts import percent

_RECOVERED = 0.95  # an adjusted Rand index from which k-means cannot be said to fail
_DOMINANT = 0.8  # one column's share of the variance
_SCREENS = {
    **dict.fromkeys(("stretched", "unequal-spread", "unequal-size"), "shapes"),
    **dict.fromkeys(("moons", "rings"), "curves"),
    "uniform": "none",
}


def caption_and_link(s: Settings, data: Dataset, trace: Trace) -> tuple[str, Action | None]:
    text, link = s.text, None
    credit = f"photo.{s.photo}.credit" if data.photo else f"names.data.{s.data}.credit"
    sentences = [text(credit)] if credit in text else []
    if _bears_out_its_lesson(s, data, trace):
        sentences.append(text(f"names.data.{s.data}.lesson"))
    if s.data in _SCREENS and not s.draw:
        link = link_to(text("limits.link"), page=LIMITS, part=_SCREENS[s.data], shape=s.data)
    if s.source.standardise is not None and not s.standardise and len(data.columns) > 1:
        variances = cached((data.key, "variances"), lambda: data.points.var(axis=0))
        if variances.max() > _DOMINANT * variances.sum():
            column = data.term(data.columns[variances.argmax()], text)
            share = percent(variances.max() / variances.sum())
            sentences.append(text("limits.dominated", column=column, share=share))
            link = link_to(text("limits.units_link"), page=LIMITS, part="units")
    return " ".join(sentences), link


def _bears_out_its_lesson(s: Settings, data: Dataset, trace: Trace) -> bool:
    if s.draw or f"names.data.{s.data}.lesson" not in s.text:
        return False
    if s.source.start:
        return (s.start, s.on_empty) == (s.source.start, s.source.on_empty)
    if (truth := data.true_classes()) is None:
        return s.k > 1
    return s.k == s.source.k == len(truth.names) and adjusted_rand(truth, trace.labels) < _RECOVERED
