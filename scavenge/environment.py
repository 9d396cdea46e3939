"""The game as a Gymnasium environment. See docs/own-agent.md."""

from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from scavenge.episode import Episode, Observation, challenge_named, draw_setup, observation_space
from scavenge.goals import GOALS
from scavenge.keys import ALL_KEYS
from scavenge.plan import plan
from scavenge.recording import Recording
from scavenge.rules import TICKS_PER_SECOND
from scavenge.setup import Setup


class ScavengeEnv(gymnasium.Env[Observation, np.int64]):
    """One step is one tick. A run's rewards add up to its full score."""

    metadata = {"render_modes": ["rgb_array"], "render_fps": TICKS_PER_SECOND}

    def __init__(
        self, challenge: str = "houses", render_mode: str | None = None, *, arrays: bool = True
    ) -> None:
        """Without `arrays` a step is much quicker, and only `info` says what the player sees."""
        self._challenge = challenge_named(challenge)
        _require_one_seat(self._challenge.goal)
        self.render_mode = render_mode
        self.action_space = spaces.Discrete(ALL_KEYS + 1)
        self._arrays = arrays
        self.observation_space: spaces.Space[Any] = observation_space(1, arrays=arrays)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """Draws a level of the challenge and an item layout, unless `options` has a `setup`."""
        super().reset(seed=seed)
        if unknown := set(options or ()) - {"setup"}:
            raise ValueError(f"the only option is 'setup', not {unknown.pop()!r}")
        drawn = draw_setup(self._challenge, self.np_random)
        setup: Setup = (options or {}).get("setup") or drawn
        _require_one_seat(setup.goal)
        self._episode = Episode(setup, arrays=self._arrays)
        return self._episode.observation(0), self._episode.info(0)

    def step(self, action: np.int64) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        episode = self._episode
        reward = episode.step(action)
        # The time limit is part of the task and of the observation, so it is no truncation.
        return episode.observation(0), reward, episode.world.over, False, episode.info(0)

    def recording(self) -> Recording:
        """The run so far."""
        return self._episode.recorder.recording()

    def render(self) -> NDArray[np.uint8] | None:
        if self.render_mode is None:
            return None
        return plan(self._episode.briefings[0], self._episode.views[0])


def _require_one_seat(goal: str) -> None:
    if (seats := GOALS[goal].seats) > 1:
        raise ValueError(
            f"{goal} has {seats} seats, and a Gymnasium environment has one: "
            "use scavenge.parallel_environment.parallel_env, the PettingZoo environment"
        )
