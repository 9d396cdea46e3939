"""Likeness to a sample of runs, as the aim of a search."""

import hashlib
from collections.abc import Sequence
from functools import cached_property
from random import Random
from typing import Any

import numpy as np

from agents.episodes import Episode, Progress, part_of
from agents.likeness.features import LABELS, features
from agents.likeness.judging import judge_agent
from agents.likeness.samples import Played, play_episodes
from agents.spec import AgentSpec
from agents.tuning.objectives import HELD_OUT, Comparison, Objective, is_held_out
from agents.tuning.space import Point
from analysis.automatic_judge import PROXY, require_enough
from analysis.errors import NotEstimable

# A measure that never varies in the target would otherwise outweigh all the others.
_LEAST_SPREAD, _LEAST_RELATIVE_SPREAD = 0.01, 0.02


class Likeness(Objective):
    """Half of the players guide the search. The automatic judge checks the winner on the rest.

    The loss is Mahalanobis's distance between the mean measures. An AUC would not do: it is 1
    nearly everywhere, and so shows no way down.
    """

    loss_label = "Distance from the target"
    usual_runs = 20

    def __init__(self, target: Sequence[Played], name: str) -> None:
        usable = [run for run in target if not is_held_out(run.recording.setup)]
        self.left_out = len(target) - len(usable)
        try:
            require_enough([run.player for run in usable], name, times=2)
            self._guides, self._checks = _halves(usable)
            for half in self._guides, self._checks:
                require_enough([run.player for run in half], f"one half of {name}")
        except NotEstimable as error:
            why = f" {self.left_out} more do not count: {HELD_OUT}." if self.left_out else ""
            raise NotEstimable(f"{error}{why}") from None
        self._name, self.aim = name, f"likeness to {name}"
        setups = (run.recording.setup for run in self._guides)
        self.setups = sorted(setups, key=lambda setup: (setup.goal, setup.level.hash))

    @property
    def checking_players(self) -> set[str]:
        return {run.player for run in self._checks}

    @property
    def fingerprint(self) -> str:
        return hashlib.sha256(b"\xff".join(run.recording.keys for run in self._guides)).hexdigest()

    def read(self, agent: AgentSpec, episodes: Sequence[Episode]) -> Point:
        middle, whitening = self._target
        mean = _measures(play_episodes(agent, episodes)).mean(axis=0)
        return np.asarray(whitening @ (mean - middle))

    def loss(self, reading: Point) -> float:
        return float(np.linalg.norm(reading))

    def residuals(self, reading: Point) -> Point:
        return reading

    def confirm(self, comparison: Comparison, progress: Progress) -> dict[str, Any]:
        tuned, sample = comparison.space.agent_with(comparison.winner), (self._checks, self._name)
        before = judge_agent(*sample, comparison.agent, comparison.seed, part_of(progress, 0, 0.5))
        after = judge_agent(*sample, tuned, comparison.seed, part_of(progress, 0.5, 1))
        confirmed = after["high"] < before["low"]
        return {
            "measure": "The automatic judge's AUC",
            "runs": len(self._checks),
            "before": {"value": before["auc"], "low": before["low"], "high": before["high"]},
            "after": {"value": after["auc"], "low": after["low"], "high": after["high"]},
            "confirmed": confirmed,
            "statement": (
                f"Against players that the search never saw, the AUC went from {before['auc']:.2f} "
                f"to {after['auc']:.2f}: {'a clear' if confirmed else 'no clear'} gain."
            ),
            "proxy": PROXY,
            "gives_away": [row["label"] for row in after["measures"] if row["gives_away"]],
        }

    @cached_property
    def _target(self) -> tuple[Point, Point]:
        """The mean, and the matrix that turns a difference from it into independent parts."""
        rows = _measures(self._guides)
        middle = rows.mean(axis=0)
        spread = np.hypot(rows.std(axis=0, ddof=1), _LEAST_SPREAD + _LEAST_RELATIVE_SPREAD * middle)
        scaled = (rows - middle) / spread
        # Few runs give poor correlations, so these are shrunk towards 0.
        trust = len(rows) / (len(rows) + len(LABELS))
        correlations = trust * scaled.T @ scaled / len(rows)
        np.fill_diagonal(correlations, 1)
        return middle, np.linalg.inv(np.linalg.cholesky(correlations)) / spread


def _measures(runs: Sequence[Played]) -> Point:
    """Square roots, as counts and times are skewed."""
    rows = (features(run.recording) for run in runs)
    return np.asarray(np.sqrt([[row[name] for name in LABELS] for row in rows]))


def _halves(runs: Sequence[Played]) -> tuple[list[Played], list[Played]]:
    """Whole players, shared out by their number of runs so that the halves are about even."""
    by_player: dict[str, list[Played]] = {}
    for run in runs:
        by_player.setdefault(run.player, []).append(run)
    players = Random(0).sample(list(by_player.values()), len(by_player))
    halves: tuple[list[Played], list[Played]] = [], []
    for at, own in enumerate(sorted(players, key=len)):
        halves[at % 4 in (1, 2)].extend(own)
    return halves
