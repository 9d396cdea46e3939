"""An environment's frames: checked, and made small enough to send."""

import io
import math
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from replays.games import GameError
from replays.games.gymnasium.process.messages import Patch

Frame: TypeAlias = NDArray[np.uint8]

MAX_SIDE = 4096
# Smaller frames are enlarged on the screen, where JPEG's flaws would show.
LEAST_PIXELS_FOR_JPEG = 100_000
# A patch on JPEG's own grid has the same pixels as the whole picture would.
BLOCK = 8


def as_frame(rendered: Any) -> Frame:
    shape: tuple[int, ...] = getattr(rendered, "shape", ())
    if not (len(shape) == 3 and shape[2] in (3, 4) and 0 < min(shape) <= max(shape) <= MAX_SIDE):
        gave = f"an array of shape {shape}" if shape else type(rendered).__name__
        raise GameError(
            f"It cannot render: with render_mode='rgb_array', render() gave {gave}, and not an "
            f"array of height × width × 3 with sides up to {MAX_SIDE}."
        )
    pixels = np.asarray(rendered)[..., :3]
    if pixels.dtype.kind == "f" and pixels.max() <= 1:
        pixels = pixels * 255
    return np.ascontiguousarray(pixels, np.uint8)


class Screen:
    """What a page has been sent."""

    def __init__(self) -> None:
        self._shown: Frame = np.zeros((0, 0, 3), np.uint8)

    def patch_to(self, frame: Frame) -> Patch:
        height, width, _ = frame.shape
        if self._shown.shape != frame.shape:
            self._shown = frame.copy()
            return Patch((width, height), (0, 0), encoded(frame))
        # Several bytes at a time, which is quicker and needs no array of a frame's size.
        word = math.gcd(width * 3, 8)
        new, old = (each.reshape(height, -1).view(f"u{word}") for each in (frame, self._shown))
        changed = new != old
        if not len(rows := np.flatnonzero(changed.any(axis=1))):
            return Patch((width, height), (0, 0), b"")
        words = np.flatnonzero(changed[rows[0] : rows[-1] + 1].any(axis=0))
        columns = words[0] * word // 3, ((words[-1] + 1) * word - 1) // 3
        part = _on_the_grid(rows[0], rows[-1]), _on_the_grid(*columns)
        self._shown[part] = frame[part]
        return Patch((width, height), (part[1].start, part[0].start), encoded(frame, part))


def encoded(frame: Frame, part: tuple[slice, ...] = ()) -> bytes:
    image, file = Image.fromarray(frame[part]), io.BytesIO()
    if frame.size < 3 * LEAST_PIXELS_FOR_JPEG:
        image.save(file, "png", compress_level=1)
    else:
        image.save(file, "jpeg", quality=88, subsampling=0)
    return file.getvalue()


def _on_the_grid(first: int, last: int) -> slice:
    return slice(int(first) // BLOCK * BLOCK, (int(last) // BLOCK + 1) * BLOCK)
