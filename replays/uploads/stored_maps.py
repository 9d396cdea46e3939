"""The picture that was uploaded for a level, which may have been lost since."""

from contextlib import suppress

from PIL import Image, ImageDraw

from replays.models import StoredLevel
from replays.storage.base import FileLost
from replays.storage.models import LostFile


def is_lost(level: StoredLevel) -> bool:
    return LostFile.objects.filter(name=level.picture.name).exists()


def opened(level: StoredLevel) -> Image.Image:
    """Raises `FileLost`."""
    with level.picture.open("rb") as file:
        return Image.open(file).convert("RGBA")


def opened_or_a_notice(level: StoredLevel, width: int, height: int) -> Image.Image:
    # Asked of the database, so that a cached heatmap is drawn again when the file is back.
    if not is_lost(level):
        with suppress(FileLost):
            return opened(level)
    blank = Image.new("RGBA", (width, height))
    ImageDraw.Draw(blank).text((12, 12), "The picture of this map is lost.", "black", font_size=36)
    return blank
