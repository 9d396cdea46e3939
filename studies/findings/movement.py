"""How the player moved in a clip, for any game that gives a path."""

from analysis.paths.measures import measures_of
from replays.paths import SAMPLES_PER_SECOND, unpack
from replays.units import TICKS_PER_SECOND

TICKS_PER_SAMPLE = TICKS_PER_SECOND // SAMPLES_PER_SECOND


def samples_on_show(start_tick: int, end_tick: int) -> slice:
    return slice(start_tick // TICKS_PER_SAMPLE, end_tick // TICKS_PER_SAMPLE + 1)


def movement_on_show(path: bytes, start_tick: int, end_tick: int) -> dict[str, float]:
    """Empty if less than a second of the path lies in the clip."""
    places = unpack(path)[samples_on_show(start_tick, end_tick)]
    return measures_of(places, SAMPLES_PER_SECOND) if len(places) >= SAMPLES_PER_SECOND else {}
