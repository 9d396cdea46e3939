"""The places on a level where the moving parts of the picture go."""

from dataclasses import dataclass

from scavenge import tiles
from scavenge.cells import beside, cells_of
from scavenge.level import Level

# In tiles from the level's top left corner.
Point = tuple[float, float]


@dataclass(frozen=True)
class Landmarks:
    shelter: Point
    banner: Point
    # The shelter's tiles that are shut while scouting.
    gates: tuple[Point, ...]
    # Where delivered items are stacked, in order.
    stash: tuple[Point, ...]
    # The middle of the shelter's upper edge.
    roof: Point


def middle(cell: int, width: int) -> Point:
    return cell % width + 0.5, cell // width + 0.5


def landmarks(level: Level) -> Landmarks:
    outside = level.cells(tiles.FLOOR, tiles.DOOR, tiles.CLUTTER)
    inside = [middle(cell, level.width) for cell in cells_of(level.shelter)]
    entrance = level.shelter & beside(outside, level.width)
    gates = tuple(middle(cell, level.width) for cell in cells_of(entrance))
    way_in = _mean(list(gates or inside) or [middle(level.start, level.width)])
    far_first = sorted(inside, key=lambda point: (-abs(point[1] - way_in[1]), point[0]))
    stash = tuple((x + side, y + side / 2) for x, y in far_first for side in (-0.2, 0.2))
    shelter = _mean(inside or [way_in])
    roof = shelter[0], min(y for _, y in inside or [way_in]) - 0.5
    return Landmarks(shelter, (level.width / 2, level.height / 6), gates, stash, roof)


def _mean(points: list[Point]) -> Point:
    return sum(x for x, _ in points) / len(points), sum(y for _, y in points) / len(points)
