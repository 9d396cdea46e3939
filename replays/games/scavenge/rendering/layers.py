"""Laying one picture over another. With each channel in a plane of its own, NumPy does this
faster than Pillow, and to the same values."""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageColor

from replays.games.scavenge.rendering.boxes import Box, shared_by, within
from replays.patches import ColourSpace, Planes

OPAQUE = 255


def planes_of(image: Image.Image) -> Planes:
    return np.asarray(image).transpose(2, 0, 1).astype(np.uint16, order="C")


@cache
def plain(colour: str, space: ColourSpace) -> Planes:
    """One pixel, which stands for any number of them."""
    return space(np.array(ImageColor.getrgb(colour), np.uint16).reshape(3, 1, 1))


class Layer(NamedTuple):
    colours: Planes
    # By row and column, how much of what lies below shows through, out of `OPAQUE`.
    transparency: NDArray[np.uint16]

    def lay(self, place: Box, patch: Planes, box: Box) -> None:
        """The layer is at `place`, and `patch` shows `box`. The two must overlap."""
        shared = shared_by(place, box)
        below, own = patch[within(box, shared)], within(place, shared)
        colours = self.colours if self.colours.size == 3 else self.colours[own]
        # The difference may wrap around, and the sum then wraps back.
        blend = below - colours
        blend *= self.transparency[own]
        blend += colours * OPAQUE + OPAQUE // 2
        np.floor_divide(blend, OPAQUE, out=below)
