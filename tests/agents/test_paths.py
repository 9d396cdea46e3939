import pytest

from agents.navigation.paths import UNREACHABLE, CostMap, DistanceField
from scavenge import tiles
from scavenge.cells import mask_of
from tests.scavenge.sandbox import world_of


@pytest.mark.parametrize(
    ("rows", "distance", "cells"),
    [
        (["@..*"], 6, 4),
        (["@..", "...", "..*"], 6, 3),
        (["@#", ".*"], 4, 3),  # it cuts no corner
        (["@c.*"], 10, 4),
        (["@cc*", "...."], 10, 6),  # round the clutter
        (["@T*"], UNREACHABLE, 0),
    ],
)
def test_shortest_paths(rows, distance, cells):
    level = world_of(*rows).level
    costs = CostMap(level.width, level.cells(tiles.FLOOR), level.cells(tiles.CLUTTER))
    field = DistanceField(costs, 1 << level.places[0])
    path = field.path(level.start, heading=0)
    assert (field.distance(level.start), len(path)) == (distance, cells)
    assert not path or (path[0], path[-1]) == (level.start, level.places[0])


def test_without_diagonals_a_path_has_one_corner():
    level = world_of("@..", "...", "..*").level
    costs = CostMap(level.width, level.cells(tiles.FLOOR), 0, diagonals=False)
    assert DistanceField(costs, 1 << level.places[0]).path(level.start, heading=0) == [
        6,
        7,
        8,
        13,
        18,
    ]


def test_a_path_leaves_tight_cells_where_the_detour_is_small():
    level = world_of("@.......*", ".........").level
    top_row = 0b111111111 << level.start
    costs = CostMap(level.width, level.cells(tiles.FLOOR), 0, tight=top_row)
    path = DistanceField(costs, 1 << level.places[0]).path(level.start, heading=0)
    assert [cell // level.width for cell in path] == [1, *[2] * 7, 1]


def test_the_nearest_of_several_cells_is_the_first_of_those_with_the_shortest_way():
    level = world_of(".c@..T.").level
    costs = CostMap(level.width, level.cells(tiles.FLOOR), level.cells(tiles.CLUTTER))
    field, start = DistanceField(costs, 1 << level.start), level.start
    assert field.nearest(mask_of([start - 1, start + 2, start + 4])) == start + 2
    assert field.nearest(mask_of([start + 3, start + 4])) == start + 3
    field = DistanceField(costs, mask_of([start, start + 2]))
    assert field.nearest(mask_of([start, start + 1, start + 2])) == start


def test_equal_fields_may_be_asked_in_any_order():
    level = world_of("@........T.").level
    costs, start = CostMap(level.width, level.cells(tiles.FLOOR), 0), level.start
    one, other = DistanceField(costs, 1 << start), DistanceField(costs, 1 << start)
    asked = [(one, 2), (other, 5), (one, 3), (one, 7), (other, 10), (other, 1), (one, 8)]
    distances = [field.distance(start + steps) for field, steps in asked]
    assert distances == [4, 10, 6, 14, UNREACHABLE, 2, 16]
    assert DistanceField(costs, 1 << start).within(5) == 0b111 << start
