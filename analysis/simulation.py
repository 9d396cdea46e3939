"""Made-up studies whose truth is known, for checking the verdict and planning a study's size."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.polynomial.hermite_e import hermegauss
from scipy.optimize import brentq
from scipy.special import expit, logit

from analysis.errors import NotEstimable
from analysis.intervals import Sample, Values

# For integrating over a normal distribution, by Gauss-Hermite quadrature.
_NODES, _WEIGHTS = hermegauss(60)


@dataclass(frozen=True)
class Population:
    """Ratings follow a cumulative logit. Every SD is on the logit scale."""

    judge_sd: float = 0.8
    clip_sd: float = 0.5
    # How much a judge's view of one source differs from their view of another.
    judge_by_source_sd: float = 0
    player_sd: float = 0
    thresholds: tuple[float, ...] = (-2.5, -1.2, 0, 1.4)
    # The share of judges who answer at random.
    careless: float = 0

    @classmethod
    def with_points(cls, points: int, **spreads: Any) -> Self:
        """The default thresholds, spread over a scale of this many points."""
        shares = np.interp(
            np.arange(1, points) / points, np.linspace(0, 1, 6), [0, *expit(cls.thresholds), 1]
        )
        return cls(thresholds=tuple(logit(shares).round(3).tolist()), **spreads)

    def mean_rating(self, effect: float | None) -> float:
        """Of attentive judges, for an agent with this effect, or for the humans if None."""
        sds = [self.judge_sd, self.clip_sd, self.judge_by_source_sd]
        spread = np.linalg.norm([*sds, self.player_sd] if effect is None else sds)
        above = expit((effect or 0) + spread * _NODES[:, None] - np.array(self.thresholds))
        return 1 + float(_WEIGHTS @ above.sum(axis=1) / _WEIGHTS.sum())

    def effect_for(self, difference: float) -> float:
        """The effect of an agent whose mean rating is this far above the humans'."""
        wanted = self.mean_rating(None) + difference
        if not self.mean_rating(-30) < wanted < self.mean_rating(30):
            raise NotEstimable(
                f"A difference of {difference:g} would lie beyond the end of the scale."
            )
        return float(brentq(lambda effect: self.mean_rating(effect) - wanted, -30, 30))


@dataclass(frozen=True)
class Size:
    judges: int
    # For each judge.
    trials: int
    # For each source.
    clips: int
    players: int
    # Whether clips come in sets, of which a judge sees one clip. Otherwise any may be seen.
    matched: bool = True


def simulate(
    population: Population, size: Size, effects: Sequence[float | Values], rng: np.random.Generator
) -> list[Sample]:
    """The humans' ratings, then those of an agent for each effect, which may differ by clip."""
    sources = len(effects) + 1
    trials = min(size.trials, size.clips * (1 if size.matched else sources))
    judge, turn = np.divmod(np.arange(size.judges * trials), trials)
    source = (judge * trials + turn) % sources
    if size.matched:
        index = _shuffled_rows(size.judges, size.clips, rng)[judge, turn]
    else:
        orders = _shuffled_rows(size.judges * sources, size.clips, rng)
        index = orders[judge * sources + source, turn // sources]
    clip, player = source * size.clips + index, index % size.players

    by_clip = np.array([np.broadcast_to(each, size.clips) for each in (0, *effects)])
    latent = by_clip[source, index] + rng.logistic(size=len(judge))
    latent += rng.normal(0, population.judge_sd, size.judges)[judge]
    latent += rng.normal(0, population.judge_by_source_sd, (size.judges, sources))[judge, source]
    latent += rng.normal(0, population.clip_sd, sources * size.clips)[clip]
    latent += rng.normal(0, population.player_sd, size.players)[player] * (source == 0)
    rating = 1.0 + np.searchsorted(population.thresholds, latent)
    careless = judge < round(population.careless * size.judges)
    rating[careless] = rng.integers(1, len(population.thresholds) + 2, careless.sum())

    cluster = player if size.matched else np.where(source == 0, player, size.players + clip)
    return [
        Sample(*(column[source == each] for column in (rating, judge, clip, cluster)))
        for each in range(sources)
    ]


def _shuffled_rows(rows: int, columns: int, rng: np.random.Generator) -> np.ndarray:
    return rng.permuted(np.tile(np.arange(columns), (rows, 1)), axis=1)
