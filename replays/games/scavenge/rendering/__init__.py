"""Draws a run as a clip. It needs no Django, and knows nothing of who played."""

from replays.games.scavenge.rendering.clip import patches, pictures, still
from replays.games.scavenge.rendering.layout import map_box

__all__ = ["map_box", "patches", "pictures", "still"]
