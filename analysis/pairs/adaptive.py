"""Which pairs of sources to show a judge, so as to learn most about the ranking.

Two sources are put in the wrong order when their difference is small beside its standard error. So
each pick is the pairing that most lowers the variances of the differences, each weighted by how
likely it is to be near 0 (a greedy, weighted A-optimal design). Pairs that are under way count as
information that is coming, so judges who start together get different ones.
"""

import numpy as np
from scipy.special import expit

from analysis.intervals import Codes, Values

# Every pairing gets at least this part of what even assignment would give it.
FLOOR = 0.25
# Of the strengths, for the choice of pairs alone. It keeps early sweeps finite.
PRIOR_SD = 1.5
# A variance counts this many times over in saying which differences are still open. A rule that
# leaves two sources alone as soon as they look apart exaggerates the differences.
DOUBT = 3


def picks(
    wins: Values, shown: Values, pairings: Codes, count: int, rng: np.random.Generator
) -> Codes:
    """`count` places in `pairings`, for one judge, in random order.

    `wins` counts how often the row's source beat the column's, with half for a tie. `shown` is
    symmetric, and also counts the pairs that are under way.
    """
    strengths = _strengths(wins)
    difference = strengths[:, None] - strengths
    information = expit(difference) * expit(-difference)
    answered = _covariance((wins + wins.T) * information)
    variance = DOUBT * _of_differences(answered)
    np.fill_diagonal(variance, np.inf)
    apart = difference**2 * _share_beyond_chance(difference, answered)
    stakes = _laplacian(np.exp(-apart / variance / 2) / variance)

    a, b = pairings.T
    covariance, worth, times = _covariance(shown * information), information[a, b], shown[a, b]
    floor = FLOOR * (times.sum() + count) / len(pairings)
    # Equal gains are decided by lot.
    jitter = rng.uniform(1, 1.001, len(pairings))
    picked: list[int] = []
    fresh = np.zeros(len(pairings), bool)
    for _ in range(count):
        # A judge gets no pairing twice while there is another: their own view of it would repeat.
        fresh |= not fresh.any()
        spread = 1 / worth + _of_differences(covariance)[a, b]
        gain = _of_differences(covariance @ stakes @ covariance)[a, b] / spread * jitter
        short = fresh & (times < floor)
        among = short & (times == times[short].min()) if short.any() else fresh
        at = int(np.where(among, gain, -np.inf).argmax())
        move = covariance[a[at]] - covariance[b[at]]
        covariance -= np.outer(move, move) / spread[at]
        times[at] += 1
        fresh[at] = False
        picked.append(at)
    return rng.permutation(np.array(picked, np.intp))


def _share_beyond_chance(difference: Values, covariance: Values) -> float:
    """Of the strengths' variance. Among equals it is near 0, so pairs are given evenly."""
    seen, by_chance = (difference**2).sum(), _of_differences(covariance).sum()
    return float(1 - by_chance / seen) if seen > by_chance else 0


def _strengths(wins: Values) -> Values:
    """Bradley-Terry's, at the posterior's mode."""
    strengths, met = np.zeros(len(wins)), wins + wins.T
    for _ in range(50):
        chance = expit(strengths[:, None] - strengths)
        slope = (wins - met * chance).sum(axis=1) - strengths / PRIOR_SD**2
        step = _covariance(met * chance * chance.T) @ slope
        strengths += step / max(np.abs(step).max() / 2, 1)
        if np.abs(step).max() < 0.05:
            break
    return strengths


def _covariance(information: Values) -> Values:
    prior = np.eye(len(information)) / PRIOR_SD**2
    return np.asarray(np.linalg.inv(_laplacian(information) + prior), np.float64)


def _of_differences(covariance: Values) -> Values:
    return covariance.diagonal()[:, None] + covariance.diagonal() - 2 * covariance


def _laplacian(weights: Values) -> Values:
    return np.asarray(np.diag(weights.sum(axis=1)) - weights)
