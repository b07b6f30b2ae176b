"""Settings that live in the page's address, so that a link reproduces a screen."""

from collections.abc import Callable, Collection, Sized
from dataclasses import dataclass, field, replace
from typing import Any, Generic, TypeVar
from urllib.parse import urlencode

import streamlit as st

T = TypeVar("T")
Many = TypeVar("Many", bound=Sized)

# Streamlit's server turns away an address not much longer than this.
LONGEST_ADDRESS = 15_000


@dataclass(frozen=True)
class Cue:
    """The step at which a player is to open. A new serial number makes it jump there."""

    step: str = "0"
    serial: int = 0


@dataclass
class Address:
    """One visitor's settings, as text."""

    values: dict[str, str] = field(default_factory=dict)
    # Each value's last reading: a rerun asks for a drawing of thousands of points many times.
    parsed: dict[str, tuple[str, Any]] = field(default_factory=dict)
    written: dict[str, str] | None = None
    # For each kind of data, what the address left out, so that Back and Forward do not lose it.
    held_back: dict[str, dict[str, str]] = field(default_factory=dict)
    changed_here: bool = False
    page: str | None = None
    cue: Cue = Cue()
    report: Callable[[str, str, "BadValueError"], None] | None = None

    def cue_step(self, step: int | str) -> None:
        self.cue = replace(self.cue, step=str(step), serial=self.cue.serial + 1)

    def cue_within(self, last: int, first_empty: int) -> dict[str, int]:
        """The cue as a number, which the words "last" and "empty" also stand for."""
        named = {"last": last, "empty": first_empty}
        try:
            step = named[self.cue.step] if self.cue.step in named else whole(0, last)(self.cue.step)
        except BadValueError as error:
            step = 0
            if self.report:
                self.report("step", self.cue.step, error)
            self.cue = replace(self.cue, step="0")
        return {"step": step, "serial": self.cue.serial}

    def turn_to(self, page: str) -> None:
        if self.page not in (None, page):
            self.cue_step(st.query_params.get("step", 0))  # the Back button brings one
        self.page = page

    def restore(self, values: dict[str, str], step: int | str) -> None:
        self.values = dict(values)
        self.changed_here = True
        self.cue_step(step)

    @property
    def withheld(self) -> set[str]:
        """The names of the settings that are in force but not in the address."""
        return self.values.keys() - (self.written or {}).keys()


def address() -> Address:
    current: Address = st.session_state.setdefault("address", Address())
    return current


class BadValueError(ValueError):
    """A value that a setting cannot take. `text_key` words what it can take."""

    def __init__(self, text_key: str, **details: object) -> None:
        super().__init__(text_key)
        self.text_key = text_key
        self.details = details


@dataclass(frozen=True)
class Setting(Generic[T]):
    """One named value in the address. A default may be a function of other settings."""

    name: str
    default: T | Callable[[], T]
    parse: Callable[[str], T]
    show: Callable[[T], str] = str
    rewinds: bool = True  # whether a change sends the player back to the first step

    def get(self) -> T:
        current = address()
        if (raw := current.values.get(self.name)) is not None:
            try:
                if self.name not in current.parsed or current.parsed[self.name][0] != raw:
                    current.parsed[self.name] = raw, self.parse(raw)
                value: T = current.parsed[self.name][1]
                return value
            except BadValueError as error:
                self.reject(error)
        return self.default() if callable(self.default) else self.default

    def set(self, value: T) -> None:
        address().values[self.name] = self.show(value)
        self._changed()

    def reset(self) -> None:
        address().values.pop(self.name, None)
        self._changed()

    def reject(self, error: BadValueError) -> None:
        """Tell the visitor what is wrong with the value, and fall back on the default."""
        current = address()
        value = current.values.pop(self.name, "")
        if current.report:
            current.report(self.name, value, error)

    def widget(self, on_change: Callable[[T], None] | None = None) -> dict[str, Any]:
        """Arguments that tie a widget to this setting: `st.toggle(label, **SETTING.widget())`."""
        return tie_widget(f"setting_{self.name}", self.get(), on_change or self.set)

    def _changed(self) -> None:
        address().changed_here = True
        if self.rewinds:
            address().cue_step(0)


def tie_widget(key: str, value: T, on_change: Callable[[T], None]) -> dict[str, Any]:
    """Arguments that make a widget show `value` and hand each new value to `on_change`."""
    # On every run: a widget that the browser mounts late, as in a fold, knows only the last one.
    st.session_state[key] = value
    return {"key": key, "on_change": lambda: on_change(st.session_state[key])}


def read_address() -> None:
    """Adopt the browser's address, if a link or the Back button has changed it."""
    current = address()
    seen = st.query_params.to_dict()
    step = seen.pop("step", "0")
    first_run = current.written is None
    # An empty address is no link: Streamlit empties it when the page changes.
    if first_run or (seen and seen != current.written and not current.changed_here):
        current.restore(current.held_back.get(seen.get("data", ""), {}) | seen, step)
        current.page = None


def write_address(private: Collection[str]) -> None:
    """Show the settings in the address, but for private ones and any that are too long."""
    current = address()
    shown = {name: value for name, value in current.values.items() if name not in private}
    while len(urlencode(shown)) > LONGEST_ADDRESS:
        del shown[max(shown, key=lambda name: len(name) + len(shown[name]))]
    current.written, current.changed_here = shown, False
    current.held_back[shown.get("data", "")] = {
        name: current.values[name] for name in current.withheld
    }
    # The player keeps `step` up to date by itself.
    if {name: value for name, value in st.query_params.items() if name != "step"} != shown:
        st.query_params.from_dict(shown)


def whole(low: int, high: int) -> Callable[[str], int]:
    return _within(int, low, high, "address.whole")


def decimal(low: float, high: float) -> Callable[[str], float]:
    return _within(float, low, high, "address.decimal")


def one_of(options: Collection[str]) -> Callable[[str], str]:
    def parse(value: str) -> str:
        # A hand-typed "k-means++" arrives with its plus signs turned to spaces.
        for name in (value.replace(" ", "+").lower(), value.strip().lower()):
            if name in options:
                return name
        raise BadValueError("address.one_of", options=", ".join(options))

    return parse


def several_of(options: Collection[str]) -> Callable[[str], list[str]]:
    """Parses names that are joined by commas."""
    return lambda value: list(dict.fromkeys(map(one_of(options), filter(None, value.split(",")))))


def at_most(limit: int, parse: Callable[[str], Many], text_key: str) -> Callable[[str], Many]:
    def parse_few(value: str) -> Many:
        if len(items := parse(value)) > limit:
            raise BadValueError(text_key, limit=limit)
        return items

    return parse_few


def switch(name: str, default: bool | Callable[[], bool], rewinds: bool = True) -> Setting[bool]:
    """A setting that is on (1) or off (0)."""
    parse = one_of(("0", "1"))
    return Setting(name, default, lambda value: parse(value) == "1", lambda on: f"{on:d}", rewinds)


Number = TypeVar("Number", int, float)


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
