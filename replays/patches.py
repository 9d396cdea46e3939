"""A clip as the parts of each frame that change, for a renderer that knows which those are."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import NamedTuple

import av
import numpy as np
from numpy.typing import NDArray

from replays.media import planes_in
from replays.units import HEIGHT, WIDTH

# By channel, row and column. Values end at 255, and sixteen bits leave room to mix them.
Planes = NDArray[np.uint16]
# From red, green and blue to the channels that a renderer draws in.
ColourSpace = Callable[[Planes], Planes]

# BT.601 in the range of television, as FFmpeg converts.
_SHARES = np.array(
    [
        [0.256788, 0.504129, 0.097906],
        [-0.148223, -0.290993, 0.439216],
        [0.439216, -0.367788, -0.071427],
    ],
    np.float32,
)
_OFFSETS = 16, 128, 128
# Drawing and encoding take turns of this many frames, or each would find the CPU's caches cold.
TURN = 30


class Patch(NamedTuple):
    """Its corner and its sides are even, as two by two pixels of a video share their chroma."""

    left: int
    top: int
    planes: Planes


def rgb(planes: Planes) -> Planes:
    return planes


def yuv(planes: Planes) -> Planes:
    """It is linear, so art that is converted once can then be blended like any other."""
    channels: NDArray[np.float32] = np.einsum("ij,jyx->iyx", _SHARES, planes.astype(np.float32))
    for channel, offset in zip(channels, _OFFSETS, strict=True):
        channel += offset + 0.5
    return channels.astype(np.uint16)


def whole(picture: NDArray[np.uint8]) -> list[Patch]:
    """An RGB or RGBA picture as one patch, in `yuv`."""
    return [Patch(0, 0, yuv(picture.transpose(2, 0, 1)[:3].astype(np.uint16, order="C")))]


def rgb_pictures(changes: Iterable[list[Patch]]) -> Iterator[NDArray[np.uint8]]:
    """From each frame's patches, in `rgb`. It is one array, by row, column and colour."""
    frame = np.zeros((3, HEIGHT, WIDTH), np.uint8)
    for patches in changes:
        for left, top, planes in patches:
            _paste(planes, frame, left, top)
        yield frame.transpose(1, 2, 0)


def yuv_frames(changes: Iterable[list[Patch]]) -> Iterator[av.VideoFrame]:
    """From each frame's patches, in `yuv`. It is one frame."""
    frame = av.VideoFrame(WIDTH, HEIGHT, "yuv420p")
    luma, blue, red = planes_in(frame)
    shrunk = ([_subsampled(patch) for patch in patches] for patches in changes)
    while turn := list(islice(shrunk, TURN)):
        for patches in turn:
            for left, top, fine, coarse in patches:
                _paste(fine, luma, left, top)
                _paste(coarse[0], blue, left // 2, top // 2)
                _paste(coarse[1], red, left // 2, top // 2)
            yield frame


def _subsampled(patch: Patch) -> tuple[int, int, NDArray[np.uint8], NDArray[np.uint8]]:
    """Its corner, its luma, and the mean chroma of each two by two pixels."""
    left, top, planes = patch
    rows = planes[1:, ::2] + planes[1:, 1::2]
    chroma = (rows[..., ::2] + rows[..., 1::2] + 2) >> 2
    return left, top, planes[0].astype(np.uint8), chroma.astype(np.uint8)


def _paste(part: Planes | NDArray[np.uint8], onto: NDArray[np.uint8], left: int, top: int) -> None:
    height, width = part.shape[-2:]
    onto[..., top : top + height, left : left + width] = part
