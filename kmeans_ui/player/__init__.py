"""The one player: it gets whole runs at once, and steps through them in the browser."""

from kmeans_ui.player.component import Options, show_player
from kmeans_ui.player.narration import reel_of
from kmeans_ui.player.reel import Frame, Mark, Reel, brief

__all__ = ["Frame", "Mark", "Options", "Reel", "brief", "reel_of", "show_player"]
