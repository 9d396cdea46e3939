"""What the Gymnasium and PettingZoo environments share: one game, from a reset to its end."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces

from scavenge.challenges import CHALLENGES, Challenge
from scavenge.keys import ALL_KEYS
from scavenge.observation import (
    PARTNER_NUMBERS,
    SHAPES,
    SIEGE_SHAPES,
    Array,
    observe,
    observe_partners,
    observe_siege,
)
from scavenge.recording import Recorder
from scavenge.rule_bounds import rules_problem
from scavenge.score import score
from scavenge.setup import MAX_SEED, Setup, misfit
from scavenge.view import Observer

Observation = dict[str, Array]

_KEYS = spaces.Discrete(ALL_KEYS + 1)


def challenge_named(name: str, rules: Mapping[str, int] = {}) -> Challenge:
    if name not in CHALLENGES:
        raise ValueError(f"there is no challenge '{name}': expected one of {', '.join(CHALLENGES)}")
    found = CHALLENGES[name]
    if problem := rules_problem(found.goal, rules):
        raise ValueError(problem)
    return replace(found, rules=replace(found.rules, **rules))


def observation_space(seats: int, *, arrays: bool, siege: bool = False) -> spaces.Dict:
    lows = {"map": 0, "status": -1, "threats": -1, "health": 0}
    boxes: dict[str, spaces.Space[Any]] = {
        name: spaces.Box(low, 1, SHAPES[name]) for name, low in lows.items()
    }
    if seats > 1:
        boxes["partners"] = spaces.Box(-1, 1, (seats - 1, PARTNER_NUMBERS))
    if siege:
        boxes |= {name: spaces.Box(0, 1, shape) for name, shape in SIEGE_SHAPES.items()}
    return spaces.Dict(boxes if arrays else {})


def draw_setup(challenge: Challenge, random: np.random.Generator) -> Setup:
    return challenge.setup(*map(int, random.integers(MAX_SEED, size=2)))


class Episode:
    def __init__(self, setup: Setup, *, arrays: bool) -> None:
        if reason := misfit(setup.goal, setup.level, setup.rules):
            raise ValueError(reason)
        self.recorder = Recorder(setup)
        self.world = self.recorder.world
        self._observers = [Observer(self.world, seat) for seat in range(setup.seats)]
        self.briefings = [observer.briefing() for observer in self._observers]
        self.views = [observer.look() for observer in self._observers]
        self._arrays, self._earned = arrays, 0.0

    def step(self, *actions: Any) -> float:
        """Gives the reward: what this tick added to the full score."""
        for action in actions:
            if not _KEYS.contains(action):
                raise ValueError(f"an action is keys from 0 to {ALL_KEYS}, not {action!r}")
        if self.world.over:
            raise gymnasium.error.ResetNeeded("the run is over: call reset()")
        self.recorder.step(*map(int, actions))
        self.views = [observer.look() for observer in self._observers]
        before, self._earned = self._earned, score(self.world).full
        return self._earned - before

    def observation(self, seat: int) -> Observation:
        if not self._arrays:
            return {}
        briefing, view = self.briefings[seat], self.views[seat]
        partners = {"partners": observe_partners(briefing, view)} if view.partners else {}
        return observe(briefing, view) | partners | observe_siege(briefing, view)

    def info(self, seat: int) -> dict[str, Any]:
        return {"briefing": self.briefings[seat], "view": self.views[seat]}
