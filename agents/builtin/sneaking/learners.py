"""The two agents that a policy can steer. Training and play share them, so they cannot differ."""

from random import Random
from typing import ClassVar

from py_trees.behaviour import Behaviour

from agents.builtin.nodes import Leaf
from agents.builtin.sneaking.hand_written import DECISION_TICKS, HandWritten
from agents.builtin.sneaking.observation import SIZE, VERSION, observe
from agents.navigation.steering import DIRECTIONS
from scavenge.observation import Array
from scavenge.view import Briefing, View

MOVES = (0, *DIRECTIONS)
# The action after the moves: leave the steering to the hand-written route.
CARRY_ON = len(MOVES)


class Learner(HandWritten):
    actions: ClassVar[int]
    inputs, observation_version = SIZE, VERSION

    def __init__(self, briefing: Briefing, random: Random, **settings: float) -> None:
        super().__init__(briefing, random, **settings)
        self.action = CARRY_ON

    def choose(self, observed: Array) -> int:
        """An action. A model supplies this, or in training the algorithm does."""
        raise NotImplementedError

    def act(self, view: View) -> int:
        if view.tick % DECISION_TICKS == 0:
            self.action = CARRY_ON
        return super().act(view)

    def keys(self, view: View) -> int:
        return super().keys(view) if self.action == CARRY_ON else MOVES[self.action]

    def _ask_policy(self) -> bool:
        self.action = self.choose(observe(self.view, self.grid, self.rules))
        return True


class Pure(Learner):
    """The policy chooses every key."""

    actions = len(MOVES)

    def behaviour(self) -> Behaviour:
        return Leaf("ask the policy", self._ask_policy)


class Hybrid(Learner):
    """`sneaker`, with the policy as its branch for when a guard is near."""

    actions = len(MOVES) + 1

    def tactics(self) -> Behaviour:
        return Leaf("ask the policy", lambda: self.head_for_exit() and self._ask_policy())
