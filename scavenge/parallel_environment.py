"""The game as a PettingZoo environment, with an agent for each seat. See docs/pettingzoo.md."""

import warnings
from collections.abc import Mapping
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pettingzoo import ParallelEnv

from scavenge.episode import Episode, Observation, challenge_named, draw_setup, observation_space
from scavenge.keys import ALL_KEYS
from scavenge.plan import plan
from scavenge.recording import Recording
from scavenge.rules import TICKS_PER_SECOND
from scavenge.setup import Setup, seats_of

Observations = dict[str, Observation]
Infos = dict[str, dict[str, Any]]


class ScavengeParallelEnv(ParallelEnv[str, Observation, int]):  # type: ignore[misc]
    """One step is one tick. Every agent's rewards add up to the team's full score."""

    metadata = {
        "name": "scavenge_v1",
        "render_modes": ["rgb_array"],
        "render_fps": TICKS_PER_SECOND,
    }

    def __init__(
        self,
        challenge: str = "together",
        render_mode: str | None = None,
        *,
        arrays: bool = True,
        rules: Mapping[str, int] = {},
    ) -> None:
        """Without `arrays` a step is much quicker, and only `infos` say what the players see."""
        if render_mode not in (None, "rgb_array"):
            raise ValueError(f"the only render mode is 'rgb_array', not {render_mode!r}")
        self._challenge = challenge_named(challenge, rules)
        self.render_mode, self._arrays = render_mode, arrays
        seats = seats_of(self._challenge.goal, self._challenge.rules)
        self.possible_agents = names = [f"player_{seat}" for seat in range(seats)]
        self.agents: list[str] = []
        self.action_spaces = {name: spaces.Discrete(ALL_KEYS + 1) for name in names}
        self._siege = siege = self._challenge.goal == "defend"
        self.observation_spaces = {
            name: observation_space(seats, arrays=arrays, siege=siege) for name in names
        }
        self._random = np.random.default_rng()

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observations, Infos]:
        """Draws a level of the challenge and an item layout, unless `options` has a `setup`."""
        if seed is not None:
            self._random = np.random.default_rng(seed)
        # PettingZoo expects an environment to put up with options that it does not know.
        if unknown := set(options or ()) - {"setup"}:
            warnings.warn(f"the only option is 'setup', not {unknown.pop()!r}", stacklevel=2)
        drawn = draw_setup(self._challenge, self._random)
        setup: Setup = (options or {}).get("setup") or drawn
        if setup.seats != len(self.possible_agents):
            seats = len(self.possible_agents)
            raise ValueError(
                f"expected a setup for {seats} seats, and {setup.goal} has {setup.seats}"
            )
        if self._siege != (setup.goal == "defend"):
            raise ValueError(f"{setup.goal} has other observations than {self._challenge.goal}")
        self._episode = Episode(setup, arrays=self._arrays)
        self.agents = [*self.possible_agents]
        return self._observed()

    def step(
        self, actions: dict[str, int]
    ) -> tuple[Observations, dict[str, float], dict[str, bool], dict[str, bool], Infos]:
        if not (names := self.agents):
            raise gymnasium.error.ResetNeeded("no run is under way: call reset()")
        if actions.keys() != set(names):
            raise ValueError(f"expected an action for each of {names}, not for {[*actions]}")
        reward = self._episode.step(*(actions[name] for name in names))
        over = self._episode.world.over
        self.agents = [] if over else names
        observations, infos = self._observed()
        # The time limit is part of the task and of the observation, so it is no truncation.
        ends = dict.fromkeys(names, over), dict.fromkeys(names, False)
        return observations, dict.fromkeys(names, reward), *ends, infos

    def recording(self) -> Recording:
        """The run so far, with every seat's keys."""
        return self._episode.recorder.recording()

    def render(self) -> NDArray[np.uint8] | None:
        """What each seat knows, from the top down."""
        if self.render_mode is None:
            return None
        return np.vstack([*map(plan, self._episode.briefings, self._episode.views)])

    def _observed(self) -> tuple[Observations, Infos]:
        seats = [*enumerate(self.possible_agents)]
        return (
            {name: self._episode.observation(seat) for seat, name in seats},
            {name: self._episode.info(seat) for seat, name in seats},
        )


# The name by which PettingZoo's users know it.
parallel_env = ScavengeParallelEnv
