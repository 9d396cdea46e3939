"""What a search aims at, and how its winner is checked on runs that the search never saw."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeVar

import numpy as np
import scipy

from agents.agent import AgentError
from agents.episodes import Episode, Progress, check_known, draw_episodes, part_of, quietly
from agents.registry import run_spec
from agents.spec import AgentSpec
from agents.tuning.space import Point, Settings, Space
from scavenge.challenges import CHALLENGES
from scavenge.score import score
from scavenge.setup import Setup

SCORES = ("full", "collection", "completion", "coverage")
HELD_OUT = "the evaluation houses are held out, and nothing is tuned on them"
# About the standard error of a rate near a half, at the usual number of runs.
_NOISE_OF_A_RATE = 0.08
# A wider interval would include almost any target.
_WIDEST_CONFIRMATION = 0.3

Played = TypeVar("Played")


class Comparison(NamedTuple):
    """The agent and the rules as they were, against the winner's settings."""

    agent: AgentSpec
    space: Space
    winner: Settings
    runs: int
    seed: int


class Objective(ABC):
    # What is aimed at, and what the loss is, in words.
    aim: str
    loss_label: str
    setups: Sequence[Setup]
    usual_runs = 40

    @property
    def identity(self) -> dict[str, str]:
        """What else a stored search must share with this one, to be resumed."""
        return {}

    @abstractmethod
    def read(self, agent: AgentSpec, episodes: Sequence[Episode]) -> Point:
        """Plays, and sums the runs up."""

    @abstractmethod
    def loss(self, reading: Point) -> float:
        """Lower is better."""

    def residuals(self, reading: Point) -> Point | None:
        """For an aim that is to be met, and not exceeded: the signed gaps, in units of noise."""
        return None

    @abstractmethod
    def confirm(self, comparison: Comparison, progress: Progress) -> dict[str, Any]:
        """`measure`, `runs`, `before` and `after` with intervals, `confirmed` and `statement`."""


def is_held_out(setup: Setup) -> bool:
    return setup.level in CHALLENGES["evaluation"].levels


def check_not_held_out(setups: Sequence[Setup]) -> None:
    if any(map(is_held_out, setups)):
        raise AgentError(HELD_OUT)


def play_fresh(
    play: Callable[[AgentSpec, Sequence[Episode], Progress], Played],
    setups: Sequence[Setup],
    comparison: Comparison,
    progress: Progress,
) -> tuple[Played, Played]:
    """As things were, and with the winner's settings, on the same new seeds."""
    agent, space, winner, runs, seed = comparison
    episodes = draw_episodes(setups, runs, f"confirm/{seed}")
    changed = space.agent_with(winner), space.episodes_with(winner, episodes)
    before = play(agent, episodes, part_of(progress, 0, 0.5))
    return before, play(*changed, part_of(progress, 0.5, 1))


def on_fresh_seeds(claim: str, change: dict[str, float], confirmed: bool) -> str:
    return (
        f"{claim} {'held' if confirmed else 'was not confirmed'} on fresh seeds: "
        + "{value:+z.3f} (95% interval {low:+z.3f} to {high:+z.3f}).".format_map(change)
    )


class _OfScores(Objective):
    def __init__(self, setups: Sequence[Setup], name: str) -> None:
        check_known("score", name, SCORES)
        check_not_held_out(setups)
        self.setups, self._name = setups, name

    def read(self, agent: AgentSpec, episodes: Sequence[Episode]) -> Point:
        return np.array([self._scores(agent, episodes).mean()])

    def _scores(
        self, agent: AgentSpec, episodes: Sequence[Episode], progress: Progress = quietly
    ) -> Point:
        scores = []
        for _, setup, seed in episodes:
            scores.append(getattr(score(run_spec(agent, setup, seed).world), self._name))
            progress(len(scores) / len(episodes))
        return np.array(scores, float)


class HighScore(_OfScores):
    def __init__(self, setups: Sequence[Setup], name: str = "full") -> None:
        super().__init__(setups, name)
        self.aim = f"the highest mean {name} score"
        self.loss_label = f"1 minus the mean {name} score"

    def loss(self, reading: Point) -> float:
        return 1 - float(reading[0])

    def confirm(self, comparison: Comparison, progress: Progress) -> dict[str, Any]:
        before, after = play_fresh(self._scores, self.setups, comparison, progress)
        gain = _mean(after - before)
        confirmed = gain["low"] > 0
        return {
            "measure": f"Mean {self._name} score",
            "runs": len(after),
            "before": _mean(before),
            "after": _mean(after),
            "confirmed": confirmed,
            "statement": on_fresh_seeds("The gain", gain, confirmed),
        }


class CompletionRate(_OfScores):
    def __init__(self, setups: Sequence[Setup], rate: float) -> None:
        if not 0 <= rate <= 1:
            raise AgentError(f"the rate must be from 0 to 1, not {rate:g}")
        super().__init__(setups, "completion")
        self._rate = rate
        # A squad completes a run by keeping its shelter standing.
        is_a_fight = setups[0].goal == "defend"
        self._rate_of, self._done = ("win", "won") if is_a_fight else ("completion", "completed")
        self.aim = f"a {self._rate_of} rate of {rate * 100:g}%"
        self.loss_label = "Gap to the target rate"

    def loss(self, reading: Point) -> float:
        return round(abs(float(reading[0]) - self._rate), 9)

    def residuals(self, reading: Point) -> Point:
        return (reading - self._rate) / _NOISE_OF_A_RATE

    def confirm(self, comparison: Comparison, progress: Progress) -> dict[str, Any]:
        before, after = map(_rate, play_fresh(self._scores, self.setups, comparison, progress))
        includes = after["low"] <= self._rate <= after["high"]
        is_vague = includes and after["high"] - after["low"] > _WIDEST_CONFIRMATION
        return {
            "measure": f"{self._rate_of.capitalize()} rate",
            "runs": comparison.runs,
            "before": before,
            "after": after,
            "confirmed": includes and not is_vague,
            "statement": (
                "On fresh seeds {value:.0%} of runs were {done}. The 95% interval, "
                "{low:.1%} to {high:.1%}, ".format(**after, done=self._done)
                + f"{'includes' if includes else 'misses'} the target"
                + (", but is too wide to confirm it: play more fresh runs." if is_vague else ".")
            ),
        }


def _mean(values: Point) -> dict[str, float]:
    mean = float(values.mean())
    half_width = float(scipy.special.stdtrit(len(values) - 1, 0.975) * scipy.stats.sem(values))
    return {"value": mean, "low": mean - half_width, "high": mean + half_width}


def _rate(completed: Point) -> dict[str, float]:
    test = scipy.stats.binomtest(int(completed.sum()), len(completed))
    low, high = map(float, test.proportion_ci(method="wilson"))
    return {"value": float(completed.mean()), "low": low, "high": high}
