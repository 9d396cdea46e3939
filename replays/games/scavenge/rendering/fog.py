"""The night over what is not in sight."""

import numpy as np
from numpy.typing import NDArray

from replays.games.scavenge.rendering.boxes import Box
from replays.games.scavenge.rendering.layers import OPAQUE, Layer
from replays.patches import Planes
from scavenge.art.look import FOG
from scavenge.level import Level
from scavenge.observation import grid
from scavenge.seat import Seat

REMEMBERED, FADE = round(FOG.remembered * OPAQUE), round(FOG.fade * OPAQUE)

Opacity = NDArray[np.uint16]


class Fog:
    """One value a tile, eased over time, and smoothed between the tiles' centres."""

    def __init__(self, level: Level, tile: int) -> None:
        self._level = level
        self._tile = tile
        self._sight: tuple[int, int] | None = None
        self._wanted = self._tiles = np.zeros((level.height, level.width), np.int16)
        self._across, self._down = Stretch(level.width, tile), Stretch(level.height, tile)
        self.transparency = np.full((level.height * tile, level.width * tile), OPAQUE, np.uint16)

    def advance(self, viewer: Seat) -> Box | None:
        """Moves on by a tick, and returns the part of the map that this changes."""
        fade = FADE if self._sight else OPAQUE
        if self._sight != (sight := (viewer.seen, viewer.visible)):
            self._sight = sight
            seen, visible = (grid(cells, self._level) for cells in sight)
            self._wanted = np.where(visible, 0, np.where(seen, REMEMBERED, OPAQUE)).astype(np.int16)
        rows, columns = (self._wanted != self._tiles).nonzero()
        if not rows.size:
            return None
        self._tiles = self._wanted.clip(self._tiles - fade, self._tiles + fade)
        across, down = self._across.reach_of(columns), self._down.reach_of(rows)
        wide = self._across(self._tiles.T.astype(np.uint16), across)
        self.transparency[down, across] = OPAQUE - self._down(wide.T.copy(), down)
        return across.start, down.start, across.stop, down.stop

    def cover(self, patch: Planes, box: Box, night: Planes) -> None:
        """Lays the night over `patch`, which shows that part of the map."""
        left, top, right, bottom = box
        if (part := self.transparency[top:bottom, left:right]).min() < OPAQUE:
            Layer(night, part).lay(box, patch, box)


class Stretch:
    """From a row for each tile to a row for each pixel, by linear interpolation."""

    def __init__(self, tiles: int, tile: int) -> None:
        self._tile, self._pixels = tile, tiles * tile
        # In half pixels, from the first tile's centre to each pixel's.
        before, past = np.divmod(np.arange(self._pixels) * 2 + 1 - tile, 2 * tile)
        self._neighbours = np.clip([before, before + 1], 0, tiles - 1)
        self._weights = np.array([2 * tile - past, past], np.uint16)[..., None]

    def reach_of(self, tiles: NDArray[np.intp]) -> slice:
        """The pixels that depend on these tiles."""
        half = (self._tile + 1) // 2
        start, stop = int(tiles.min()) * self._tile, int(tiles.max() + 1) * self._tile
        return slice(max(start - half, 0), min(stop + half, self._pixels))

    def __call__(self, rows: Opacity, pixels: slice) -> Opacity:
        shares = rows.take(self._neighbours[:, pixels], axis=0)
        shares *= self._weights[:, pixels]
        stretched: Opacity = (shares[0] + shares[1] + self._tile) // (2 * self._tile)
        return stretched
