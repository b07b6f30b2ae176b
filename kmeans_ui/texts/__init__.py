"""The catalogue of every text on the screen: `<language>/<topic>.toml` holds `topic.key`."""

import math
import re
import tomllib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from numbers import Integral, Real
from pathlib import Path
from typing import Any

from kmeans_core.errors import InputError

LANGUAGES = {"en": "English", "ja": "日本語"}
_SAME = 1e-8  # scores that differ by less than this share are shown alike


@cache
def catalogue(language: str) -> dict[str, str]:
    topics = sorted((Path(__file__).parent / language).glob("*.toml"))
    return dict(flatten({path.stem: tomllib.loads(path.read_text("utf-8")) for path in topics}))


@dataclass(frozen=True)
class Texts:
    """One language's texts: `text = Texts("ja")`, then `text("app.copied")`."""

    language: str = "en"

    def __call__(self, key: str, /, **values: object) -> str:
        """The text with its values filled in. `<key>_one` serves where `count` is 1."""
        texts = catalogue(self.language)
        template = texts.get(f"{key}_one", texts[key]) if values.get("count") == 1 else texts[key]
        return template.format(**{name: _worded(value) for name, value in values.items()})

    def __contains__(self, key: str) -> bool:
        return key in catalogue(self.language)

    def markdown(self, key: str, /, **values: object) -> str:
        """For places that read Markdown: every string value stays literal."""
        return self(key, **{k: literal(v) if isinstance(v, str) else v for k, v in values.items()})

    def refusal(self, error: InputError) -> str:
        """Why the input was refused, as Markdown."""
        return self.markdown(f"errors.{error.code}", **error.details)

    def topic(self, name: str) -> dict[str, str]:
        """All of a topic's templates, for the browser to fill in."""
        texts, prefix = catalogue(self.language), f"{name}."
        return {key.removeprefix(prefix): texts[key] for key in texts if key.startswith(prefix)}


def literal(words: str) -> str:
    """A code span: backslashes would not stop Streamlit's emoji, arrows and automatic links."""
    fence = "`" * (max(map(len, re.findall("`+", words)), default=0) + 1)
    return f"{fence} {' '.join(words.splitlines())} {fence}"


def number(value: float, digits: int = 5) -> str:
    """A number to read: thousands grouped, and an exponent only when it is huge or tiny."""
    if 10 ** (digits - 1) <= abs(value) < 1e12:
        return f"{value:,.0f}"
    return f"{value + 0.0:,.{digits}g}".replace("nan", "NaN")


def told_apart(values: Iterable[float]) -> dict[float, str]:
    """Each value with three digits, or as many more as tell it from the next above and below."""
    levels: list[list[float]] = []
    for value in sorted(set(values)):
        if not levels or not math.isclose(value, levels[-1][0], rel_tol=_SAME):
            levels.append([])
        levels[-1].append(value)
    shown: dict[float, str] = {}
    for place, (value, *same) in enumerate(levels):
        near = [level[0] for level in levels[max(place - 1, 0) : place + 2]]
        digits = 4 if float(f"{value:.4g}") == value else 3  # as 18.25 in an exercise
        while (
            digits < 10 and sum(_brief(each, digits) == _brief(value, digits) for each in near) > 1
        ):
            digits += 1
        shown |= dict.fromkeys([value, *same], _brief(value, digits))
    return shown


def _brief(value: float, digits: int) -> str:
    """Up to five whole digits are easier to read than the same number rounded."""
    return number(float(f"{value:.{digits}g}") if abs(value) >= 1e5 else value, digits)


def percent(share: float) -> str:
    """Two digits, and more where that would pass for all: 0.85%, 41%, 99.96%."""
    if math.isinf(share):
        return "∞"
    share = round(share, 9)  # what is left is rounding error
    if 0.99 < share < 1:
        return f"{share:.{-math.floor(math.log10(round(100 * (1 - share), 7)))}%}"
    return f"{number(100 * share, 2)}%"


def _worded(value: object) -> object:
    if isinstance(value, Integral):
        return f"{int(value):,}"
    return number(float(value)) if isinstance(value, Real) else value


def flatten(table: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    for key, value in table.items():
        if isinstance(value, dict):
            yield from flatten(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value
