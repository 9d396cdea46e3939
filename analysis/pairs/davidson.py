"""The Bradley-Terry model with Davidson's ties, by maximum likelihood.

With d the strength of a less that of b, the chances that a wins, that they tie and that b wins are
in the ratio exp(d/2) : exp(tie) : exp(-d/2). So d is the log odds of a among the pairs that were
decided, and without ties this is the plain Bradley-Terry model.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import softmax

from analysis.errors import NotEstimable
from analysis.intervals import Values
from analysis.pairs.choices import Tally


class Moments(NamedTuple):
    """Of one pair's lean (±½, or 0) and of whether it is tied, for each two sources."""

    lean: Values
    tied: Values
    lean_variance: Values
    covariance: Values
    tied_variance: Values


class Fit(NamedTuple):
    # Their mean is 0 in each group of sources that pairs link.
    strengths: Values
    # Minus infinity where there are no ties.
    tie: float
    moments: Moments
    # Of the strengths and then of `tie`, were the pairs independent.
    covariance: Values


def chances(difference: Values, tie: float) -> Values:
    """Of a win, a tie and a loss, along a new first axis."""
    return softmax([difference / 2, np.full_like(difference, tie), -difference / 2], axis=0)


def fit(tally: Tally) -> Fit:
    """By Newton's method. `analysis.pairs.links` says for which tallies the maximum is finite."""
    met = tally.met
    strengths, tie = np.zeros(len(met)), 0.0 if tally.ties.any() else -np.inf
    leans = (tally.wins - tally.wins.T) / 2
    for _ in range(200):
        moments = _moments(strengths, tie)
        covariance = np.linalg.pinv(_information(met, moments), rtol=1e-12, hermitian=True)
        step = covariance @ np.append(
            (leans - met * moments.lean).sum(axis=1), (tally.ties - met * moments.tied).sum() / 2
        )
        if (size := np.abs(step).max()) < 1e-8:
            return Fit(strengths, tie, moments, covariance.astype(np.float64))
        step /= max(size, 1)
        strengths, tie = strengths + step[:-1], tie + step[-1]
    raise NotEstimable("The Bradley-Terry model did not converge on these pairs.")


def _moments(strengths: Values, tie: float) -> Moments:
    win, tied, loss = chances(strengths[:, None] - strengths, tie)
    lean = (win - loss) / 2
    return Moments(lean, tied, (win + loss) / 4 - lean**2, -lean * tied, tied * (1 - tied))


def _information(met: Values, moments: Moments) -> Values:
    weight, mixed = met * moments.lean_variance, (met * moments.covariance).sum(axis=1)
    information = np.diag(np.append(weight.sum(axis=1), (met * moments.tied_variance).sum() / 2))
    information[:-1, :-1] -= weight
    information[:-1, -1] = information[-1, :-1] = mixed
    return information
