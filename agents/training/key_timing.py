"""What runs show of the hands: for each parameter, the moments at which it alone sets the keys."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from agents.hands import STRETCH_TICKS
from agents.likeness.features import Press, presses
from agents.navigation.path_follower import PATIENCE_TICKS
from agents.training.walks import views_of
from scavenge.keys import ALL_KEYS, DOWN, LEFT, RIGHT, UP, USE
from scavenge.recording import Recording
from scavenge.rules import TICKS_PER_SECOND

TICK_MS = 1000 / TICKS_PER_SECOND
# Nearly all of a player's reactions take less than this many times the usual one.
_SLOWEST_REACTION = 1.5


class Statistic(NamedTuple):
    value: float
    # How many it rests on.
    moments: int


class Timing(NamedTuple):
    """The moments of one run, in ticks."""

    first_key: int
    # From a direction key to its opposite, with no news to react to in between.
    reversals: list[int]
    # How long the use key and the direction keys stayed down.
    uses: list[int]
    moves: list[int]
    # From a pick-up or a delivery, which stops the avatar, to the end of a stretch.
    late_releases: list[int]
    releases: int
    # Each time with no key down: its length, and how long before its end there was last a cause
    # to react.
    gaps: list[tuple[int, int]]
    sheltered: int


def timing_of(run: Recording) -> Timing:
    views, world = views_of(run)
    axes = [presses(run.keys, axis) for axis in (UP | DOWN, LEFT | RIGHT)]
    moves = [press for axis in axes for press in axis]
    reversals = [(a, b) for axis in axes for a, b in pairwise(axis) if a.key != b.key]
    stops = [view for before, view in pairwise(views) if view.held_for > before.held_for]
    news = [
        view
        for before, view in pairwise(views)
        if len(view.items) > len(before.items) or set(view.events) - {"bump"}
    ]
    # The game holds the avatar after use, and until the clock starts there may be nothing to do.
    causes = sorted([0, world.rules.scouting_ticks, *(view.tick + view.held_for for view in news)])
    outside = [view.tick for view in views if not world.level.shelter >> view.cell & 1]
    return Timing(
        first_key=len(run.keys) - len(run.keys.lstrip(b"\0")),
        reversals=[
            other.start - one.end
            for one, other in reversals
            if not any(one.end - STRETCH_TICKS <= view.tick <= other.start for view in news)
        ],
        uses=[press.end - press.start for press in presses(run.keys, USE)],
        moves=[press.end - press.start for press in moves],
        late_releases=[
            press.end - stop.tick
            for stop in stops
            for press in moves
            if press.start + STRETCH_TICKS <= stop.tick <= press.end < stop.tick + stop.held_for
        ],
        releases=len({press.end for press in moves}),
        gaps=list(_gaps(run, causes, reversals)),
        sheltered=world.tick - max(outside, default=0),
    )


def statistics_of(runs: Sequence[Timing]) -> dict[str, Statistic]:
    """By parameter, over all the runs. One that never shows is left out."""
    reactions = _quickest([ticks for run in runs for ticks in run.reversals])
    slowest = _SLOWEST_REACTION * np.mean(reactions or [0]) + 1
    pauses = [ticks for run in runs for ticks, since in run.gaps if since > slowest]
    uses = [ticks for run in runs for ticks in run.uses]
    nudges = _quickest([ticks for run in runs for ticks in run.moves])
    times = {
        "start_ms": [run.first_key for run in runs],
        "reaction_ms": reactions,
        # One tick of the use key is enough, but a player may keep it down for longer than a tap.
        "hold_ms": min(filter(None, (uses, nudges)), key=_usual, default=[]),
        "overshoot_ms": [ticks for run in runs for ticks in run.late_releases],
        "pause_ms": pauses,
    }
    found = {name: Statistic(_usual(each), len(each)) for name, each in times.items() if each}
    if releases := sum(run.releases for run in runs):
        found["hesitation"] = Statistic(len(pauses) / releases, releases)
    sheltered = float(np.median([run.sheltered for run in runs])) / TICKS_PER_SECOND
    return found | {"margin": Statistic(sheltered, len(runs))}


def _gaps(
    run: Recording, causes: list[int], reversals: list[tuple[Press, Press]]
) -> Iterator[tuple[int, int]]:
    reversed_from = {(other.start, other.key): one.end for one, other in reversals}
    for one, other in pairwise(presses(run.keys, ALL_KEYS)):
        end = other.start
        # An agent that stands this long plans a new way, which may cut a reaction short.
        if end - one.end not in (0, PATIENCE_TICKS - 1):
            keys = [key for key in (UP, DOWN, LEFT, RIGHT, USE) if other.key & key]
            let_go = min(reversed_from.get((end, key), 0) for key in keys)
            yield end - one.end, end - max(let_go, causes[bisect_right(causes, end) - 1])


def _quickest(times: list[int]) -> list[int]:
    """The cluster at the short end, where the hands set the time and the route does not."""
    limit = 1.8 * np.quantile(times or [0], 0.1) + 1
    return [ticks for ticks in times if ticks <= limit]


def _usual(ticks: list[int]) -> float:
    """A geometric mean in milliseconds, taken a tick up so that it allows for 0."""
    return float(np.expm1(np.log1p(ticks).mean())) * TICK_MS
