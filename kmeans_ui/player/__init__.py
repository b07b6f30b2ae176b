"""The one player: it gets whole runs at once, and steps through them in the browser."""

from kmeans_ui.player.narration import reel_of
from kmeans_ui.player.reel import Action, Frame, Mark, Options, Reel, brief, link_to

__all__ = ["Action", "Frame", "Mark", "Options", "Reel", "brief", "link_to", "reel_of"]
