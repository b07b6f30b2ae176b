"""The one player: it gets whole runs at once, and steps through them in the browser."""

from kmeans_ui.player.narration import reel_of
from kmeans_ui.player.reel import Frame, Mark, Options, Reel, brief

__all__ = ["Frame", "Mark", "Options", "Reel", "brief", "reel_of"]
