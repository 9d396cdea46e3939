"""What is fixed before a match, and its timetable. Times are in seconds from its start."""

import math
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from replays.units import TICKS_PER_SECOND

BATCH_TICKS = 3
# The matches of a slot wake their process once. With a single slot, the last seal would wait long.
SLOTS_A_BEAT = 4
DEFAULT_DELAY_MS = 200
# What a seal takes to reach a page on an ordinary connection. An agent is given the same.
TYPICAL_WAY_MS = 50


@dataclass(frozen=True)
class Terms:
    seats: int
    # A match lasts this long, unless its umpire ends it sooner.
    ticks: int
    # The characters that a tick's keys may be. The first stands for no key.
    alphabet: str
    delay_ms: int = DEFAULT_DELAY_MS

    def batch_end(self, first: int) -> int:
        return min(first + BATCH_TICKS, self.ticks)

    def sealed_at(self, first: int) -> float:
        """Tick n is played at n/30, and a batch is sealed a fixed delay after its last tick."""
        return (self.batch_end(first) - 1) / TICKS_PER_SECOND + self.delay_ms / 1000


def on_the_beat(start: datetime) -> datetime:
    """At or just after `start`, in one of the slots of the beat."""
    slot = timedelta(seconds=BATCH_TICKS / TICKS_PER_SECOND) / SLOTS_A_BEAT
    return start + (datetime.fromtimestamp(0, UTC) - start) % slot


def lag_ticks(delay_ms: int) -> int:
    """How many ticks before its own a player has not been told of yet, just after a seal."""
    return math.ceil((delay_ms + TYPICAL_WAY_MS) * TICKS_PER_SECOND / 1000) - 1
