"""What sets each cluster apart, in words."""

import numpy as np

from kmeans_ui.texts import Texts
from kmeans_ui.views.results.findings import Findings

_LEVELS = {-2: "very_low", -1: "low", 1: "high", 2: "very_high"}


def describe_clusters(findings: Findings, columns: list[int], text: Texts) -> list[str]:
    """A line for each cluster, which names only these columns."""
    profiles, names = findings.measures.profiles, findings.data.columns
    traits = {
        cluster: [
            text(f"results.{_LEVELS[profiles.level(cluster, column)]}", column=names[column])
            for column in profiles.distinctive(cluster, among=columns)
        ]
        for cluster in findings.occupied
    }
    lines = [text("results.empty")] * len(profiles.sizes)
    for cluster, own in traits.items():
        alike = [other for other in traits if set(traits[other]) == set(own)]
        parts = list(own)
        if len(alike) > 1:
            # Each is held against the next, so that no two get the same words.
            other = alike[(alike.index(cluster) + 1) % len(alike)]
            gaps = (profiles.differences[cluster] - profiles.differences[other])[columns]
            widest = int(np.abs(gaps).argmax())
            if gaps[widest]:
                key = "results.higher" if gaps[widest] > 0 else "results.lower"
                parts.append(text(key, column=names[columns[widest]], cluster=other))
        lines[cluster] = " · ".join(parts) or text("results.average")
        if profiles.is_tiny(cluster):
            count = profiles.sizes[cluster]
            lines[cluster] = text("results.outliers", count=count, traits=lines[cluster])
    return lines
