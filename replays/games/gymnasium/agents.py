"""Agents at play, on the terms that their matched human had."""

import random
from collections import deque
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from replays.games.gymnasium.film import film_of
from replays.games.gymnasium.process.remote import Remote
from replays.games.gymnasium.record import Record
from replays.games.interface import Inputs
from replays.units import TICKS_PER_SECOND

# Takes the record so far, and gives an action, or None if it has no more.
Decide = Callable[[Record], Any]


def at_random(actions: Sequence[Any], rng: random.Random) -> Decide:
    return lambda record: rng.choice(actions)


def wanderer(actions: Sequence[Any], rng: random.Random) -> Decide:
    """Keeps to an action for a while, and prefers those that have led somewhere new."""
    merits, seen, chosen = [1.0] * len(actions), set[int](), 0

    def decide(record: Record) -> Any:
        nonlocal chosen
        is_new = record.hashes[-1] not in seen
        seen.add(record.hashes[-1])
        if record.actions[-1] is not None:
            merits[chosen] += 0.3 * (is_new + 0.05 - merits[chosen])
        if len(record) == 1 or not is_new or rng.random() < 0.2:
            [chosen] = rng.choices(range(len(actions)), merits)
        return actions[chosen]

    return decide


BUILT_IN = {"wanderer": wanderer, "random": at_random}


def play(
    env: Remote, human: Record, decide: Decide, at_rest: Any, rng: random.Random, late: bool = True
) -> Inputs:
    """`at_rest` is the action in real time before any has arrived. Only a `late` one has lag."""
    record, images = Record(human.rules, human.seed), []
    waits = [wait for wait in human.waits if wait is not None]
    hands = _Delayed(human, at_rest)
    while not record.over:
        action = wait = None
        if not record.done:
            if record.rules.real_timing:
                wait = rng.choice(waits) if waits else 1 / record.rules.steps_per_second
            if not record.has_time_for(wait):
                break
            if (action := decide(record)) is None:
                record.out_of_actions = True
                break
            if record.rules.real_time and late:
                action = hands.pass_on(action, record)
        moment, *image = env.ask(record.call_for(action), *[("image",)] * record.rules.filmed)
        record.add(action, moment, wait)
        images += image
    return record.inputs()._replace(film=film_of(images))


class _Delayed:
    """A decision arrives one round trip after its picture: the human's at that second."""

    def __init__(self, human: Record, at_rest: Any) -> None:
        pairs = zip(human.ticks, human.lags, strict=True)
        known = {tick: lag for tick, lag in pairs if lag is not None}
        self._ticks, self._lags = np.array(list(known)), np.array(list(known.values()))
        self._action, self._under_way = at_rest, deque[tuple[float, Any]]()

    def pass_on(self, decision: Any, record: Record) -> Any:
        """Gives the latest decision that has arrived by the next step."""
        if len(self._lags):
            at = np.interp(record.clock * TICKS_PER_SECOND, self._ticks, self._lags)
            record.lags[-1] = round(float(at))
        self._under_way.append((record.clock + (record.lags[-1] or 0) / 1000, decision))
        while self._under_way and self._under_way[0][0] < record.next_time():
            _, self._action = self._under_way.popleft()
        return self._action
