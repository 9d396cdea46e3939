"""GAIL's discriminator: logistic regression that tells demonstrated choices from an agent's."""

from collections.abc import Sequence
from math import log1p
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from agents.builtin.guided.options import BEHAVIOURS, FEATURES, ITEM
from agents.training.cloning import FOLDS
from agents.training.examples import Example
from agents.training.gradients import Vector

_INVERSE_PENALTY = 0.1


class Verdict(NamedTuple):
    # For each of the agent's runs, the log odds that each of its choices was a demonstrator's.
    log_odds: list[Vector]
    # 0.5 if it cannot tell them apart.
    auc: float


class Discriminator:
    """It takes only choices inferred from recordings, so how they were inferred tells nothing."""

    def __init__(self, demonstrations: Sequence[Sequence[Example]]) -> None:
        self._rows, self._folds = _table(demonstrations)

    def judge(self, rollouts: Sequence[Sequence[Example]]) -> Verdict:
        """Each run is judged by a fit that has not seen it, which cannot have learned its luck."""
        if sum(map(bool, rollouts)) < FOLDS:
            # An agent that hardly ever does anything is unlike any demonstrations.
            return Verdict([np.zeros(len(run)) for run in rollouts], 1.0)
        rows, folds = _table(rollouts)
        is_demonstrated = np.arange(len(rows) + len(self._rows)) >= len(rows)
        classifier = LogisticRegression(
            C=_INVERSE_PENALTY, class_weight="balanced", solver="newton-cholesky"
        )
        log_odds = cross_val_predict(
            make_pipeline(StandardScaler(), classifier),
            np.vstack([rows, self._rows]),
            is_demonstrated,
            cv=PredefinedSplit(folds + self._folds),
            method="decision_function",
        )
        by_run = np.split(log_odds, np.cumsum([len(run) for run in rollouts]))[:-1]
        return Verdict(by_run, float(roc_auc_score(is_demonstrated, log_odds)))


def _table(runs: Sequence[Sequence[Example]]) -> tuple[NDArray[np.float64], list[int]]:
    """A row for each choice, and its fold, which is that of its whole run."""
    folds = [number % FOLDS for number, run in enumerate(filter(None, runs)) for _ in run]
    return np.array([_row(example) for run in runs for example in run], float), folds


def _row(example: Example) -> list[float]:
    """The state is the mean of the options on offer, and the action is the one chosen.

    Its outcome shows what inference misses, such as a look around on the way to an item.
    """
    row: list[float] = []
    for about, names in FEATURES.items():
        if about != example.about:
            row += [0] * (2 * len(names) + 1)
            continue
        options = np.array([[each.get(name, 0) for name in names] for each in example.options])
        row += [1, *options[example.chosen], *options.mean(axis=0)]
    action = ITEM if example.about == ITEM else BEHAVIOURS[example.chosen]
    outcome = log1p(example.seconds), log1p(example.tiles_seen)
    return row + [value * (action == each) for each in (*BEHAVIOURS, ITEM) for value in outcome]
