"""From a frame in any colour system to the colours that its scene has in ordinary (SDR) video.

FFmpeg's scaler can convert these too, but moves saturated colours by up to a third of the scale,
and PyAV is built without `zscale`. So the scaler only makes RGB, and the rest follows ITU-R
BT.2100, with the reference white of BT.2408.
"""

from collections.abc import Callable
from functools import cache
from typing import Literal

import av
import numpy as np
from av.video.reformatter import (
    ColorPrimaries,
    Colorspace,
    ColorTrc,
    Interpolation,
    VideoReformatter,
)
from numpy.typing import NDArray

Kind = Literal["SDR", "HLG", "PQ"]
Values = NDArray[np.floating]

REFERENCE_WHITE_NITS = 203
PQ_PEAK_NITS, HLG_PEAK_NITS = 10_000, 1000
HLG_SYSTEM_GAMMA, SDR_GAMMA = 1.2, 2.4

UNSPECIFIED = 2
# The scaler makes 16 bits of 8 by shifting them.
WHITE_IN_16_BITS = 255 << 8
LAST_STEP = 2**16 - 1

# The x and y of red, green and blue.
BT709 = ((0.64, 0.33), (0.3, 0.6), (0.15, 0.06))
BT2020 = ((0.708, 0.292), (0.17, 0.797), (0.131, 0.046))
P3 = ((0.68, 0.32), (0.265, 0.69), (0.15, 0.06))
D65 = (0.3127, 0.329)
Gamut = tuple[tuple[float, float], ...]

WIDE_GAMUTS: dict[int, Gamut] = {
    ColorPrimaries.BT2020: BT2020,
    ColorPrimaries.SMPTE431: P3,
    ColorPrimaries.SMPTE432: P3,
}
HDR: dict[int, Kind] = {ColorTrc.ARIB_STD_B67: "HLG", ColorTrc.SMPTE2084: "PQ"}


def kind_of(frame: av.VideoFrame) -> Kind:
    return HDR.get(frame.color_trc, "SDR")


def in_sdr(
    frame: av.VideoFrame, width: int, height: int, scaler: VideoReformatter
) -> NDArray[np.uint8]:
    """Scaled, as RGB. What is brighter than reference white, or outside BT.709, is clipped."""
    kind, gamut = kind_of(frame), WIDE_GAMUTS.get(frame.color_primaries, BT709)
    if kind != "SDR" and frame.color_primaries == UNSPECIFIED:
        gamut = BT2020
    is_ordinary = kind == "SDR" and gamut == BT709
    exact = Interpolation.ACCURATE_RND | Interpolation.FULL_CHR_H_INT
    signal = scaler.reformat(
        frame,
        width,
        height,
        format="rgb24" if is_ordinary else "rgb48le",
        src_colorspace=_likely_matrix(frame, gamut) if frame.colorspace == UNSPECIFIED else None,
        src_color_range=frame.color_range,
        interpolation=Interpolation.BICUBIC | (0 if is_ordinary else exact),
        threads=1,
    ).to_ndarray()
    if is_ordinary:
        return signal.astype(np.uint8, copy=False)
    to_light, to_signal = _CURVES.get(frame.color_trc, (_gamma_light, _gamma_signal))
    light = _light_table(to_light).take(signal.astype(np.intp)).reshape(-1, 3) @ _to_bt709(gamut)
    steps = light.clip(0, LAST_STEP, out=light).astype(np.uint16)
    return _signal_table(to_signal).take(steps).reshape(signal.shape)


def _likely_matrix(frame: av.VideoFrame, gamut: Gamut) -> Colorspace | None:
    """As players guess, so that tagged and untagged videos of one game keep the same colours."""
    if gamut == BT2020:
        return Colorspace.BT2020
    return Colorspace.ITU709 if frame.height >= 720 else None


# Signals run from 0 to 1. Light is 1 at reference white.
def _pq_light(signal: Values) -> Values:
    root = signal ** (32 / 2523)
    share = (np.maximum(root - 107 / 128, 0) / (2413 / 128 - 2392 / 128 * root)) ** (8192 / 1305)
    return share * PQ_PEAK_NITS / REFERENCE_WHITE_NITS


def _hlg_light(signal: Values) -> Values:
    """The system gamma acts on each channel, not on luminance. That undoes what FFmpeg's `zscale`
    writes, and keeps the saturation that an SDR camera would have recorded."""
    bright = (np.exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12
    scene = np.where(signal <= 0.5, signal**2 / 3, bright)
    return scene**HLG_SYSTEM_GAMMA * HLG_PEAK_NITS / REFERENCE_WHITE_NITS


def _gamma_light(signal: Values) -> Values:
    return signal**SDR_GAMMA


def _gamma_signal(light: Values) -> Values:
    return light ** (1 / SDR_GAMMA)


def _srgb_light(signal: Values) -> Values:
    return np.where(signal <= 0.04045, signal / 12.92, ((signal + 0.055) / 1.055) ** 2.4)


def _srgb_signal(light: Values) -> Values:
    return np.where(light <= 0.0031308, light * 12.92, 1.055 * light ** (1 / 2.4) - 0.055)


Curve = Callable[[Values], Values]
_CURVES: dict[int, tuple[Curve, Curve]] = {
    ColorTrc.SMPTE2084: (_pq_light, _gamma_signal),
    ColorTrc.ARIB_STD_B67: (_hlg_light, _gamma_signal),
    ColorTrc.IEC61966_2_1: (_srgb_light, _srgb_signal),
}


# Looking a value up is several times quicker than working it out for each pixel.
@cache
def _light_table(to_light: Curve) -> Values:
    signals = np.minimum(np.arange(LAST_STEP + 1) / WHITE_IN_16_BITS, 1)
    return (to_light(signals) * LAST_STEP).astype(np.float32)


@cache
def _signal_table(to_signal: Curve) -> NDArray[np.uint8]:
    return np.rint(to_signal(np.linspace(0, 1, LAST_STEP + 1)) * 255).astype(np.uint8)


@cache
def _to_bt709(gamut: Gamut) -> Values:
    """To multiply rows of linear RGB by."""
    return np.linalg.solve(_to_xyz(BT709), _to_xyz(gamut)).T.astype(np.float32)


def _to_xyz(gamut: Gamut) -> Values:
    xyz = np.array([(x / y, 1, (1 - x - y) / y) for x, y in (*gamut, D65)]).T
    primaries, white = xyz[:, :3], xyz[:, 3]
    return np.asarray(primaries * np.linalg.solve(primaries, white))
