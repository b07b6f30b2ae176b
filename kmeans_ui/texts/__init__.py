"""The catalogue of every text on the screen: `<language>/<topic>.toml` holds `topic.key`."""

import re
import tomllib
from collections.abc import Iterator
from functools import cache
from numbers import Integral, Real
from pathlib import Path
from typing import Any

import streamlit as st

from kmeans_core.errors import InputError
from kmeans_ui.address import Setting, one_of

LANGUAGES = {"en": "English", "ja": "日本語"}


def _browser_language() -> str:
    language = (st.context.locale or "").split("-")[0].lower()
    return language if language in LANGUAGES else "en"


LANGUAGE: Setting[str] = Setting("lang", _browser_language, one_of(LANGUAGES), rewinds=False)


@cache
def catalogue(language: str) -> dict[str, str]:
    topics = sorted((Path(__file__).parent / language).glob("*.toml"))
    return dict(_flatten({path.stem: tomllib.loads(path.read_text("utf-8")) for path in topics}))


def text(key: str, /, **values: object) -> str:
    """The text with its values filled in as they are. `<key>_one` serves where `count` is 1."""
    texts = catalogue(LANGUAGE.get())
    template = texts.get(f"{key}_one", texts[key]) if values.get("count") == 1 else texts[key]
    return template.format(**{name: _worded(value) for name, value in values.items()})


def topic(name: str) -> dict[str, str]:
    """All of a topic's templates, for the browser to fill in."""
    texts, prefix = catalogue(LANGUAGE.get()), f"{name}."
    return {key.removeprefix(prefix): texts[key] for key in texts if key.startswith(prefix)}


def markdown(key: str, /, **values: object) -> str:
    """`text` for places that read Markdown: every string value stays literal."""
    return text(
        key, **{name: literal(v) if isinstance(v, str) else v for name, v in values.items()}
    )


def literal(words: str) -> str:
    """A code span: backslashes would not stop Streamlit's emoji, arrows and automatic links."""
    fence = "`" * (max(map(len, re.findall("`+", words)), default=0) + 1)
    return f"{fence} {' '.join(words.splitlines())} {fence}"


def refusal(error: InputError) -> str:
    """Why the input was refused, as Markdown in the visitor's language."""
    return markdown(f"errors.{error.code}", **error.details)


def number(value: float, digits: int = 5) -> str:
    """A number to read: thousands grouped, and an exponent only when it is huge or tiny."""
    if 10 ** (digits - 1) <= abs(value) < 1e12:
        return f"{value:,.0f}"
    return f"{value + 0.0:,.{digits}g}".replace("nan", "NaN")


def _worded(value: object) -> object:
    if isinstance(value, Integral):
        return f"{int(value):,}"
    return number(float(value)) if isinstance(value, Real) else value


def _flatten(table: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _flatten(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value
