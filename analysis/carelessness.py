"""How many judges answer at random?

A plain machine is still told from the humans when half of the judges guess, while a subtler
difference shrinks into the margin. So the control's ratings are also read judge by judge.

The model is a mixture. A careless judge picks any point of the scale. An attentive one follows a
cumulative logit with their own leniency and their own view of each source, both normal.
"""

import numpy as np
from numpy.polynomial.hermite_e import hermegauss
from scipy.optimize import minimize
from scipy.special import expit, logit

from analysis.intervals import Sample, Values

# The 10% point of the likelihood ratio for a share that cannot be negative.
EVIDENCE = 1.64
# On a finer scale, nobody who guesses uses the points evenly.
MOST_POINTS = 11

_NODES, _WEIGHTS = hermegauss(9)
_WEIGHTS /= _WEIGHTS.sum()


def careless_share(control: Sample, human: Sample) -> float:
    """The most likely share, or 0 if there is no evidence of any."""
    # Whoever answers at random uses every point, so unused ones say nothing.
    used = np.union1d(control.value, human.value)
    if not 2 <= (points := len(used)) <= MOST_POINTS:
        return 0
    counts = np.zeros((max(control.judge.max(), human.judge.max()) + 1, 2, points))
    for source, sample in enumerate((human, control)):
        np.add.at(counts[:, source], (sample.judge, used.searchsorted(sample.value)), 1)
    patterns, judges = np.unique(counts, axis=0, return_counts=True)

    def deviance(parameters: Values) -> float:
        share, attentive = parameters[0], _against_chance(patterns, parameters[1:])
        mixed = np.logaddexp(np.log(share), np.log1p(-share) + attentive)
        return float(-2 * judges @ mixed)

    cuts = logit((counts[:, 0].sum(axis=0) + 1).cumsum()[:-1] / (len(human.value) + points))
    start = [-1.5, 0.8, 0.3, cuts[0], *np.diff(cuts)]
    bounds = [(-15, 15), (0, 4), (0, 4), (-15, 15), *[(0.01, 15)] * (points - 2)]
    nobody, some = (
        minimize(deviance, [share, *start], bounds=[shares, *bounds], tol=1e-6)
        for share, shares in ((1e-9, (1e-9, 1e-9)), (0.3, (1e-4, 0.99)))
    )
    return float(some.x[0]) if nobody.fun - some.fun > EVIDENCE else 0


def _against_chance(patterns: Values, parameters: Values) -> Values:
    """The log of how much likelier each pattern of answers is from an attentive judge."""
    effect, leniency_sd, view_sd, *steps = parameters
    latent = np.array([0, effect])[:, None, None] + leniency_sd * _NODES[:, None] + view_sd * _NODES
    below = expit(np.cumsum(steps) - latent[..., None])
    chances = np.diff(below, prepend=0, append=1).clip(1e-12) * patterns.shape[-1]
    logs = np.einsum("psk,suvk->psuv", patterns, np.log(chances), optimize=True)
    peak = logs.max(axis=(2, 3), keepdims=True)
    likelihood = (np.exp(logs - peak) @ _WEIGHTS).prod(axis=1) @ _WEIGHTS
    return np.asarray(np.log(likelihood.clip(1e-300)) + peak.sum(axis=(1, 2, 3)))
