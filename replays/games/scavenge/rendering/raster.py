"""The art as pixels."""

from functools import lru_cache
from io import BytesIO

import numpy as np
import resvg_py
from numpy.typing import NDArray
from PIL import Image

from replays.games.scavenge.rendering.layers import OPAQUE, Layer, planes_of
from replays.games.scavenge.rendering.layout import map_box
from replays.patches import ColourSpace
from replays.units import HEIGHT, WIDTH
from scavenge.art import scenery
from scavenge.art.look import COLOURS
from scavenge.art.sprite_sheet import sprites
from scavenge.level import Level


def rasterise(svg: str, width: int, height: int) -> Image.Image:
    png = resvg_py.svg_to_bytes(svg_string=svg, width=width, height=height, skip_system_fonts=True)
    return Image.open(BytesIO(png)).convert("RGBA")


@lru_cache(maxsize=8)
def picture_of(level: Level, width: int, height: int) -> Image.Image:
    """Kept, as every map of a level lies over it. Callers must not draw on it."""
    return rasterise(scenery(level), width, height)


@lru_cache(maxsize=8)
def backdrop(level: Level, space: ColourSpace) -> NDArray[np.uint8]:
    """A whole frame. Kept, as the clips of a set share a level. Callers must not draw on it."""
    left, top, width, height = map_box(level)
    frame = Image.new("RGB", (WIDTH, HEIGHT), COLOURS["night"])
    frame.paste(rasterise(scenery(level), width, height), (left, top))
    return space(planes_of(frame)).astype(np.uint8)


@lru_cache(maxsize=1024)
def sprite(name: str, size: int, opacity: float = 1) -> Image.Image:
    """Shared between callers, who must not draw on it."""
    if opacity == 1:
        return rasterise(sprites()[name], size, size)
    faded = sprite(name, size).copy()
    faded.putalpha(faded.getchannel("A").point(lambda alpha: alpha * opacity))
    return faded


@lru_cache(maxsize=1024)
def sprite_layer(name: str, size: int, opacity: float, space: ColourSpace) -> Layer:
    planes = planes_of(sprite(name, size, opacity))
    return Layer(space(planes[:3]), OPAQUE - planes[3])
