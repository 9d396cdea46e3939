"""A picture of a level, and how coordinates lie on it."""

import base64
import io
from dataclasses import dataclass
from typing import NamedTuple

from PIL import Image

# In pixels, of a picture under a heatmap.
UNDERLAY_SIDE = 960
# Heatmap squares along the picture's longer side.
SQUARES = 48


class Edges(NamedTuple):
    """The coordinates at a picture's edges. Where y points up, top is greater than bottom."""

    left: float
    top: float
    right: float
    bottom: float


@dataclass(frozen=True)
class Picture:
    png: bytes
    # As uploaded.
    width: int
    height: int

    @property
    def grid(self) -> tuple[int, int]:
        square = max(self.width, self.height) / SQUARES
        return max(round(self.width / square), 1), max(round(self.height / square), 1)


def underlay_uri(image: Image.Image) -> str:
    """A small PNG in shades of grey, so that all colour on a map is data."""
    image = image.convert("RGBA")
    image.thumbnail((UNDERLAY_SIDE, UNDERLAY_SIDE))
    on_white = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image)
    on_white.convert("L").quantize(16).save(png := io.BytesIO(), "PNG")
    return f"data:image/png;base64,{base64.b64encode(png.getvalue()).decode()}"
