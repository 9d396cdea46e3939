"""The calibration of `compare`'s tests, in simulated data: `python -m benchmarks.comparison`."""

from collections.abc import Callable
from time import process_time

import numpy as np

from analysis import paired
from analysis.heatmaps import Grid
from analysis.predictability import pseudovalues
from tests.support.walkers import agreement, known_moves

REPEATS, MAP_REPEATS, LEVELS = 2000, 500, 3
RNG = np.random.default_rng(0)
# How a run's luck, which is standard normal, becomes an outcome.
SHAPES: dict[str, Callable[[Grid], Grid]] = {
    "normal": lambda luck: luck,
    "skewed count": lambda luck: np.floor(np.exp(luck)),
    "share, mostly full": lambda luck: np.clip(1.2 + 0.4 * luck, 0, 1),
    "yes or no": lambda luck: (luck > -0.5).astype(float),
}
HABITS = np.array([0.3, 0.6, 0.9])


def outcomes(shape: str, pairs: int) -> tuple[float, float, float]:
    """False alarms, and how often the intervals hold a mean and a difference that is not 0."""
    outcome, is_rate = SHAPES[shape], shape == "yes or no"
    mean_of = paired.rate_of if is_rate else paired.mean_of
    difference = paired.rate_difference if is_rate else paired.mean_difference
    many = RNG.normal(size=2_000_000)
    mean, shifted = outcome(many).mean(), outcome(many - 0.5).mean()
    found = []
    for _ in range(REPEATS):
        # Half of the variance is the seed's, which both runs of a pair share.
        one, other = (RNG.normal(size=(2, pairs)) + RNG.normal(size=pairs)) / np.sqrt(2)
        p = difference(outcome(one), outcome(other)).p
        own, apart = mean_of(outcome(one)), difference(outcome(one - 0.5), outcome(other))
        holds = own.low <= mean <= own.high, apart.low <= shifted - mean <= apart.high
        found.append((p is not None and p < 0.05, *holds))
    return tuple(np.mean(found, axis=0))


def predictability(runs: int) -> tuple[float, float, float]:
    """The same three, and on levels that differ, by runs that differ too."""

    def sample(scale: float) -> Grid:
        habits = scale * (HABITS[:, None] + RNG.uniform(-0.1, 0.1, (LEVELS, runs)))
        return pseudovalues([[known_moves(RNG, habit) for habit in level] for level in habits])

    truth, lower = agreement(HABITS).mean(), agreement(0.8 * HABITS).mean()
    found = []
    for _ in range(REPEATS):
        one, other, third = sample(1), sample(1), sample(0.8)
        p = paired.mean_difference(one, other).p
        own, apart = paired.mean_of(one), paired.mean_difference(third, other)
        holds = own.low <= truth <= own.high, apart.low <= lower - truth <= apart.high
        found.append((p is not None and p < 0.05, *holds))
    return tuple(np.mean(found, axis=0))


def heatmaps(runs: int) -> float:
    """False alarms, between runs that spend their time on a few of 100 tiles."""
    shares = RNG.dirichlet(np.full(100, 0.1), (MAP_REPEATS, 2, LEVELS, runs))
    return float(np.mean([(paired.maps_differ(a - b, RNG) or 1) < 0.05 for a, b in shares]))


def main() -> None:
    print("runs a level, outcome: false alarms at 5%; 95% intervals of a mean, of a difference")
    for runs in 3, 10, 30:
        rows = {shape: outcomes(shape, LEVELS * runs) for shape in SHAPES}
        for name, row in (rows | {"predictability": predictability(runs)}).items():
            print("{:>3} {:<20} {:6.1%} {:6.1%} {:6.1%}".format(runs, name, *row))
        print(f"{runs:>3} {'heatmaps':<20} {heatmaps(runs):6.1%}", flush=True)
    print(f"{process_time():.0f} s of CPU")


if __name__ == "__main__":
    main()
