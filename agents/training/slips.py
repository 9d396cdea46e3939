"""What a run shows of the errors: for each parameter, a statistic that it moves."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import fmean
from typing import NamedTuple

from agents.navigation.occupancy_map import OccupancyMap
from agents.navigation.paths import STRAIGHT
from agents.training.walks import is_direct, views_of, whole_map
from scavenge.cells import beside
from scavenge.recording import Recording
from scavenge.rules import BODY, TICKS_PER_SECOND, TILE
from scavenge.view import View
from scavenge.world import Event, World

_LONG_AGO_TICKS = 5 * TICKS_PER_SECOND


class Slips(NamedTuple):
    """None stands for a statistic that the run gave no occasion for."""

    # Refused items for each pick-up.
    refusals: float | None
    # The share of pick-ups other than a direct walk to an item that has long been out of sight.
    not_recalled: float | None
    # The share of walks in which it turned back.
    turned_back: float | None
    # The share of straight walking that is done across two rows or columns of tiles.
    off_lane: float | None
    # The mean distance from reaching the shelter's door to delivering, in tiles.
    walked_in: float | None
    # Seconds in the shelter at the end or, below 0, those that it would still have needed.
    time_in_hand: float | None


class _Leg(NamedTuple):
    """The walk to a pick-up, a refusal or a delivery, from the one before."""

    views: Sequence[View]
    deed: Event


def slips_of(run: Recording) -> Slips:
    views, world = views_of(run)
    grid = whole_map(views, world)
    legs = list(_legs(views, world))
    fetches = [leg for leg in legs if leg.deed.kind == "pickup"]
    # A person may press again and again before giving an item up.
    refused = {(leg.views[-1].bag, leg.deed.items) for leg in legs if leg.deed.kind == "refuse"}
    turned = [not is_direct(leg.views, grid.towards(1 << leg.views[-1].cell)) for leg in legs]
    not_recalled = [
        back or not _is_from_memory(leg, views, world)
        for leg, back in zip(legs, turned, strict=True)
        if leg.deed.kind == "pickup"
    ]
    return Slips(
        refusals=len(refused) / len(fetches) if fetches else None,
        not_recalled=_mean(not_recalled),
        turned_back=_mean(turned),
        off_lane=_mean(list(_off_lane(views))),
        walked_in=_mean([_walked_in(leg, world) for leg in legs if leg.deed.kind == "deliver"]),
        time_in_hand=_time_in_hand(views, world, grid) if run.setup.goal == "scavenge" else None,
    )


def _legs(views: list[View], world: World) -> Iterator[_Leg]:
    start = world.rules.scouting_ticks
    for event in world.events:
        if event.kind in ("pickup", "refuse", "deliver") and event.tick < world.rules.last_tick:
            yield _Leg(views[start : event.tick + 1], event)
            start = event.tick + 1


def _is_from_memory(leg: _Leg, views: list[View], world: World) -> bool:
    item, start = world.items[leg.deed.items[0]], leg.views[0]
    lately = views[max(start.tick - _LONG_AGO_TICKS, 0) : start.tick + 1]
    return item in start.items and not any(view.visible >> item.cell & 1 for view in lately)


def _off_lane(views: list[View]) -> Iterator[bool]:
    for before, view in pairwise(views):
        if (before.x == view.x) != (before.y == view.y):
            across = view.x if before.x == view.x else view.y
            yield not BODY <= across % TILE <= TILE - BODY


def _walked_in(leg: _Leg, world: World) -> float:
    near = beside(world.level.shelter, world.level.width)
    outside = next((v for v in reversed(leg.views) if not near >> v.cell & 1), leg.views[0])
    return max(abs(leg.deed.x - outside.x), abs(leg.deed.y - outside.y)) / TILE


def _time_in_hand(views: list[View], world: World, grid: OccupancyMap) -> float:
    if not world.sheltered:
        distance = grid.towards(grid.shelter).distance(world.cell) * TILE / STRAIGHT
        return -distance / world.rules.top_speed / TICKS_PER_SECOND
    outside = max((view.tick for view in views if not grid.shelter >> view.cell & 1), default=0)
    return (world.tick - outside) / TICKS_PER_SECOND


def _mean(values: Sequence[float]) -> float | None:
    return fmean(values) if values else None
