"""The signals are made by the forward formulas of ITU-R BT.2100, and the matrix of BT.2087."""

import numpy as np
import pytest

from tests.support.videos import examined, reencoded, write_stripes

MUTED = [(200, 150, 120), (70, 130, 180)]
GREYS = [(255, 255, 255), (128, 128, 128), (32, 32, 32), (0, 0, 0)]
COLOURS = np.array([(252, 0, 0), (0, 252, 0), (0, 0, 252), (250, 220, 0), *MUTED, *GREYS])
TO_BT2020 = np.array([[0.6274, 0.3293, 0.0433], [0.0691, 0.9195, 0.0114], [0.0164, 0.088, 0.8956]])
TO_P3 = np.array([[0.8225, 0.1775, 0], [0.0332, 0.9668, 0], [0.0171, 0.0724, 0.9105]])
LIGHT = (COLOURS / 255) ** 2.4 @ TO_BT2020.T


def pq(nits):
    power = (nits / 10_000) ** 0.1593017578125
    return ((0.8359375 + 18.8515625 * power) / (1 + 18.6875 * power)) ** 78.84375


def hlg(scene):
    bright = 0.17883277 * np.log(np.maximum(12 * scene - 0.28466892, 1e-9)) + 0.55991073
    return np.where(scene <= 1 / 12, np.sqrt(3 * scene), bright)


def hlg_by_luminance(nits):
    luminance = np.maximum(nits @ [0.2627, 0.678, 0.0593], 1e-9)[:, None] / 1000
    return hlg(nits / 1000 * luminance ** (-0.2 / 1.2))


def display_p3():
    signal = COLOURS / 255
    light = np.where(signal <= 0.04045, signal / 12.92, ((signal + 0.055) / 1.055) ** 2.4) @ TO_P3.T
    return np.where(light <= 0.0031308, light * 12.92, 1.055 * light ** (1 / 2.4) - 0.055)


def stripes_of(path):
    (frame,) = reencoded(path, 0, 1 / 30)
    return frame[270, 48::96]


def test_reference_white_has_the_signal_that_bt2408_gives():
    assert (pq(203), hlg(0.203 ** (1 / 1.2))) == pytest.approx((0.58, 0.75), abs=0.002)


@pytest.mark.parametrize(
    ("signals", "transfer", "primaries", "kind", "tolerance"),
    [
        (pq(203 * LIGHT), "smpte2084", "bt2020", "PQ", 4),
        (pq(203 * LIGHT), "smpte2084", "unknown", "PQ", 4),
        # Three ways to write HLG: as zscale does, for a display, and as a camera does.
        (hlg((0.203 * LIGHT) ** (1 / 1.2)), "arib-std-b67", "bt2020", "HLG", 4),
        (hlg_by_luminance(203 * LIGHT), "arib-std-b67", "bt2020", "HLG", 20),
        (hlg(0.265 * (COLOURS / 255) ** 2 @ TO_BT2020.T), "arib-std-b67", "bt2020", "HLG", 12),
        (LIGHT ** (1 / 2.4), "bt2020-10", "bt2020", "SDR", 4),
        (display_p3(), "iec61966-2-1", "smpte432", "SDR", 4),
    ],
    ids=["pq", "pq-untagged", "hlg-zscale", "hlg-display", "hlg-camera", "bt2020", "p3"],
)
def test_a_scene_keeps_the_colours_that_it_has_in_sdr(
    tmp_path, signals, transfer, primaries, kind, tolerance
):
    path = write_stripes(tmp_path / "a.mov", signals, transfer, primaries)
    assert examined(path)["colour"] == kind
    stripes = stripes_of(path)
    errors = np.abs(stripes - COLOURS)
    assert errors[-len(GREYS) :].max() <= 2
    assert errors[COLOURS > 0].max() <= tolerance
    # Gamma is steepest at 0: there, one step of the 10 bits can become 20 of the 255.
    assert errors[COLOURS == 0].max() <= 25


def test_what_is_brighter_than_reference_white_becomes_white(tmp_path):
    nits = np.linspace([203] * 3, [4000] * 3, 10)
    path = write_stripes(tmp_path / "a.mov", pq(nits), "smpte2084", "bt2020")
    assert stripes_of(path).min() >= 253
