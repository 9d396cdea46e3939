"""Behaviour cloning: a conditional logit for each decision, and how well it predicts."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import product
from random import Random
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize

from agents.builtin.guided.model import Weights, probabilities
from agents.builtin.guided.options import FEATURES, ITEM
from agents.training.examples import Example

FOLDS = 3
# The variance of a normal prior on each weight, which keeps it finite when a choice never varies.
PRIOR_VARIANCE = 25.0


class Demonstration(NamedTuple):
    """One run's decisions."""

    player: str
    level: str
    examples: Sequence[Example]


def fit(
    runs: Sequence[Demonstration], about: str, prior_variance: float = PRIOR_VARIANCE
) -> Weights:
    """The likeliest weights, given the choices and the prior."""
    names, examples = FEATURES[about], _of(runs, about)
    if not examples:
        return dict.fromkeys(names, 0.0)
    options = [option for each in examples for option in each.options]
    rows = np.array([[option.get(name, 0) for name in names] for option in options], float)
    sizes = np.array([len(each.options) for each in examples])
    starts = sizes.cumsum() - sizes
    chosen = rows[starts + [each.chosen for each in examples]].sum(axis=0)

    def loss(weights: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        scores = rows @ weights
        totals = np.logaddexp.reduceat(scores, starts)
        expected = np.exp(scores - totals.repeat(sizes)) @ rows
        pull = weights / prior_variance
        return totals.sum() - chosen @ weights + pull @ weights / 2, expected - chosen + pull

    found = minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B")
    return dict(zip(names, found.x.tolist(), strict=True))


def held_out_accuracy(
    runs: Sequence[Demonstration], about: str, seed: int
) -> dict[str, Any] | None:
    """The share of choices that are predicted by a model that saw neither player nor level."""
    hits: list[tuple[float, float, float]] = []
    for train_set, test_set in splits(runs, seed):
        known = Counter(each.chosen for each in _of(train_set, about))
        if not known:
            continue
        weights, commonest = fit(train_set, about), known.most_common(1)[0][0]
        for each in _of(test_set, about):
            simple = _nearest(each) if about == ITEM else commonest
            predicted = probabilities(weights, each.options, temperature=0)[each.chosen]
            hits.append((predicted, each.by_rule, simple == each.chosen))
    if not hits:
        return None
    model, rule, simplest = map(fmean, zip(*hits, strict=True))
    return {"decisions": len(hits), "model": model, "reference": rule, "simple": simplest}


def splits(
    runs: Sequence[Demonstration], seed: int
) -> Iterator[tuple[list[Demonstration], list[Demonstration]]]:
    """Runs to learn from and to test on. Each run is tested once. A lone level is not held out."""
    players = _folds({each.player for each in runs}, seed)
    levels = _folds({each.level for each in runs}, seed)
    for player, level in product(range(FOLDS), repeat=2):
        test_set = [
            each for each in runs if players[each.player] == player and levels[each.level] == level
        ]
        train_set = [
            each
            for each in runs
            if players[each.player] != player and (levels[each.level] != level or len(levels) == 1)
        ]
        if test_set:
            yield train_set, test_set


def _folds(names: set[str], seed: int) -> dict[str, int]:
    shuffled = Random(seed).sample(sorted(names), len(names))
    return {name: place % FOLDS for place, name in enumerate(shuffled)}


def _of(runs: Sequence[Demonstration], about: str) -> list[Example]:
    return [each for run in runs for each in run.examples if each.about == about]


def _nearest(example: Example) -> int:
    """Of the items that fit."""
    order = [(each["too heavy"], each["log walk"]) for each in example.options]
    return order.index(min(order))
