"""A game that was played elsewhere, of which we have videos, and perhaps maps and trajectories."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from numpy.typing import ArrayLike
from PIL import Image, ImageDraw

from replays.footage import pictures_from
from replays.games.interface import Game
from replays.models import Clip, StoredLevel
from replays.storage.base import FileLost
from replays.storage.models import LostFile


class Uploads(Game[Any]):
    name, title = "uploads", "uploaded videos"
    scores = ()

    def frames(self, clip: Clip) -> Iterator[ArrayLike]:
        upload = clip.upload
        return pictures_from(upload.file, upload.digest, upload.name, clip)

    def picture(self, level: StoredLevel, width: int, height: int) -> Image.Image:
        # Asked of the database, so that a cached heatmap is drawn again when the file is back.
        if not LostFile.objects.filter(name=level.picture.name).exists():
            with suppress(FileLost), level.picture.open("rb") as file:
                return Image.open(file).convert("RGBA")
        blank = super().picture(level, width, height)
        ImageDraw.Draw(blank).text(
            (12, 12), "The picture of this map is lost.", "black", font_size=36
        )
        return blank
