"""From a time in a take to a time in a clip."""

from bisect import bisect_right
from collections.abc import Iterable
from itertools import pairwise
from typing import Annotated, NamedTuple

from pydantic import Field

from studies.design.judging import MOST_CLIPS

# A smaller jump is a clock that drifted, not a seek.
JUMP_SECONDS = 0.75
# Two clips that stop within this time of each other were being watched together.
TOGETHER_SECONDS = 0.5

Seconds = Annotated[float, Field(ge=0, le=86_400)]


class Mark(NamedTuple):
    """From `at` seconds into the take, a clip ran on from `position`. At speed 0 it stood still."""

    at: Seconds
    side: Annotated[int, Field(ge=0, lt=MOST_CLIPS)]
    position: Seconds
    speed: Annotated[float, Field(ge=0, le=16)]

    def position_at(self, at: float) -> float:
        return self.position + max(at - self.at, 0) * self.speed


class Timeline:
    def __init__(self, marks: Iterable[Mark]) -> None:
        self._marks = sorted(marks, key=lambda mark: mark.at)
        self._sides = {
            side: [mark for mark in self._marks if mark.side == side]
            for side in {mark.side for mark in self._marks}
        }

    def position(self, side: int, at: float) -> float:
        return self._latest(side, at).position_at(at) if self._marks else 0

    def watched(self, at: float) -> list[int]:
        """The sides that were playing or, if none was, those that were last played or sought."""
        latest = [self._latest(side, at) for side in sorted(self._sides)]
        # Of clips in turn, each gets its first mark when the judge comes to it.
        latest = [m for m in latest if m.at <= max(at, self._marks[0].at + TOGETHER_SECONDS)]
        if playing := [mark.side for mark in latest if mark.speed]:
            return playing
        newest = max((mark.at for mark in latest), default=0)
        return [mark.side for mark in latest if newest - mark.at <= TOGETHER_SECONDS] or [0]

    def cuts(self) -> list[float]:
        """The times at which talk turns to something else: a seek, or a change of clip."""
        seeks = {
            after.at
            for marks in self._sides.values()
            for before, after in pairwise(marks)
            if abs(before.position_at(after.at) - after.position) > JUMP_SECONDS
        }
        # Clips that are played together never start at quite the same instant.
        settled = [(mark.at, self.watched(mark.at + TOGETHER_SECONDS)) for mark in self._marks]
        turns = {at for (_, before), (at, after) in pairwise(settled) if before != after}
        return sorted(seeks | turns)

    def _latest(self, side: int, at: float) -> Mark:
        marks = self._sides[side]
        return marks[max(bisect_right(marks, at, key=lambda mark: mark.at) - 1, 0)]
