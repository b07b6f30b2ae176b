"""What show() returns: markup that a notebook displays and stores, and that needs no kernel."""

from dataclasses import dataclass
from html import escape
from os import PathLike
from pathlib import Path

from kmeans_core.segments import Segments
from kmeans_core.trace import Trace
from kmeans_ui.player import assets
from kmeans_ui.report.document import document, summary_of
from kmeans_ui.texts import Texts


@dataclass(frozen=True, eq=False, repr=False)
class Player:
    traces: tuple[Trace, ...]
    note: str  # what was used and left out of a table
    _payload: bytes
    _height: int
    _text: Texts

    @property
    def trace(self) -> Trace:
        """The run, or the first of a race."""
        return self.traces[0]

    def __repr__(self) -> str:
        return f"Player({', '.join(map(repr, self.traces))})"

    def _repr_html_(self) -> str:
        # The frame keeps keys and styles to itself, and the sandbox keeps it from the notebook's
        # server. A front end that strips the frame leaves the words inside it.
        text = self._text
        fallback = f"{text('notebook.untrusted')} {self.note}".strip()
        return _without_mathjax(
            f'<iframe title="{escape(text("notebook.player"))}" allow="fullscreen *" '
            'sandbox="allow-scripts allow-downloads" '
            f'style="display:block;width:100%;height:{self._height}px;border:0" '
            f'srcdoc="{escape(assets.page(self._payload))}">{escape(fallback)}</iframe>'
        )

    def save(self, path: str | PathLike[str]) -> None:
        """Write the player as one HTML file, which plays offline."""
        Path(path).write_text(assets.page(self._payload), "utf-8")


@dataclass(frozen=True, eq=False, repr=False)
class Summary:
    segments: Segments
    _text: Texts

    def __repr__(self) -> str:
        return f"Summary({self.segments!r})"

    def _repr_html_(self) -> str:
        return _without_mathjax(summary_of(self.segments, self._text))

    def save(self, path: str | PathLike[str]) -> None:
        """Write the summary as one HTML file."""
        text = self._text
        page = document(text("notebook.summary"), summary_of(self.segments, text), text)
        Path(path).write_text(page, "utf-8", errors="replace")


def _without_mathjax(markup: str) -> str:
    """MathJax 2 and 3 would typeset whatever stands between two columns' dollar signs."""
    return f'<div class="tex2jax_ignore mathjax_ignore" style="width:100%">{markup}</div>'
