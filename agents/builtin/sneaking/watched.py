"""Which cells a guard would see, as far as an agent can tell from its own map."""

from functools import lru_cache

from scavenge.angles import in_cone
from scavenge.cells import around, mask_of
from scavenge.rules import TILE
from scavenge.sight import between

# Facings are rounded to this many degrees, so that few cones need working out.
_SECTOR = 15


@lru_cache(maxsize=2048)
def watched_in_turn(
    poses: tuple[tuple[int, int], ...], sight: int, angle: int, cover: int, width: int
) -> tuple[int, ...]:
    """From each of these cells, with its facing."""
    cones = {pose: watched(*pose, sight, angle, cover, width) for pose in set(poses)}
    return tuple(map(cones.__getitem__, poses))


@lru_cache(maxsize=4096)
def watched(cell: int, facing: int, sight: int, angle: int, cover: int, width: int) -> int:
    """`cover` is the set of cells that a guard cannot see into or through."""
    sector = round(facing / _SECTOR) * _SECTOR % 360
    cone = _cone(sector, sight, min(angle, 360), width)
    seen = cone.unblocked(cover << cone.origin >> cell & cone.cells)
    return seen << cell >> cone.origin | around(1 << cell, width) & ~cover | 1 << cell


class _Cone:
    """Its cells are shifted by an origin, so that those up and to the left have bits too."""

    def __init__(self, facing: int, sight: int, angle: int, width: int) -> None:
        radius = sight // TILE
        self.origin, span = radius * (width + 1), range(-radius, radius + 1)
        lines = [
            [self.origin + y * width + x for x, y in between(dx, dy)]
            for dy in span
            for dx in span
            if 0 < (dx * dx + dy * dy) * TILE**2 <= sight**2 and in_cone(facing, angle, dx, dy)
        ]
        self.cells = mask_of(cell for line in lines for cell in line)
        self._rays = [(mask_of(line), 1 << line[-1]) for line in lines]
        self.unblocked = lru_cache(maxsize=256)(self._unblocked)

    def _unblocked(self, cover: int) -> int:
        return sum(end for ray, end in self._rays if not ray & cover)


_cone = lru_cache(maxsize=128)(_Cone)
