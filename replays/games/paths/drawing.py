"""A plain avatar with a short trail. Only its places and the level go in, so no source shows."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from replays.units import HEIGHT, TICKS_PER_SECOND, WIDTH

SURROUND, FLOOR, LINES = "#22262e", "#f3f1ec", "#d8d5cc"
# No source's colour in a figure, and with a white rim it shows on any map.
AVATAR = (38, 30, 110)
RADIUS, RIM, TRAIL_WIDTH = 8, 2, 5
TRAIL_TICKS = round(1.5 * TICKS_PER_SECOND)
MARGIN = RADIUS + RIM + 2
LEAST_GRID_PIXELS = 24
# Pillow draws with hard edges, so it draws this many times too large.
OVERSAMPLING = 3

Places = NDArray[np.float64]


class Box(NamedTuple):
    """Where the level lies in a frame, in pixels."""

    left: int
    top: int
    width: int
    height: int


def box_of(edges: Sequence[float]) -> Box:
    """As large as fits, with a step of x as long as a step of y."""
    left, top, right, bottom = edges
    across, down = abs(right - left), abs(bottom - top)
    scale = min((WIDTH - 2 * MARGIN) / across, (HEIGHT - 2 * MARGIN) / down)
    width, height = max(round(across * scale), 1), max(round(down * scale), 1)
    return Box((WIDTH - width) // 2, (HEIGHT - height) // 2, width, height)


def grid(size: tuple[int, int], width: int, height: int) -> Image.Image:
    pen = ImageDraw.Draw(image := Image.new("RGBA", (width, height), FLOOR))
    columns, rows = size
    every = int(np.ceil(LEAST_GRID_PIXELS * columns / width))
    for x in np.arange(every, columns, every) * width / columns:
        pen.line((x, 0, x, height), LINES)
    for y in np.arange(every, rows, every) * height / rows:
        pen.line((0, y, width, y), LINES)
    return image


def frames(ground: Image.Image, box: Box, shares: Places) -> Iterator[NDArray[np.uint8]]:
    """One for each row of `shares`, which has x and y as shares of the level's sides."""
    floor = Image.new("RGBA", (box.width, box.height), FLOOR)
    floor.alpha_composite(ground.resize(floor.size, Image.Resampling.LANCZOS))
    backdrop = Image.new("RGB", (WIDTH, HEIGHT), SURROUND)
    backdrop.paste(floor, (box.left, box.top))
    still, pixels = np.asarray(backdrop), shares * floor.size + (box.left, box.top)
    for tick in range(len(pixels)):
        trail = pixels[max(tick - TRAIL_TICKS, 0) : tick + 1]
        left, top = (trail.min(axis=0).astype(int) - MARGIN).tolist()
        right, bottom = (trail.max(axis=0).astype(int) + MARGIN).tolist()
        patch = backdrop.crop((left, top, right, bottom)).convert("RGBA")
        patch.alpha_composite(_avatar(trail - (left, top), patch.size))
        frame = still.copy()
        frame[top:bottom, left:right] = np.asarray(patch)[..., :3]
        yield frame


def _avatar(trail: Places, size: tuple[int, int]) -> Image.Image:
    layer = Image.new("RGBA", (size[0] * OVERSAMPLING, size[1] * OVERSAMPLING))
    pen, points = ImageDraw.Draw(layer), (trail * OVERSAMPLING).tolist()
    for age, start, end in zip(range(len(points) - 1, 0, -1), points, points[1:], strict=False):
        colour = (*AVATAR, round(190 * (1 - age / (TRAIL_TICKS + 1))))
        pen.line([*start, *end], colour, TRAIL_WIDTH * OVERSAMPLING)
        pen.circle(end, TRAIL_WIDTH * OVERSAMPLING // 2, colour)
    pen.circle(points[-1], (RADIUS + RIM) * OVERSAMPLING, "white")
    pen.circle(points[-1], RADIUS * OVERSAMPLING, AVATAR)
    return layer.reduce(OVERSAMPLING)
