"""`defend` as a learner meets it: in one step, every defender makes one choice."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random
from typing import NamedTuple

import numpy as np

from agents.builtin.defending.learners import Learner
from scavenge.observation import Array
from scavenge.recording import Recorder
from scavenge.score import FOR_A_BUMP, FOR_A_FALL, FOR_A_RAIDER, FOR_THE_SHELTER
from scavenge.setup import MAX_SEED, Setup
from scavenge.view import Observer

# The squad's points go to each defender. Alone they come late, and say little of who earned them,
# so each also gets these for its own events, and for changing its action, which looks like jitter.
SHAPING = {"strike": 0.5, "hit": -0.3, "breach": -1.0, "change": -0.05}
_POINTS = {"down": FOR_A_RAIDER, "fall": FOR_A_FALL, "bump": FOR_A_BUMP}
# Rewards are scaled so that a fall is -1.
_SCALE = -1 / FOR_A_FALL


class Step(NamedTuple):
    # A row, or a number, for each defender.
    observations: Array
    rewards: Array
    over: bool


class SquadEnv:
    def __init__(self, learner: type[Learner], setups: Sequence[Setup], seed: int) -> None:
        self._learner, self._setups, self._random = learner, setups, Random(seed)

    def reset(self) -> Array:
        setup = replace(self._random.choice(self._setups), seed=self._random.randint(0, MAX_SEED))
        return self.start(setup, self._random.randint(0, MAX_SEED))

    def start(self, setup: Setup, seed: int) -> Array:
        self.recorder, seeds = Recorder(setup), Random(seed)
        self._observers = [Observer(self.recorder.world, seat) for seat in range(setup.seats)]
        self._squad = [
            self._learner(each.briefing(), Random(seeds.randint(0, MAX_SEED)))
            for each in self._observers
        ]
        self._look()
        return self._observed()

    def step(self, actions: Sequence[int]) -> Step:
        world, rewards = self.recorder.world, np.zeros(len(self._squad), np.float32)
        logged = len(world.events)
        for seat, (agent, action) in enumerate(zip(self._squad, actions, strict=True)):
            rewards[seat] = SHAPING["change"] * (agent.action != action)
            agent.action = action
        for _ in range(self._learner.decision_ticks):
            if not world.over:
                self.recorder.step(*[agent.keys(agent.tactics.view) for agent in self._squad])
                self._look()
        points = FOR_THE_SHELTER * float(world.over and not world.defeated)
        for event in world.events[logged:]:
            points += _POINTS.get(event.kind, 0)
            rewards[event.seat] += SHAPING.get(event.kind, 0)
        return Step(self._observed(), (rewards + points) * _SCALE, world.over)

    def _look(self) -> None:
        for agent, observer in zip(self._squad, self._observers, strict=True):
            agent.tactics.notice(observer.look())

    def _observed(self) -> Array:
        return np.stack([agent.observe() for agent in self._squad])
