"""The two defenders that a policy can steer. Training and play share them."""

from abc import abstractmethod
from random import Random
from typing import ClassVar

import numpy as np

from agents.builtin.defending import observation
from agents.builtin.defending.hand_written import HOME_RADIUS, HandWritten
from agents.navigation.steering import DIRECTIONS
from scavenge.cells import around
from scavenge.guards import squared_distance
from scavenge.keys import USE
from scavenge.observation import Array
from scavenge.view import Briefing, View

MOVES = tuple(move | strike for strike in (0, USE) for move in (0, *DIRECTIONS))
TACTICS = ("fight", "patrol", "guard the shelter", "join an ally", "retreat", "hold")


class Learner(HandWritten):
    actions: ClassVar[int]
    # The observation, and then which action it took last.
    inputs: ClassVar[int]
    observation_version = observation.VERSION
    decision_ticks: ClassVar[int]

    def __init__(self, briefing: Briefing, random: Random, **settings: float) -> None:
        super().__init__(briefing, random, **settings)
        self.action = self._next_decision = 0

    def choose(self, observed: Array) -> int:
        """An action. A model supplies this. In training, the algorithm sets `action` itself."""
        raise NotImplementedError

    def act(self, view: View) -> int:
        self.tactics.notice(view)
        if view.tick >= self._next_decision:
            self._next_decision = view.tick + self.decision_ticks
            self.action = self.choose(self.observe())
        return self.keys(view)

    def observe(self) -> Array:
        last = [action == self.action for action in range(self.actions)]
        return np.array(observation.observe(self.tactics, self.briefing.rules) + last, np.float32)

    def keys(self, view: View) -> int:
        return 0 if view.held_for else self._carry_out(view)

    @abstractmethod
    def _carry_out(self, view: View) -> int: ...


class Pure(Learner):
    """The policy chooses every key."""

    actions, inputs, decision_ticks = len(MOVES), observation.SIZE + len(MOVES), 4

    def _carry_out(self, view: View) -> int:
        return MOVES[self.action]


class Hybrid(Learner):
    """The policy chooses a tactic, and `patroller`'s code walks and strikes."""

    actions, inputs, decision_ticks = len(TACTICS), observation.SIZE + len(TACTICS), 10

    def _carry_out(self, view: View) -> int:
        tactics, keys = self.tactics, 0
        match TACTICS[self.action]:
            case "fight":
                return self.by_hand(view)
            case "patrol":
                keys = tactics.patrol(self.settings["radius"], self.settings["rest_seconds"])
            case "guard the shelter":
                keys = tactics.patrol(HOME_RADIUS, self.settings["rest_seconds"])
            case "join an ally":
                ally = min(view.partners, key=lambda each: squared_distance(each, view))
                keys = tactics.go_to(around(1 << ally.cell, tactics.grid.width))
            case "retreat" if tactics.quarry:
                keys = tactics.away_from(tactics.quarry)
        return keys | (USE if tactics.can_strike() else 0)
