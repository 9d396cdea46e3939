"""How close a clip is to the pictures that it was made of, and how long a jump in it takes."""

import random
import time
from collections.abc import Iterable
from itertools import islice
from pathlib import Path
from statistics import mean
from typing import NamedTuple

import numpy as np
from av.video.reformatter import Interpolation
from numpy.typing import ArrayLike, NDArray

from replays.media import open_media
from replays.units import TICKS_PER_SECOND

# A prime, so that the frames compared lie at every distance from a key frame.
EVERY = 23
JUMPS = 40
LUMA = np.array([0.299, 0.587, 0.114], np.float32)
EXACTLY = Interpolation.BILINEAR | Interpolation.FULL_CHR_H_INT | Interpolation.ACCURATE_RND

Values = NDArray[np.float32]


class Quality(NamedTuple):
    psnr: float
    worst_psnr: float
    ssim: float
    worst_ssim: float


class Seeking(NamedTuple):
    seconds_between_key_frames: float
    milliseconds_a_jump: float


def quality_of(path: Path, pictures: Iterable[ArrayLike]) -> Quality:
    """PSNR in dB, of red, green and blue, and SSIM of the luma."""
    psnrs, ssims = [], []
    with open_media(str(path)) as clip:
        pairs = zip(clip.decode(video=0), pictures, strict=True)
        for frame, picture in islice(pairs, None, None, EVERY):
            shown = frame.to_ndarray(format="rgb24", interpolation=EXACTLY).astype(np.float32)
            drawn = np.asarray(picture, np.float32)[..., :3]
            psnrs.append(float(10 * np.log10(255**2 / np.mean((shown - drawn) ** 2))))
            ssims.append(_ssim(shown @ LUMA, drawn @ LUMA))
    return Quality(mean(psnrs), min(psnrs), mean(ssims), min(ssims))


def _ssim(one: Values, other: Values) -> float:
    """Wang and others (2004), in windows of 8 by 8 pixels that lie 4 apart."""
    a, b, squares, product = map(_window_means, (one, other, one**2 + other**2, one * other))
    c1, c2 = (0.01 * 255) ** 2, (0.03 * 255) ** 2
    means = (2 * a * b + c1) / (a**2 + b**2 + c1)
    structures = (2 * (product - a * b) + c2) / (squares - a**2 - b**2 + c2)
    return float(np.mean(means * structures))


def _window_means(values: Values) -> NDArray[np.float64]:
    rows = sum(values[start::4].astype(float) for start in range(4))
    sums = sum(rows[:, start::4] for start in range(4))
    return (sums[1:, 1:] + sums[1:, :-1] + sums[:-1, 1:] + sums[:-1, :-1]) / 64


def seeking_in(path: Path) -> Seeking:
    """A jump decodes from the key frame before a random moment up to that moment."""
    with open_media(str(path)) as clip:
        stream = clip.streams.video[0]
        packets = [(each.pts, each.is_keyframe) for each in clip.demux(stream) if each.size]
        keys = [number for number, (_, is_key) in enumerate(packets) if is_key]
        before = time.process_time()
        for moment, _ in random.Random(1).choices(packets, k=JUMPS):
            clip.seek(moment, stream=stream)
            next(frame for frame in clip.decode(stream) if frame.pts == moment)
        spent = time.process_time() - before
    return Seeking(max(np.diff([*keys, len(packets)])) / TICKS_PER_SECOND, spent / JUMPS * 1000)
