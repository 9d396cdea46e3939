"""Frames in, MP4 out. A pool's clips share one encoder, so that a file does not tell its source."""

from collections.abc import Iterable, Iterator
from enum import IntEnum
from pathlib import Path

import av
import numpy as np
from numpy.typing import ArrayLike

from replays.media import planes_in
from replays.patches import Patch, yuv_frames
from replays.units import HEIGHT, TICKS_PER_SECOND, WIDTH


class Encoder(IntEnum):
    """Stored with each clip. Never change what one of these writes: add another."""

    GENERAL = 1
    # For flat art under a camera that stands still. Of filmed footage it makes far larger files.
    FIXED_CAMERA = 2

    @property
    def ending(self) -> str:
        """Of the names under which its files are stored."""
        return ".mp4" if self is Encoder.GENERAL else f".{self.value}.mp4"


KEYFRAME_INTERVAL = 60
# Key frames come by the clock, so that where they are says nothing of the play.
_FRAME_TYPES = f"keyint={KEYFRAME_INTERVAL}:scenecut=0:bframes=0"

CONTAINER_OPTIONS = {"movflags": "+faststart", "fflags": "+bitexact"}
_SHARED_OPTIONS = {
    # One thread gives the same bytes on any number of cores. Workers run side by side instead.
    "threads": "1",
    # What the conversion from RGB uses. Untagged, browsers guess, and colours shift.
    "colorspace": "smpte170m",
    "color_primaries": "bt709",
    "color_trc": "iec61966-2-1",
    "color_range": "tv",
}
CODEC_OPTIONS = {
    Encoder.GENERAL: {
        **_SHARED_OPTIONS,
        "preset": "superfast",
        "crf": "24",
        # Looking ahead (mbtree) halves the size where most of the picture stands still. Unless it
        # is cpu-independent, what it writes varies with what the process had in memory before.
        "x264-params": f"{_FRAME_TYPES}:mbtree=1:rc-lookahead=10:cpu-independent=1",
    },
    Encoder.FIXED_CAMERA: {
        **_SHARED_OPTIONS,
        "preset": "ultrafast",
        # A constant quantiser needs no look ahead. What that would find is known: most of a key
        # frame stays on screen, so it is worth a finer one (ipratio).
        "qp": "26",
        "x264-params": (
            f"{_FRAME_TYPES}:ipratio=2:chroma-qp-offset=3:cabac=1:deblock=-1,-1"
            ":partitions=p8x8,i4x4"
        ),
    },
}


def write_mp4(pictures: Iterable[ArrayLike], path: Path) -> None:
    """Writes RGB or RGBA pictures with the general encoder.

    Only pixels cross over: a decoded frame would also carry tags, captions and its type.
    """
    _write(_rgb_frames(pictures), path, Encoder.GENERAL)


def write_patches(changes: Iterable[list[Patch]], path: Path) -> None:
    """Writes each frame's patches, in YUV, with the encoder for a fixed camera."""
    _write(yuv_frames(changes), path, Encoder.FIXED_CAMERA)


def _write(frames: Iterable[av.VideoFrame], path: Path, encoder: Encoder) -> None:
    """As H.264 without audio. A failure leaves no file behind."""
    try:
        with av.open(str(path), "w", format="mp4", options=CONTAINER_OPTIONS) as container:
            stream = container.add_stream("libx264", TICKS_PER_SECOND, CODEC_OPTIONS[encoder])
            assert isinstance(stream, av.VideoStream)
            codec = stream.codec_context
            codec.width, codec.height, codec.pix_fmt = WIDTH, HEIGHT, "yuv420p"
            for number, frame in enumerate(frames):
                frame.pts = number
                container.mux(stream.encode(frame))
            container.mux(stream.encode())
    except BaseException:
        path.unlink(missing_ok=True)
        raise


def _rgb_frames(pictures: Iterable[ArrayLike]) -> Iterator[av.VideoFrame]:
    in_planes = av.VideoFrame(WIDTH, HEIGHT, "gbrp")
    green, blue, red = planes_in(in_planes)
    for picture in pictures:
        pixels = np.asarray(picture, np.uint8)
        if pixels[..., 0].flags.c_contiguous:
            # Each colour lies in a plane of its own, and weaving them together would be slow.
            red[:], green[:], blue[:] = pixels.transpose(2, 0, 1)[:3]
            yield in_planes
        else:
            layout = "rgba" if pixels.shape[2] == 4 else "rgb24"
            yield av.VideoFrame.from_numpy_buffer(np.ascontiguousarray(pixels), format=layout)
