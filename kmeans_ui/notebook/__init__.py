"""show(): the player, or a summary of segments, in a notebook. No Streamlit."""

from kmeans_ui.notebook.outputs import Player, Summary
from kmeans_ui.notebook.showing import show

__all__ = ["Player", "Summary", "show"]
