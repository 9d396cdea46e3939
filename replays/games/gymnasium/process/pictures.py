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
# Compared in strips, since an array of a whole frame's size costs each player a megabyte.
STRIP = 8 * BLOCK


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
        rows, columns = np.zeros(height, bool), np.zeros(width * 3, bool)
        for strip in (slice(top, top + STRIP) for top in range(0, height, STRIP)):
            changed = (frame[strip] != self._shown[strip]).reshape(-1, width * 3)
            rows[strip] = changed.any(axis=1)
            if rows[strip].any():
                columns |= changed.any(axis=0)
        if not rows.any():
            return Patch((width, height), (0, 0), b"")
        part = _on_the_grid(np.flatnonzero(rows)), _on_the_grid(np.flatnonzero(columns) // 3)
        self._shown[part] = frame[part]
        return Patch((width, height), (part[1].start, part[0].start), encoded(frame, part))


def encoded(frame: Frame, part: tuple[slice, ...] = ()) -> bytes:
    image, file = Image.fromarray(frame[part]), io.BytesIO()
    if frame.size < 3 * LEAST_PIXELS_FOR_JPEG:
        image.save(file, "png", compress_level=1)
    else:
        image.save(file, "jpeg", quality=88, subsampling=0)
    return file.getvalue()


def _on_the_grid(changed: NDArray[np.intp]) -> slice:
    return slice(int(changed[0]) // BLOCK * BLOCK, (int(changed[-1]) // BLOCK + 1) * BLOCK)
