"""Parameter sharing: to Stable-Baselines3, each defender of each squad is an environment."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium import spaces
from stable_baselines3.common.vec_env import VecEnv

from agents.builtin.defending.learners import Learner
from agents.reinforcement.squad_env import SquadEnv
from scavenge.observation import Array
from scavenge.score import score
from scavenge.setup import Setup


class Squads(VecEnv):  # type: ignore[misc,unused-ignore]
    """The first defender's last `info` of a run has the squad's full `score`."""

    def __init__(
        self, learner: type[Learner], setups: Sequence[Setup], games: int, seed: int
    ) -> None:
        self._games = [SquadEnv(learner, setups, seed * games + game) for game in range(games)]
        observations = spaces.Box(-np.inf, np.inf, (learner.inputs,))
        super().__init__(games * setups[0].seats, observations, spaces.Discrete(learner.actions))

    def reset(self) -> Array:
        return np.concatenate([game.reset() for game in self._games])

    def step_async(self, actions: Any) -> None:
        self._actions = actions.reshape(len(self._games), -1).tolist()

    def step_wait(self) -> tuple[Any, Any, Any, list[dict[str, Any]]]:
        steps, infos = [], []
        for game, actions in zip(self._games, self._actions, strict=True):
            step, its_infos = game.step(actions), [dict[str, Any]() for _ in actions]
            if step.over:
                its_infos[0]["score"] = score(game.recorder.world).full
                step = step._replace(observations=game.reset())
            steps.append((step.observations, step.rewards, [step.over] * len(actions)))
            infos += its_infos
        observations, rewards, ends = map(np.concatenate, zip(*steps, strict=True))
        return observations, rewards, ends, infos

    # The rest of the interface reaches into wrapped Gymnasium environments, and there are none.

    def get_attr(self, attr_name: str, indices: Any = None) -> list[Any]:
        return [None] * int(self.num_envs)

    def env_is_wrapped(self, wrapper_class: Any, indices: Any = None) -> list[bool]:
        return [False] * int(self.num_envs)

    def set_attr(self, attr_name: str, value: Any, indices: Any = None) -> None:
        raise NotImplementedError

    def env_method(self, method_name: str, *args: Any, **kwargs: Any) -> list[Any]:
        raise NotImplementedError

    def close(self) -> None:
        self._games.clear()
