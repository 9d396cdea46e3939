"""Made-up live tests whose truth is known."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from analysis.live.drawing import Room, draw
from analysis.live.intervals import NOBODY, Partners
from analysis.simulation import Population


@dataclass(frozen=True)
class Setting:
    """In the `population`, a clip stands for a match and a player for a human partner."""

    population: Population = field(default_factory=Population)
    room: Room = field(default_factory=Room)
    # The chance that a person spoils their match, by leaving it or by lag.
    spoiling: float = 0.05
    # The share of a match's variance that comes with its draw's level and seed.
    shared: float = 0.5
    # The correlation between being lenient and seeming human.
    kinship: float = 0


class Simulated(NamedTuple):
    # The humans' ratings, and then each agent's.
    samples: list[Partners]
    # Rounds that were played, those of them with nobody to draw, and those that were spoilt.
    played: int
    alone: int
    lost: int


def simulate(
    setting: Setting, people: int, effects: Sequence[float], rng: np.random.Generator
) -> Simulated:
    population = setting.population
    pairs, alone = draw(setting.room, people, rng)
    draws, sources = len(pairs), len(effects) + 1
    # A row for each draw, and a column for each of its two people.
    judge, other, of_draw = pairs, pairs[:, ::-1], np.arange(draws).repeat(2).reshape(-1, 2)
    together = (rng.random(draws) < 0.5)[:, None]
    # Each match gets an agent that has played least, so they take turns in shuffled order.
    turns = rng.permuted(np.tile(np.arange(1, sources), (2 * draws, 1)), axis=1).ravel()
    source = np.zeros((draws, 2), np.intp)
    source[~together[:, 0]] = turns[: 2 * np.sum(~together)].reshape(-1, 2)

    lenient, unrelated = rng.normal(size=(2, people))
    seeming = setting.kinship * lenient + np.sqrt(1 - setting.kinship**2) * unrelated
    own = rng.normal(size=(draws, 2))
    match = np.sqrt(setting.shared) * rng.normal(size=(draws, 1))
    match = match + np.sqrt(1 - setting.shared) * np.where(together, own[:, :1], own)
    latent = np.array([0, *effects])[source] + rng.logistic(size=(draws, 2))
    latent += population.judge_sd * lenient[judge] + population.clip_sd * match
    latent += rng.normal(0, population.judge_by_source_sd, (people, sources))[judge, source]
    latent += population.player_sd * seeming[other] * together
    rating = 1.0 + np.searchsorted(population.thresholds, latent)
    careless = (rng.random(people) < population.careless)[judge]
    rating[careless] = rng.integers(1, len(population.thresholds) + 2, careless.sum())

    spoils = rng.random((draws, 2)) < setting.spoiling
    lost = spoils | (together & spoils[:, ::-1])
    columns = rating, judge, np.where(together, other, NOBODY), of_draw
    samples = [
        Partners._make(column[~lost & (source == each)] for column in columns)
        for each in range(sources)
    ]
    return Simulated(samples, 2 * draws + alone, alone, int(lost.sum()))
