"""The outlines of what guards see: `GuardMap.clear_share`, for all their rays at once."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from scavenge import tiles
from scavenge.angles import UNIT, vector
from scavenge.art.look import GUARDS
from scavenge.guard_map import STRIDE
from scavenge.guards import Guard
from scavenge.level import Level
from scavenge.observation import grid
from scavenge.rules import TILE
from scavenge.world import World

Integers = NDArray[np.int32]


def outlines(guards: Sequence[Guard], world: World) -> NDArray[np.float64]:
    """By guard and corner, an x and a y. The guard comes first, then its rays' ends."""
    level, half = world.level, world.rules.guard_angle // 2
    turns = *range(-half, half, GUARDS.ray_degrees), half
    degrees = [(guard.facing + turn) % 360 for guard in guards for turn in turns]
    rays, steps, offsets = (each.take(degrees, axis=0) for each in _rays(world.rules.guard_sight))
    eyes = np.array([(guard.x, guard.y) for guard in guards], np.int32)
    starts = eyes.repeat(len(turns), axis=0)

    places = (starts[..., None] + offsets) // TILE
    cells = places[:, 1] * level.width + places[:, 0]
    # A ray is stopped before it leaves the level, so it does not matter what lies beyond.
    blocked = _cover(level).take(cells, mode="clip") & (cells != cells[:, :1])
    first = blocked.argmax(axis=1)
    to_edge = (places[np.arange(len(rays)), :, first] + (rays < 0)) * TILE - starts
    entry = np.divide(to_edge, rays, out=np.zeros(rays.shape), where=rays != 0).max(axis=1)
    shares = np.where(first, np.minimum(entry, (first - 0.01) / steps), 1)

    ends = (starts + rays * shares[:, None]).reshape(len(guards), len(turns), 2)
    return np.concatenate([eyes[:, None], ends], axis=1)


@lru_cache(maxsize=4)
def _rays(reach: int) -> tuple[Integers, Integers, Integers]:
    """By degree: the ray, its number of steps, and by axis where each step from 0 leads."""
    rays = np.array([vector(degrees) for degrees in range(360)], np.int32) * reach // UNIT
    steps = abs(rays).max(axis=1) // STRIDE + 1
    taken = np.minimum(np.arange(steps.max() + 1, dtype=np.int32), steps[:, None])
    return rays, steps, rays[..., None] * taken[:, None] // steps[:, None, None]


@lru_cache(maxsize=4)
def _cover(level: Level) -> NDArray[np.bool_]:
    return grid(level.cells(tiles.WALL, tiles.THICKET), level).astype(bool)
