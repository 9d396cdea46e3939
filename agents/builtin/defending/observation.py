"""What a defender sees and remembers, as the numbers that a policy takes."""

from math import cos, exp, hypot, radians, sin

from agents.builtin.defending.tactics import Tactics
from agents.navigation.paths import STEPS, STRAIGHT
from scavenge.cells import around, centre
from scavenge.guards import CHASE, Placed, Spot, squared_distance
from scavenge.rules import HEADINGS, TICKS_PER_SECOND, TILE, DefenceRules, Rules
from scavenge.view import Sighting, View

# A policy fits only the observation that it was trained on. Any change here is a new version.
VERSION = 1

_RAIDERS, _ALLIES = 3, 3
_NO_RAIDER, _NO_ALLY = (0.0,) * 9, (0.0,) * 5
# Distances are in units of this, and trails are looked for this many tiles away.
_SPAN, _TRAIL_TILES = 6 * TILE, 3
SIZE = 19 + 2 * len(STEPS) + _RAIDERS * len(_NO_RAIDER) + _ALLIES * len(_NO_ALLY)


def observe(tactics: Tactics, rules: Rules) -> list[float]:
    view, grid = tactics.view, tactics.grid
    siege = view.siege
    assert siege and isinstance(rules, DefenceRules)
    home = grid.towards(grid.shelter)
    path = home.path(view.cell, view.heading) or [view.cell]
    hit_at = tactics.breached_at
    values = [
        *(part / 256 for part in HEADINGS[view.heading]),
        view.speed / rules.top_speed,
        view.health / rules.health,
        view.held_for > 0,
        siege.recovery / rules.strike_ticks,
        siege.near_ally,
        tactics.can_strike(),
        tactics.quarry is not None,
        len(view.guards) / _RAIDERS,
        siege.shelter_health / rules.shelter_health,
        0 if hit_at is None else exp((hit_at - view.tick) / (2 * TICKS_PER_SECOND)),
        1 - view.tick / rules.last_tick,
        view.tick / TICKS_PER_SECOND / rules.wave_seconds % 1,
        *_way(view, Spot(*centre(path[-1], grid.width))),
        *(3 * part for part in _way(view, Spot(*centre(path[:3][-1], grid.width)))[:2]),
    ]
    for dx, dy in STEPS:
        step = dy * grid.width + dx
        patch = around(1 << max(view.cell + _TRAIL_TILES * step, 0), grid.width)
        values += not grid.walkable >> view.cell + step & 1, (siege.trails & patch).bit_count() / 4

    raiders = sorted(
        zip(view.guards, siege.raiders_health, strict=True),
        key=lambda each: squared_distance(each[0], view),
    )[:_RAIDERS]
    for raider, health in raiders:
        tiles_to_go = min(home.distance(tactics.cell(raider)) / STRAIGHT, 12)
        values += *_raider(raider, view), health / rules.raider_health, tiles_to_go / 6
    values += _NO_RAIDER * (_RAIDERS - len(raiders))

    allies = sorted(
        zip(view.partners, siege.partners_health, strict=True),
        key=lambda each: squared_distance(each[0], view),
    )[:_ALLIES]
    for ally, health in allies:
        values += 1, *_way(view, ally), health / rules.health
    return values + [*_NO_ALLY] * (_ALLIES - len(allies))


def _way(view: View, place: Placed) -> tuple[float, float, float]:
    """East, south and the distance. Whatever is far counts as two spans away."""
    dx, dy = (place.x - view.x) / _SPAN, (place.y - view.y) / _SPAN
    distance = hypot(dx, dy)
    scale = 2 / max(distance, 2)
    return dx * scale, dy * scale, distance * scale


def _raider(raider: Sighting, view: View) -> tuple[float, ...]:
    dx, dy, distance = _way(view, raider)
    east, south = dx / max(distance, 0.01), dy / max(distance, 0.01)
    # 1 when it looks straight this way.
    aim = -(east * cos(radians(raider.facing)) + south * sin(radians(raider.facing)))
    return 1, east, south, distance, exp(-4 * distance), aim, raider.state == CHASE
