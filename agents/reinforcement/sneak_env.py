"""`sneak` as a learner meets it: one step is one of the policy's choices."""

from random import Random
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces

from agents.builtin.sneaking.learners import Learner
from agents.navigation.paths import STRAIGHT, CostMap, DistanceField
from scavenge.environment import ScavengeEnv
from scavenge.observation import Array
from scavenge.view import View

# Added to the game's own reward, which comes only at the exit, and so seldom to a beginner.
SHAPING = {"tile_nearer": 0.05, "spotted": -0.3, "hit": -0.15}


class SneakEnv(gymnasium.Wrapper[Any, np.int64, Any, Any]):
    """A run's last `info` has its full `score`."""

    def __init__(self, learner: type[Learner]) -> None:
        self._game = ScavengeEnv("sneak", arrays=False)
        super().__init__(self._game)
        self.action_space = spaces.Discrete(learner.actions)
        self.observation_space = spaces.Box(-np.inf, np.inf, (learner.inputs,))
        self._kind = type("Trainee", (learner,), {"choose": self._asked})

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Array, dict[str, Any]]:
        _, info = self._game.reset(seed=seed, options=options)
        self._view: View = info["view"]
        self._agent = self._kind(info["briefing"], Random(0))
        # Only the reward knows the whole level.
        level = self._game.recording().setup.level
        self._way_out = DistanceField(CostMap(level.width, level.reachable, 0), level.shelter)
        self._over, self._score = False, 0.0
        self._play_until_asked()
        return self._observed, {}

    def step(self, action: np.int64) -> tuple[Array, float, bool, bool, dict[str, Any]]:
        before = self._way_out.distance(self._view.cell)
        self._agent.action = int(action)
        reward = self._tick(self._agent.keys(self._view)) + self._play_until_asked()
        nearer = (before - self._way_out.distance(self._view.cell)) / STRAIGHT
        reward += SHAPING["tile_nearer"] * nearer
        info = {"score": self._score} if self._over else {}
        return self._observed, reward, self._over, False, info

    def _asked(self, observed: Array) -> int:
        """Holds the question for the next step, which brings the answer."""
        self._observed, self._waiting = observed, True
        return 0

    def _play_until_asked(self) -> float:
        reward, self._waiting = 0.0, False
        while not self._over:
            keys = self._agent.act(self._view)
            if self._waiting:
                break
            reward += self._tick(keys)
        return reward

    def _tick(self, keys: int) -> float:
        _, earned, self._over, _, info = self._game.step(np.int64(keys))
        self._view, self._score = info["view"], self._score + earned
        return earned + sum(SHAPING.get(event, 0) for event in self._view.events)
