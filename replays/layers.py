"""The layers of a heatmap, and the places at which a run adds to each."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from analysis.heatmaps import Grid, Numbers, Size, squares_of, standstills
from replays.games.registry import DEFAULT
from replays.models import StoredLevel
from replays.paths import BYTES_A_SAMPLE, SAMPLES_PER_SECOND, STEPS_PER_TILE, samples_of
from replays.units import EVENT_STEPS_PER_SQUARE, TICKS_PER_SECOND

PRESENCE, PAUSES = "presence", "pauses"
# The layers that come from a game's events.
EVENTS = {"bumps": ("bump",), "pick-ups": ("pickup", "tag")}
# After the name of any other kind of event, it names that kind's layer.
OF_A_KIND = " events"

# For this many samples a character must not have moved, to make a pause.
_STILL_FOR = SAMPLES_PER_SECOND // 2


class Stretch(NamedTuple):
    """In whole seconds from the start of a run."""

    start: int = 0
    end: int | None = None

    @property
    def samples(self) -> slice:
        return slice(self.start * SAMPLES_PER_SECOND, self.end and self.end * SAMPLES_PER_SECOND)

    def seconds_of(self, samples: Numbers) -> Grid:
        """How long runs with so many samples last into it."""
        within = samples.clip(max=self.samples.stop) - self.samples.start
        seconds: Grid = within.clip(min=0) / SAMPLES_PER_SECOND
        return seconds


class Places(NamedTuple):
    """Of several runs. Each sample, pause or event has an entry in both."""

    runs: Numbers
    squares: Numbers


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


def places_on_paths(layer: str, paths: Sequence[bytes], size: Size, stretch: Stretch) -> Places:
    """For presence and pauses. The paths are packed."""
    first, end = stretch.samples.start, stretch.samples.stop
    if layer == PAUSES:
        # With one sample more than a pause lasts, one that is already under way is not counted.
        first = max(first - _STILL_FOR - 1, 0)
    parts = [path[first * BYTES_A_SAMPLE : end and end * BYTES_A_SAMPLE] for path in paths]
    lengths = np.array([len(part) // BYTES_A_SAMPLE for part in parts])
    samples, runs = samples_of(b"".join(parts)), np.arange(len(parts)).repeat(lengths)
    if layer == PAUSES:
        starts = lengths.cumsum() - lengths
        stops = standstills(samples, _STILL_FOR, starts)
        stops = stops[first + stops - starts[runs[stops]] >= stretch.samples.start]
        samples, runs = samples[stops], runs[stops]
    return Places(runs, squares_of(samples // STEPS_PER_TILE, size))


def places_of_events(layer: str, logs: Iterable[list[Any]], size: Size, stretch: Stretch) -> Places:
    """`logs` has the events of each run."""
    kinds, first = kinds_in(layer), stretch.start * TICKS_PER_SECOND
    last = stretch.end * TICKS_PER_SECOND if stretch.end else float("inf")
    shown = [
        (x, y, run)
        for run, events in enumerate(logs)
        for tick, kind, x, y, _ in events
        if kind in kinds and first <= tick < last and x is not None
    ]
    rows = np.array(shown, float).reshape(-1, 3)
    at = rows[:, :2] / EVENT_STEPS_PER_SQUARE
    inside = ((at >= 0) & (at < size)).all(axis=1)
    return Places(rows[inside, 2].astype(np.intp), squares_of(at[inside], size))
