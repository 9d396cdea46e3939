"""A run's position and heading ten times a second, packed small for storage."""

import numpy as np
from numpy.typing import NDArray

SAMPLES_PER_SECOND = 10
STEPS_PER_TILE = 100
HEADINGS = 16

Sample = tuple[int, int, int]

_PACKED = np.dtype("<u2")
BYTES_A_SAMPLE = 3 * _PACKED.itemsize


def pack(samples: list[Sample]) -> bytes:
    return np.array(samples, _PACKED).tobytes()


def pack_tiles(points: NDArray[np.float64], size: tuple[int, int]) -> bytes:
    """From rows of x and y in tiles. The heading is that of the latest move."""
    steps = np.clip(points * STEPS_PER_TILE, 0, np.multiply(size, STEPS_PER_TILE) - 1)
    moves = np.diff(points, axis=0, prepend=points[:1])
    latest = np.maximum.accumulate(np.arange(len(moves)) * moves.any(axis=1))
    turns = np.arctan2(moves[latest, 1], moves[latest, 0]) / (2 * np.pi)
    headings = np.round(turns * HEADINGS) % HEADINGS
    return np.column_stack([steps + 1e-6, headings]).astype(_PACKED).tobytes()


def unpack(path: bytes | memoryview) -> NDArray[np.float64]:
    """Rows of x and y in tiles, and the heading in degrees clockwise from east."""
    units = STEPS_PER_TILE, STEPS_PER_TILE, HEADINGS / 360
    return np.divide(samples_of(path), units, dtype=float)


def samples_of(path: bytes | memoryview) -> NDArray[np.uint16]:
    """The rows that `pack` was given."""
    return np.frombuffer(path, _PACKED).reshape(-1, 3)
