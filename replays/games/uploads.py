"""A game that was played elsewhere, of which we have videos, and perhaps maps and trajectories."""

from collections.abc import Iterator
from typing import Any

from numpy.typing import ArrayLike
from PIL import Image

from replays.footage import pictures_from
from replays.games.interface import Game
from replays.models import Clip, StoredLevel
from replays.uploads.stored_maps import opened_or_a_notice


class Uploads(Game[Any]):
    name, title = "uploads", "uploaded videos"
    scores = ()

    def frames(self, clip: Clip) -> Iterator[ArrayLike]:
        upload = clip.upload
        return pictures_from(upload.file, upload.digest, upload.name, clip)

    def picture(self, level: StoredLevel, width: int, height: int) -> Image.Image:
        return opened_or_a_notice(level, width, height)
