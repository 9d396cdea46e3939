"""The layers of a heatmap, and the places at which a run adds to each."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from analysis.heatmaps import Grid, Size, standstills
from replays.games.registry import DEFAULT
from replays.models import StoredLevel
from replays.paths import SAMPLES_PER_SECOND
from replays.units import EVENT_STEPS_PER_SQUARE, TICKS_PER_SECOND

PRESENCE, PAUSES = "presence", "pauses"
# The layers that come from a game's events.
EVENTS = {"bumps": ("bump",), "pick-ups": ("pickup", "tag")}
# After the name of any other kind of event, it names that kind's layer.
OF_A_KIND = " events"


class Stretch(NamedTuple):
    """In whole seconds from the start of a run."""

    start: int = 0
    end: int | None = None

    @property
    def samples(self) -> slice:
        return slice(self.start * SAMPLES_PER_SECOND, self.end and self.end * SAMPLES_PER_SECOND)


def kinds_in(layer: str) -> tuple[str, ...]:
    """The kinds of event that it shows."""
    if layer in (PRESENCE, PAUSES):
        return ()
    return EVENTS.get(layer, (layer.removesuffix(OF_A_KIND),))


def placed_kinds(events: list[Any]) -> set[str]:
    return {kind for _, kind, x, *_ in events if x is not None}


def layers_of_kinds(level: StoredLevel, kinds: set[str], most: int | None = None) -> list[str]:
    """At most `most` of them are for a game's own kinds."""
    common = [layer for layer, shown in EVENTS.items() if not kinds.isdisjoint(shown)]
    # The other events of our own game happen at set times or places.
    own: Iterable[str] = () if level.game == DEFAULT else kinds.difference(*EVENTS.values())
    return common + [kind + OF_A_KIND for kind in sorted(own)[:most]]


def places_in(layer: str, path: Grid, events: list[Any], size: Size, stretch: Stretch) -> Grid:
    """A row for each sample, pause or event. It starts with x and y, in squares."""
    samples = stretch.samples
    if layer == PRESENCE:
        return path[samples]
    if layer == PAUSES:
        stops = standstills(path[: samples.stop], SAMPLES_PER_SECOND // 2)
        paused: Grid = path[stops[stops >= samples.start]]
        return paused
    at = _event_places(events, kinds_in(layer), stretch)
    inside: Grid = at[((at >= 0) & (at < size)).all(axis=1)]
    return inside


def _event_places(events: list[Any], kinds: tuple[str, ...], stretch: Stretch) -> Grid:
    first = stretch.start * TICKS_PER_SECOND
    last = stretch.end * TICKS_PER_SECOND if stretch.end else float("inf")
    timely = (event for event in events if first <= event[0] < last)
    places = [(x, y) for _, kind, x, y, _ in timely if kind in kinds and x is not None]
    return np.divide(places, EVENT_STEPS_PER_SQUARE, dtype=float).reshape(-1, 2)
