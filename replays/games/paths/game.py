from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image

from replays.games.interface import Game
from replays.games.paths import drawing
from replays.models import Clip, Run, StoredLevel
from replays.paths import SAMPLES_PER_SECOND, unpack
from replays.storage.base import FileLost
from replays.storage.losses import note_lost
from replays.units import HEIGHT, TICKS_PER_SECOND, WIDTH
from replays.uploads import UploadError, stored_maps


class Paths(Game[Any]):
    name, title = "paths", "a table of paths"
    scores = ()

    def frames(self, clip: Clip) -> Iterator[ArrayLike]:
        level = clip.run.level
        shares = unpack(clip.run.path)[:, :2] / level.size
        samples = np.arange(clip.start_tick, clip.end_tick) * SAMPLES_PER_SECOND / TICKS_PER_SECOND
        places = [np.interp(samples, np.arange(len(shares)), axis) for axis in shares.T]
        box = drawing.box_of(level.edges)
        return drawing.frames(_ground(level, box.width, box.height), box, np.column_stack(places))

    def what_else_shows(self, run: Run) -> object:
        return run.log["digest"]

    def picture(self, level: StoredLevel, width: int, height: int) -> Image.Image:
        if level.picture:
            return stored_maps.opened_or_a_notice(level, width, height)
        return super().picture(level, width, height)

    def place_of_click(self, level: StoredLevel, x: float, y: float) -> tuple[float, float]:
        box = drawing.box_of(level.edges)
        return (x * WIDTH - box.left) / box.width, (y * HEIGHT - box.top) / box.height


def _ground(level: StoredLevel, width: int, height: int) -> Image.Image:
    if not level.picture:
        return drawing.grid(level.size, width, height)
    try:
        return stored_maps.opened(level)
    # On a blank grid, this clip would stand out from those that were drawn before.
    except FileLost:
        note_lost(level.picture.field, [str(level.picture.name)])
        raise UploadError(
            f"The level's map is damaged or missing. It was stored as {level.picture.name}."
        ) from None
