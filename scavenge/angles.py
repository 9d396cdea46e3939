"""Directions in degrees, clockwise from east, worked with in integers."""

from functools import lru_cache
from math import cos, radians

UNIT = 1024
# For each half degree. None is near a tie, so every platform rounds them alike.
_COSINES = [round(UNIT * cos(radians(half / 2))) for half in range(720)]
_VECTORS = [(_COSINES[half], _COSINES[half - 180]) for half in range(720)]


def vector(degrees: int) -> tuple[int, int]:
    """Of length `UNIT`."""
    return _VECTORS[2 * degrees % 720]


def in_cone(facing: int, angle: int, dx: int, dy: int) -> bool:
    """Whether an offset lies in the cone that is `angle` wide."""
    ahead, right = _relative(facing, dx, dy)
    cosine, sine = _VECTORS[angle]
    return ahead * sine >= abs(right) * cosine


# A patrol makes the same few turns over and over.
@lru_cache(maxsize=4096)
def turned(facing: int, dx: int, dy: int, most: int) -> int:
    """The facing after a turn towards an offset, by no more than `most` degrees."""
    for _ in range(most):
        ahead, right = _relative(facing, dx, dy)
        if 100 * abs(right) <= ahead:
            break
        facing = (facing + (1 if right >= 0 else -1)) % 360
    return facing


def _relative(facing: int, dx: int, dy: int) -> tuple[int, int]:
    x, y = _VECTORS[2 * facing]
    return dx * x + dy * y, dy * x - dx * y
