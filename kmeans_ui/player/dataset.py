"""The data that a page works on, wherever it came from."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from kmeans_core.checks import Floats
from kmeans_core.data.generators import Sample
from kmeans_core.data.preparing import Scaled, standardise, unscaled
from kmeans_core.metrics import Classes
from kmeans_ui.texts import Texts

if TYPE_CHECKING:
    import pandas as pd

    from kmeans_core.segments import Prepared


@dataclass(frozen=True)
class Dataset:
    key: str  # equal keys mean equal contents: caches rely on it
    scaled: "Scaled | Prepared"
    standardised: bool
    columns: tuple[str, ...]
    truth: NDArray[np.intp] | None = None  # positions in `classes`, of which there are at most 255
    classes: tuple[str, ...] = ()
    row_numbers: NDArray[np.intp] | None = None  # None means 1, 2, 3, ...
    row_names: "pd.Series[str] | tuple[str, ...] | None" = None
    round_blobs: bool = False
    logged: tuple[str, ...] = ()  # the columns whose logarithm is clustered
    unlabelled: int | None = None  # the last class, if it stands for a gap in the label column
    photo: tuple[int, int] | None = None  # the height and width of the photo whose pixels these are
    tile: tuple[int, int] | None = None  # those of the small picture that each row is
    is_ours: bool = False  # its columns and classes are our words, and so have translations

    @property
    def points(self) -> Floats:
        """The points in the space that is clustered, shape (n, d)."""
        return self.scaled.points

    @property
    def is_rescaled(self) -> bool:
        return self.standardised or bool(self.logged)

    def true_classes(self) -> Classes | None:
        """The labels to score against, in which a gap is no class."""
        if self.truth is None:
            return None
        codes = np.where(self.truth == self.unlabelled, -1, self.truth)
        return Classes(self.classes[: self.unlabelled], codes)

    def term(self, name: str, text: Texts) -> str:
        """A column's or a class's name, to show."""
        key = f"names.term.{name}"
        return text(key) if self.is_ours and key in text else name

    def row_name(self, position: int) -> str:
        return "" if self.row_names is None else self.row_names[position]

    def row_number(self, position: int) -> int:
        return position + 1 if self.row_numbers is None else int(self.row_numbers[position])


def scale(points: Floats, standardised: bool) -> Scaled:
    """Takes the array over."""
    scaled = (standardise if standardised else unscaled)(np.require(points, np.float64, ["C", "O"]))
    scaled.points.flags.writeable = False  # visitors share it, and the engine then need not copy it
    return scaled


def from_sample(
    key: str, sample: Sample, standardised: bool = False, round_blobs: bool = False
) -> Dataset:
    groups = 0 if sample.truth is None else int(sample.truth.max()) + 1
    return Dataset(
        key,
        scale(sample.points, standardised),
        standardised,
        sample.columns,
        sample.truth,
        sample.classes or tuple(map(_letters, range(groups))),
        round_blobs=round_blobs,
        is_ours=True,
    )


def _letters(group: int) -> str:
    """A, B, ..., Z, AA, ...: numbers would be mistaken for clusters."""
    return (_letters(group // 26 - 1) if group >= 26 else "") + chr(ord("A") + group % 26)
