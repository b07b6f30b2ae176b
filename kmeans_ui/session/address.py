"""Settings as text: what a link carries, what stays in the browser tab, and reading both back."""

from collections.abc import Mapping
from typing import NamedTuple
from urllib.parse import parse_qsl, urlencode

from kmeans_ui.session.coordinates import for_address, parse_start
from kmeans_ui.session.parsers import BadValueError
from kmeans_ui.session.settings import SETTINGS, Settings
from kmeans_ui.texts import Texts

# The server refuses a request whose address and headers pass 16 KiB.
LONGEST_QUERY = 14_000
KEPT_BY_THE_BROWSER = ("page", "step", "show", "explain")
_STREAMLITS_OWN = ("embed", "embed_options")
_MOST_UNKNOWN_NAMED, _LONGEST_QUOTED = 3, 40


class Address(NamedTuple):
    query: dict[str, str]
    withheld: dict[str, str]  # private settings, and those too long for a link


def address_of(s: Settings) -> Address:
    values = {name: text for name, text in s.as_text.items() if name not in KEPT_BY_THE_BROWSER}
    # Centroids among uploaded rows would give those rows away.
    secret = {name for name in values if SETTINGS[name].private}
    secret |= {"start"} if s.is_private else set()
    query = {name: text for name, text in values.items() if name not in secret}
    while len(urlencode(query)) > LONGEST_QUERY:
        del query[max(query, key=lambda name: len(query[name]))]
    return Address(query, {name: text for name, text in values.items() if name not in query})


def settings_at(address: Address, language: str) -> tuple[Settings, list[str]]:
    """The settings, and a sentence for each name or value that could not be used."""
    public = {name for name, setting in SETTINGS.items() if not setting.private}
    linked = {name: text for name, text in address.query.items() if name in public}
    s, faults = _parse(
        {"data": "blobs", "lang": language, "step": "0", **linked, **address.withheld}
    )
    s = s.but(data=s.data, lang=s.chosen.get("lang", language))
    notices = [bad_value(s.text, *fault) for fault in faults]
    if s.start and s.k != len(s.start):
        if "start" in s.chosen:
            error = BadValueError("address.k_of_start", count=len(s.start))
            notices.append(bad_value(s.text, "k", str(s.k), error))
        # A link's start overrules its K, and its K overrules the data's own start.
        s = s.but(k=None) if "start" in s.chosen else s.but(start=())
    # A mistyped name would otherwise give another run in silence.
    unknown = sorted(address.query.keys() - public - {*_STREAMLITS_OWN})[:_MOST_UNKNOWN_NAMED]
    notices += [s.text.markdown("address.unknown", name=name[:_LONGEST_QUOTED]) for name in unknown]
    return s, notices


def bad_value(text: Texts, name: str, value: str, error: BadValueError) -> str:
    shown = value[:_LONGEST_QUOTED] + "…" * (len(value) > _LONGEST_QUOTED)
    problem = text.markdown("address.bad_value", name=name, value=shown)
    return f"{problem} {text.markdown(error.text_key, **error.details)}"


def split_query(query: str) -> dict[str, str]:
    return dict(parse_qsl(query, keep_blank_values=True))


def packed(s: Settings) -> str:
    """The whole value, private settings included, as one setting can hold it."""
    return urlencode(s.as_text)


def unpacked(text: str) -> Settings:
    return _parse(split_query(text))[0]


def _parse(values: Mapping[str, str]) -> tuple[Settings, list[tuple[str, str, BadValueError]]]:
    chosen: dict[str, object] = {}
    faults = []
    for name in filter(values.__contains__, SETTINGS):
        try:
            value = values[name]
            if name == "start":  # it may name typed points, which are read before it
                value = for_address(parse_start(value, Settings(chosen).named_points))
            chosen[name] = SETTINGS[name].parse(value)
        except BadValueError as error:
            faults.append((name, values[name], error))
    return Settings(chosen), faults
