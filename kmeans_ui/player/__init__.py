"""The one player: it gets whole runs at once, and steps through them in the browser."""

from kmeans_ui.player.narration import reel_of
from kmeans_ui.player.reel import Action, Frame, Mark, Options, Reel, brief

__all__ = ["Action", "Frame", "Mark", "Options", "Reel", "brief", "reel_of"]
