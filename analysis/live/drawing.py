"""Who is drawn with whom, when made-up people come to a waiting room."""

import heapq
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

# Between a match's end and being ready again: the result, the rating and the reason.
PAUSE_SECONDS = 30
PAUSE_SPREAD = 0.5


@dataclass(frozen=True)
class Room:
    """How people come and go."""

    rounds: int = 3
    # New people in a minute, on average.
    arrivals: float = 4
    # How many come at one moment, as a class does.
    group: int = 1
    wait_seconds: float = 120
    match_seconds: float = 90
    # The share of people who leave the study after a round.
    quitting: float = 0.03


class Draws(NamedTuple):
    # A row for each draw, with its two people.
    pairs: np.ndarray
    # How many rounds were played with an agent because nobody came.
    alone: int


def draw(room: Room, people: int, rng: np.random.Generator) -> Draws:
    """Whoever is ready is drawn with the one who has waited longest, but with nobody twice."""
    groups = -(-people // room.group)
    comes = rng.exponential(60 * room.group / room.arrivals, groups).cumsum().repeat(room.group)
    comes = comes[:people] + PAUSE_SECONDS * rng.lognormal(0, PAUSE_SPREAD, people)
    pauses = PAUSE_SECONDS * rng.lognormal(0, PAUSE_SPREAD, (people, room.rounds))
    away = (room.match_seconds + pauses).tolist()
    stays = rng.geometric(room.quitting, people) if room.quitting else np.full(people, room.rounds)
    rounds_left = stays.clip(max=room.rounds).tolist()

    ready = sorted(zip(comes.tolist(), range(people), strict=True))
    # When each gives up, in the order in which they came.
    waiting: dict[int, float] = {}
    pairs: dict[tuple[int, int], None] = {}
    alone = 0

    def play(person: int, now: float) -> None:
        rounds_left[person] -= 1
        if rounds_left[person]:
            heapq.heappush(ready, (now + away[person][rounds_left[person]], person))

    while ready or waiting:
        first = next(iter(waiting), None)
        if first is not None and (not ready or waiting[first] < ready[0][0]):
            alone += 1
            play(first, waiting.pop(first))
            continue
        now, person = heapq.heappop(ready)
        for other in waiting:
            if (pair := (min(person, other), max(person, other))) not in pairs:
                del waiting[other]
                pairs[pair] = None
                play(person, now)
                play(other, now)
                break
        else:
            waiting[person] = now + room.wait_seconds
    return Draws(np.array(list(pairs), np.intp).reshape(-1, 2), alone)
