"""Following a recorded player through a run."""

from collections.abc import Sequence
from itertools import accumulate

from agents.navigation.occupancy_map import OccupancyMap
from agents.navigation.paths import STRAIGHT, DistanceField
from scavenge.recording import Recording
from scavenge.versions import new_world
from scavenge.view import Observer, View
from scavenge.world import World

# Walking this much further from a place is more than a slip of the hands, in half tiles.
_DETOUR = 2 * STRAIGHT


def views_of(recording: Recording) -> tuple[list[View], World]:
    """What the player saw before each tick and after the last, and the world at the end."""
    world = new_world(recording.setup)
    observer = Observer(world)
    views = [observer.look()]
    for keys in recording.keys:
        world.step(keys)
        views.append(observer.look())
    return views, world


def whole_map(views: Sequence[View], world: World) -> OccupancyMap:
    grid = OccupancyMap(Observer(world).briefing())
    grid.update(views[-1]._replace(tiles=world.level.kinds, seen=-1))
    return grid


def is_direct(walk: Sequence[View], towards: DistanceField) -> bool:
    """Whether the walk never led away from the place."""
    left = [towards.distance(view.cell) for view in walk]
    nearest = accumulate(left, min)
    return all(now - least < _DETOUR for now, least in zip(left, nearest, strict=True))
