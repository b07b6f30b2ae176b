"""The figures that describe one clustering, worked out once."""

from dataclasses import dataclass
from hashlib import blake2b

import numpy as np

from kmeans_core.checks import Floats, Integers
from kmeans_core.metrics import Confusion, adjusted_rand, confusion
from kmeans_core.profiles import Profiles, profile_clusters, typical_rows
from kmeans_core.silhouettes import Silhouettes, silhouettes
from kmeans_core.trace import Trace
from kmeans_ui.compute.jobs import Report, Task
from kmeans_ui.player.dataset import Dataset
from kmeans_ui.session.settings import Settings
from kmeans_ui.shell.work import result_of
from kmeans_ui.texts import number

_TYPICAL_ROWS = 3
_DIGITS = 4


@dataclass(frozen=True)
class Measures:
    profiles: Profiles  # in the space that is clustered
    typical: list[Integers]
    silhouettes: Silhouettes | None
    confusion: Confusion | None
    adjusted_rand: float | None


@dataclass(frozen=True)
class Findings:
    data: Dataset
    trace: Trace
    measures: Measures

    @property
    def occupied(self) -> list[int]:
        """The clusters that have rows."""
        return [int(cluster) for cluster in np.flatnonzero(self.measures.profiles.sizes)]

    def in_own_units(self, positions: Floats) -> Floats:
        """Without the rounding error that would turn a 0 into 1e-17."""
        scaled = self.data.scaled
        values = scaled.to_original(positions)
        return np.where(np.abs(values) < 1e-14 * np.abs(scaled.offset), 0.0, values)

    def worded(self, positions: Floats, columns: list[int]) -> list[list[str]]:
        """Positions in the data's own units, with the digits needed to tell them apart."""
        values = self.in_own_units(positions)[:, columns]
        digits = telling_digits(values, _DIGITS).tolist()
        return [list(map(number, row, digits)) for row in values.tolist()]


def telling_digits(values: Floats, least: int) -> Integers:
    """For each column, `least` digits and those that all its values share."""
    span = np.ptp(values, axis=0)
    excess = np.divide(np.abs(values).max(axis=0), span, np.ones_like(span), where=span > 0)
    shared: Integers = np.log10(excess.clip(1, 1e11)).astype(np.intp)
    return least + shared


def findings_of(s: Settings, data: Dataset, trace: Trace) -> Findings:
    def work(report: Report) -> Measures:
        labels, k = trace.labels, trace.k
        profiles = profile_clusters(data.points, labels, k)
        report(0.4)
        typical = typical_rows(data.points, labels, k, _TYPICAL_ROWS)
        report(0.7)
        widths = silhouettes(data.points, labels, k)
        if (classes := data.true_classes()) is None:
            return Measures(profiles, typical, widths, None, None)
        table = confusion(classes, labels, k)
        return Measures(profiles, typical, widths, table, adjusted_rand(classes, labels))

    key = (data.key, "measures", trace.k, blake2b(trace.labels.tobytes()).digest())
    seconds = 0.1 + 1e-7 * len(data.points) + 3e-8 * data.points.size + 1e-5 * trace.centroids.size
    return Findings(data, trace, result_of(Task(key, work, s.text("results.measuring"), seconds)))
