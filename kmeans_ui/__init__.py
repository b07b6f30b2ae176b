"""The app, the player and texts that it is built on, and show() for notebooks."""

from importlib import import_module
from typing import TYPE_CHECKING

__all__ = ["show"]

if TYPE_CHECKING:
    from kmeans_ui.notebook import show
else:
    # Imported on first use: pandas would delay the app's first picture.
    def __getattr__(name: str) -> object:
        if name != "show":
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return import_module(f"{__name__}.notebook").show
