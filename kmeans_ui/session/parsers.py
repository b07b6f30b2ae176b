"""Readers of one setting's text. Each raises BadValueError for what the setting cannot take."""

from collections.abc import Callable, Collection, Sized
from typing import TypeVar

Many = TypeVar("Many", bound=Sized)
Number = TypeVar("Number", int, float)


class BadValueError(ValueError):
    """A value that a setting cannot take. `text_key` words what it can take."""

    def __init__(self, text_key: str, **details: object) -> None:
        super().__init__(text_key)
        self.text_key = text_key
        self.details = details


def whole(low: int, high: int) -> Callable[[str], int]:
    return _within(int, low, high, "address.whole")


def decimal(low: float, high: float) -> Callable[[str], float]:
    return _within(float, low, high, "address.decimal")


def one_of(options: Collection[str], *more: str) -> Callable[[str], str]:
    def parse(value: str) -> str:
        # A hand-typed "k-means++" arrives with its plus signs turned to spaces.
        for name in (value.replace(" ", "+").lower(), value.strip().lower()):
            if name in options or name in more:
                return name
        raise BadValueError("address.one_of", options=", ".join([*options, *more]))

    return parse


def several_of(options: Collection[str]) -> Callable[[str], tuple[str, ...]]:
    """Parses names that are joined by commas."""
    return lambda value: tuple(dict.fromkeys(map(one_of(options), filter(None, value.split(",")))))


def at_most(limit: int, parse: Callable[[str], Many], text_key: str) -> Callable[[str], Many]:
    def parse_few(value: str) -> Many:
        if len(items := parse(value)) > limit:
            raise BadValueError(text_key, limit=limit)
        return items

    return parse_few


def _within(
    convert: Callable[[str], Number], low: Number, high: Number, text_key: str
) -> Callable[[str], Number]:
    def parse(value: str) -> Number:
        error = BadValueError(text_key, low=low, high=high)
        try:
            number = convert(value)
        except ValueError:
            raise error from None
        if not low <= number <= high:
            raise error
        return number

    return parse
