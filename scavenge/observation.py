"""A view as arrays of a fixed shape, for learned policies. See docs/own-agent.md."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from scavenge import tiles
from scavenge.angles import UNIT, vector
from scavenge.cells import centre
from scavenge.combat import Shot
from scavenge.guards import CHASE
from scavenge.items import CLUE, WEIGHTS
from scavenge.level import Level
from scavenge.rules import HEADINGS, TILE, DefenceRules
from scavenge.view import Briefing, Sighting, View

RADIUS = 8
SIDE = 2 * RADIUS + 1
_KINDS = (tiles.UNSEEN, tiles.WALL, tiles.HEAVY, tiles.CLUTTER, tiles.SHELTER)
IN_SIGHT, WANTED, WEIGHT, CLUES = range(len(_KINDS), len(_KINDS) + 4)
THICKETS, GUARDS, FACING_EAST, FACING_SOUTH, CHASING, SHOTS = range(6)
SHAPES = {
    "map": (CLUES + 1, SIDE, SIDE),
    "status": (15,),
    "threats": (SHOTS + 1, SIDE, SIDE),
    "health": (1,),
}

# For each partner, where there are several seats.
PARTNER_NUMBERS = 7
# In `defend`.
SIEGE_SHAPES = {"siege": (4,), "trails": (1, SIDE, SIDE)}

_HEAVIEST = max(WEIGHTS.values())

Array = NDArray[np.float32]


def observe(briefing: Briefing, view: View) -> dict[str, Array]:
    return {
        "map": _surroundings(briefing, view),
        "status": _status(briefing, view),
        "threats": _threats(briefing, view),
        "health": np.array([view.health / briefing.rules.health], np.float32),
    }


def observe_partners(briefing: Briefing, view: View) -> Array:
    """A row for each: the way to them, their heading, speed, whether they are held, and load."""
    rules, extent = briefing.rules, max(briefing.width, briefing.height) * TILE
    rows = [
        (
            (partner.x - view.x) / extent,
            (partner.y - view.y) / extent,
            *(part / 256 for part in HEADINGS[partner.heading]),
            min(partner.speed / rules.top_speed, 1),
            partner.held_for > 0,
            sum(item.weight for item in partner.bag) / rules.bag_weight,
        )
        for partner in view.partners
    ]
    return np.array(rows, np.float32)


def observe_siege(briefing: Briefing, view: View) -> dict[str, Array]:
    rules, siege = briefing.rules, view.siege
    if not (siege and isinstance(rules, DefenceRules)):
        return {}
    row, column = divmod(view.cell, briefing.width)
    trails = _padded(grid(siege.trails, briefing))[row : row + SIDE, column : column + SIDE]
    values = (
        siege.shelter_health / rules.shelter_health,
        siege.wave / rules.waves,
        siege.recovery / rules.strike_ticks,
        siege.near_ally,
    )
    return {"siege": np.array(values, np.float32), "trails": trails[np.newaxis].astype(np.float32)}


def grid(cells: int, size: Briefing | Level) -> NDArray[np.uint8]:
    """A set of cells as rows of 0 and 1."""
    count = size.width * size.height
    packed = np.frombuffer(cells.to_bytes(count // 8 + 1, "little"), np.uint8)
    return np.unpackbits(packed, count=count, bitorder="little").reshape(-1, size.width)


def _surroundings(briefing: Briefing, view: View) -> Array:
    row, column = divmod(view.cell, briefing.width)
    window = np.s_[row : row + SIDE, column : column + SIDE]
    layers = np.zeros(SHAPES["map"], np.float32)
    kinds = _padded(np.frombuffer(view.tiles, np.uint8).reshape(-1, briefing.width))[window]
    layers[: len(_KINDS)] = np.equal.outer(_KINDS, kinds)
    layers[IN_SIGHT] = _padded(grid(view.visible, briefing))[window]
    for item in view.items:
        y = item.cell // briefing.width - row + RADIUS
        x = item.cell % briefing.width - column + RADIUS
        if 0 <= x < SIDE and 0 <= y < SIDE:
            layers[WANTED, y, x] = _wanted(item.kind, briefing)
            layers[WEIGHT, y, x] = item.weight / _HEAVIEST
            layers[CLUES, y, x] = item.kind == CLUE
    return layers


def _threats(briefing: Briefing, view: View) -> Array:
    layers = np.zeros(SHAPES["threats"], np.float32)
    row, column = divmod(view.cell, briefing.width)
    if tiles.THICKET in view.tiles:
        kinds = _padded(np.frombuffer(view.tiles, np.uint8).reshape(-1, briefing.width))
        layers[THICKETS] = kinds[row : row + SIDE, column : column + SIDE] == tiles.THICKET

    def mark(place: Sighting | Shot, first: int, *values: float) -> None:
        y, x = place.y // TILE - row + RADIUS, place.x // TILE - column + RADIUS
        if 0 <= x < SIDE and 0 <= y < SIDE:
            layers[first : first + len(values), y, x] = values

    for guard in view.guards + view.beams:
        east, south = vector(guard.facing)
        mark(guard, GUARDS, 1, east / UNIT, south / UNIT, guard.state == CHASE)
    for shot in view.shots:
        mark(shot, SHOTS, 1)
    return layers


def _status(briefing: Briefing, view: View) -> Array:
    rules, width = briefing.rules, briefing.width
    extent = max(width, briefing.height) * TILE

    def towards(cells: list[int]) -> tuple[float, float]:
        """The way to the nearest of them, as the crow flies."""
        ways = [(x - view.x, y - view.y) for x, y in (centre(cell, width) for cell in cells)]
        dx, dy = min(ways, key=lambda way: way[0] ** 2 + way[1] ** 2, default=(0, 0))
        return dx / extent, dy / extent

    values = (
        view.x / (width * TILE),
        view.y / (briefing.height * TILE),
        view.x % TILE / TILE * 2 - 1,
        view.y % TILE / TILE * 2 - 1,
        *(part / 256 for part in HEADINGS[view.heading]),
        min(view.speed / rules.top_speed, 1),
        view.held_for > 0,
        sum(item.weight for item in view.bag) / rules.bag_weight,
        view.tick < rules.scouting_ticks,
        1 - view.tick / rules.last_tick,
        *towards(_shelter(view.tiles)),
        *towards([item.cell for item in view.items if _wanted(item.kind, briefing)]),
    )
    return np.array(values, np.float32)


def _wanted(kind: str, briefing: Briefing) -> bool:
    return kind in briefing.shopping_list if briefing.shopping_list else kind != CLUE


@lru_cache(maxsize=16)
def _shelter(known: bytes) -> list[int]:
    return [int(cell) for cell in np.flatnonzero(np.frombuffer(known, np.uint8) == tiles.SHELTER)]


def _padded(rows: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """Beyond the map, all is unseen."""
    padded = np.zeros((rows.shape[0] + 2 * RADIUS, rows.shape[1] + 2 * RADIUS), np.uint8)
    padded[RADIUS:-RADIUS, RADIUS:-RADIUS] = rows
    return padded
