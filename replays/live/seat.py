"""One seat as the referee knows it: the keys that wait, those that are sealed, and its conduct."""

import statistics
from collections import deque

from replays.live.conduct import (
    IDLE_SHARE,
    LEAST_IDLE_TICKS,
    LEFT_AFTER_TICKS,
    MOST_LATE_SHARE,
    Conduct,
    Flag,
)
from replays.live.messages import Report
from replays.live.terms import Terms
from replays.units import TICKS_PER_SECOND

LETS_GO_AFTER_TICKS = TICKS_PER_SECOND
ROUND_TRIPS_KEPT = 1000


class Seat:
    def __init__(self, terms: Terms) -> None:
        self._terms = terms
        self.log = ""
        self.flags: set[str] = set()
        self.problem = ""
        self._waiting: dict[int, str] = {}
        self._held = self._no_key = terms.alphabet[0]
        # The first tick that no keys have come for.
        self._next = 0
        self._late = self._silent_for = self._idle_for = self._longest_idle = 0
        self._synthetic, self._device = False, ""
        self._fps: float | None = None
        self._round_trips = deque[float](maxlen=ROUND_TRIPS_KEPT)
        self._hashes: dict[int, int] = {}

    def press(self, first: int, keys: str) -> None:
        """The first word on a tick stands. Late keys change no sealed tick, but they are what
        the seat holds from now on, so someone on a slow line can still steer."""
        for tick in range(max(first, self._next), first + len(keys)):
            if tick < len(self.log):
                self._held = keys[tick - first]
            else:
                self._waiting[tick] = keys[tick - first]
            self._next, self._silent_for = tick + 1, 0

    def seal(self, until: int) -> str:
        batch = "".join(map(self._seal_tick, range(len(self.log), until)))
        self.log += batch
        return batch

    def _seal_tick(self, tick: int) -> str:
        if key := self._waiting.pop(tick, None):
            self._held, self._silent_for = key, 0
        else:
            self._late += 1
            self._silent_for += 1
            if self._silent_for > LETS_GO_AFTER_TICKS:
                self._held = self._no_key
            if self._silent_for >= min(LEFT_AFTER_TICKS, self._terms.ticks):
                self.flags.add(Flag.LEFT)
        self._idle_for = self._idle_for + 1 if self._held == self._no_key else 0
        self._longest_idle = max(self._longest_idle, self._idle_for)
        return self._held

    def note(self, report: Report) -> None:
        self.flags.update(flag for flag in report.flags if flag != "synthetic")
        self._synthetic |= "synthetic" in report.flags
        self._device = report.device or self._device
        self._fps = self._fps if report.fps is None else report.fps
        if report.round_trip_ms is not None:
            self._round_trips.append(report.round_trip_ms)
        for ticks, reported in report.hashes:
            self._hashes.setdefault(ticks, reported)

    def conduct(self, ticks: int) -> Conduct:
        """In a match of that length."""
        flags = set(self.flags)
        if Flag.LEFT not in flags:
            if self._late > MOST_LATE_SHARE * ticks:
                flags.add(Flag.LATE)
            if self._longest_idle >= max(IDLE_SHARE * ticks, min(LEAST_IDLE_TICKS, ticks)):
                flags.add(Flag.IDLE)
        return Conduct(
            late_ticks=self._late,
            flags=frozenset(map(str, flags)),
            problem=self.problem,
            synthetic=self._synthetic,
            device=self._device,
            fps=self._fps,
            round_trip_ms=statistics.median(self._round_trips) if self._round_trips else None,
            hashes=dict(self._hashes),
        )
