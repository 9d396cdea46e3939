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
    return tuple(watched(cell, facing, sight, angle, cover, width) for cell, facing in poses)


@lru_cache(maxsize=4096)
def watched(cell: int, facing: int, sight: int, angle: int, cover: int, width: int) -> int:
    """`cover` is the set of cells that a guard cannot see into or through."""
    sector = round(facing / _SECTOR) * _SECTOR % 360
    origin, rays = _rays(sector, sight, min(angle, 360), width)
    near_cover = cover << origin >> cell
    seen = sum(end for ray, end in rays if not ray & near_cover)
    return seen << cell >> origin | around(1 << cell, width) & ~cover | 1 << cell


@lru_cache(maxsize=256)
def _rays(facing: int, sight: int, angle: int, width: int) -> tuple[int, list[tuple[int, int]]]:
    """The cells on each line and its last one, shifted by an origin so that all have bits."""
    radius = sight // TILE
    origin, span = radius * (width + 1), range(-radius, radius + 1)
    lines = [
        [origin + y * width + x for x, y in between(dx, dy)]
        for dy in span
        for dx in span
        if 0 < (dx * dx + dy * dy) * TILE**2 <= sight**2 and in_cone(facing, angle, dx, dy)
    ]
    return origin, [(mask_of(line), 1 << line[-1]) for line in lines]
