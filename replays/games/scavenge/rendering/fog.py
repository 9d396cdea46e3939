"""The night over what is not in sight."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from replays.games.scavenge.rendering.layout import Box
from scavenge.art.look import FOG
from scavenge.level import Level
from scavenge.observation import grid
from scavenge.seat import Seat

OPAQUE = 255
REMEMBERED, FADE = round(FOG.remembered * OPAQUE), round(FOG.fade * OPAQUE)


class Fog:
    """One value a tile, eased over time, and smoothed between the tiles' centres."""

    def __init__(self, level: Level, tile: int) -> None:
        self._level = level
        self._tile = tile
        self._cover: NDArray[np.int16] | None = None
        self._image = Image.new("L", (level.width, level.height))

    def advance(self, viewer: Seat) -> Box | None:
        """Moves on by a tick, and returns the part of the map that this changes."""
        wanted = np.where(grid(viewer.seen, self._level), REMEMBERED, OPAQUE).astype(np.int16)
        wanted[grid(viewer.visible, self._level) > 0] = 0
        before = wanted if self._cover is None else self._cover
        step = np.clip(wanted - before, -FADE, FADE)
        self._cover = before + step
        self._image = Image.fromarray(self._cover.astype(np.uint8))
        rows, columns = step.nonzero()
        if not rows.size:
            return None
        tile, half = self._tile, (self._tile + 1) // 2
        return (
            int(columns.min()) * tile - half,
            int(rows.min()) * tile - half,
            int(columns.max() + 1) * tile + half,
            int(rows.max() + 1) * tile + half,
        )

    def mask(self, box: Box) -> Image.Image:
        left, top, right, bottom = box
        tile = self._tile
        part = left / tile, top / tile, right / tile, bottom / tile
        return self._image.resize((right - left, bottom - top), Image.Resampling.BILINEAR, part)
