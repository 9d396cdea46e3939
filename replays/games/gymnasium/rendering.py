"""A clip's pictures: the environment's frame, under a line of its caption, points and time."""

import math
from collections.abc import Iterator
from functools import cache
from itertools import accumulate

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image, ImageDraw, ImageFont

from replays.games.gymnasium.record import Record
from replays.models import Clip
from replays.overlays import Overlays
from replays.units import HEIGHT, TICKS_PER_SECOND, WIDTH

BAND = 40
GROUND, INK = "#20242c", "#f5f4f0"


def box_of(size: tuple[int, int]) -> tuple[int, int, int, int]:
    """The left, top, width and height in a clip of a frame of this size."""
    scale = min(WIDTH / size[0], (HEIGHT - BAND) / size[1])
    width, height = (max(round(side * scale), 1) for side in size)
    return (WIDTH - width) // 2, BAND + (HEIGHT - BAND - height) // 2, width, height


def pictures(clip: Clip, record: Record, frames: Iterator[Image.Image]) -> Iterator[ArrayLike]:
    """`frames` has one for each move."""
    overlays, points = Overlays(**clip.overlays), list(accumulate(record.rewards))
    reached, caption, shown, said = -1, "", -1, None
    canvas = Image.new("RGB", (WIDTH, HEIGHT), GROUND)
    on_show = record.moves_on_show()
    for tick in range(clip.start_tick, clip.end_tick):
        while reached < on_show[tick]:
            reached, frame = reached + 1, next(frames)
            caption = caption if (new := record.captions[reached]) is None else new
        left = math.ceil(record.rules.seconds - tick / TICKS_PER_SECOND)
        words = (
            f"{round(points[reached], 2):+g}" if overlays.score else "",
            caption,
            f"{left // 60}:{left % 60:02}" if overlays.timer else "",
        )
        if (shown, said) != (reached, words):
            if shown != reached:
                _paste(canvas, frame)
            if said != words:
                _write(canvas, *words)
            shown, said, pixels = reached, words, np.asarray(canvas)
        yield pixels


def _paste(canvas: Image.Image, frame: Image.Image) -> None:
    left, top, width, height = box_of(frame.size)
    # Small frames are pixel art.
    way = Image.Resampling.NEAREST if width >= 3 * frame.width else Image.Resampling.BILINEAR
    canvas.paste(GROUND, (0, BAND, WIDTH, HEIGHT))
    canvas.paste(frame.resize((width, height), way), (left, top))


def _write(canvas: Image.Image, points: str, caption: str, time: str) -> None:
    canvas.paste(GROUND, (0, 0, WIDTH, BAND))
    draw, middle, caption = ImageDraw.Draw(canvas), BAND / 2, " ".join(caption.split())
    draw.text((16, middle), points, INK, _font(22), "lm")
    draw.text((WIDTH - 16, middle), time, INK, _font(22), "rm")
    fits = (size for size in range(22, 9, -2) if _font(size).getlength(caption) < WIDTH - 200)
    draw.text((WIDTH / 2, middle), caption, INK, _font(next(fits, 9)), "mm")


@cache
def _font(size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(size)
