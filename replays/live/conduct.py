"""How a seat behaved. The rules are the same for people and agents."""

from collections.abc import Mapping
from enum import StrEnum
from typing import NamedTuple

from replays.units import TICKS_PER_SECOND

MOST_LATE_SHARE = 0.05
LEFT_AFTER_TICKS = 3 * TICKS_PER_SECOND
# Long, since waiting at the goal for the time to run out is a way to play.
IDLE_SHARE, LEAST_IDLE_TICKS = 0.5, 10 * TICKS_PER_SECOND


class Flag(StrEnum):
    """Why a match does not show how this seat plays."""

    # No keys came for `LEFT_AFTER_TICKS` in a row, even if it came back.
    LEFT = "left"
    # It stayed, but more than `MOST_LATE_SHARE` of its ticks missed their seal.
    LATE = "late"
    # It stayed, but held no key for `IDLE_SHARE` of the match in a row, and at least for
    # `LEAST_IDLE_TICKS` or the whole of a shorter match.
    IDLE = "idle"
    HIDDEN = "hidden"
    # Another tab, or the same one after a reload, took the seat over after the start.
    RELOADED = "reloaded"
    NONSENSE = "nonsense"
    # The game's script threw.
    FAILED = "failed"


class Conduct(NamedTuple):
    late_ticks: int = 0
    flags: frozenset[str] = frozenset()
    # Why its agent stopped, if it raised.
    problem: str = ""
    # The rest is the page's word, which an agent does not give.
    synthetic: bool = False
    device: str = ""
    fps: float | None = None
    # The median.
    round_trip_ms: float | None = None
    # By the number of ticks played. They are to be checked against a replay of the log.
    hashes: Mapping[int, int] = {}
