"""An environment's frames: checked, and made small enough to send."""

import io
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
    """A copy, as an environment may draw into one array again and again."""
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
    return np.array(pixels, np.uint8, order="C")


def patch(frame: Frame, before: Frame | None) -> Patch:
    height, width, _ = frame.shape
    top, bottom, left, right = 0, height, 0, width
    if before is not None and before.shape == frame.shape:
        changed = (frame != before).reshape(height, -1)
        if not len(rows := np.flatnonzero(changed.any(axis=1))):
            return Patch((width, height), (0, 0), b"")
        top, bottom = _on_the_grid(rows)
        left, right = _on_the_grid(np.flatnonzero(changed[top:bottom].any(axis=0)) // 3)
    part, file = Image.fromarray(frame[top:bottom, left:right]), io.BytesIO()
    if width * height < LEAST_PIXELS_FOR_JPEG:
        part.save(file, "png", compress_level=1)
    else:
        part.save(file, "jpeg", quality=88, subsampling=0)
    return Patch((width, height), (left, top), file.getvalue())


def _on_the_grid(changed: NDArray[np.intp]) -> tuple[int, int]:
    return int(changed[0]) // BLOCK * BLOCK, (int(changed[-1]) // BLOCK + 1) * BLOCK
