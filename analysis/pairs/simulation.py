"""Made-up studies of pairs whose truth is known, for checking intervals and planning a size."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd
from numpy.polynomial.hermite_e import hermegauss
from scipy.optimize import brentq

from analysis.intervals import Codes, Values
from analysis.pairs.choices import LEANS, Choices, Tally
from analysis.pairs.davidson import chances, fit

# For integrating over a normal distribution, by Gauss-Hermite quadrature.
_NODES, _WEIGHTS = hermegauss(60)


@dataclass(frozen=True)
class PairPopulation:
    """Davidson's model, with each clip's and judge's own effect. SDs are in logits."""

    clip_sd: float = 0.5
    # How much a judge's view of one source differs from their view of another.
    judge_by_source_sd: float = 0.3
    # Of the first source's clips, which are the humans'.
    player_sd: float = 0.3
    # The chance of a tie between two clips that a judge finds equal.
    ties: float = 0

    @property
    def tie(self) -> float:
        return float(np.log(2 * self.ties / (1 - self.ties))) if self.ties else -np.inf

    def shares(self, difference: Values, with_human: Values | bool) -> Values:
        """Of wins, ties and losses, over all judges and clips, along a new first axis."""
        variance = 2 * (self.clip_sd**2 + self.judge_by_source_sd**2)
        spread = np.sqrt(variance + self.player_sd**2 * np.asarray(with_human))
        seen = np.asarray(difference)[..., None] + spread[..., None] * _NODES
        return np.asarray(chances(seen, self.tie) @ _WEIGHTS / _WEIGHTS.sum())

    def effect_for(self, lead: float, with_human: bool) -> float:
        """The effect of a source whose win rate against another is this far above a half."""

        def gap(effect: float) -> float:
            win, _, loss = self.shares(np.array(effect), with_human)
            return float(win - loss) / 2 - lead

        return float(brentq(gap, -200, 200))

    def true_strengths(self, effects: Values, pairings: Codes) -> Values:
        """What the fit tends to with ever more judges and clips, shown these pairings evenly.

        They lie closer together than the effects, which hold for one judge and like clips.
        """
        a, b = pairings.T
        win, tie, loss = self.shares(effects[a] - effects[b], (a == 0) | (b == 0))
        wins, ties = np.zeros((2, len(effects), len(effects)))
        wins[a, b], wins[b, a], ties[a, b] = win, loss, tie
        return fit(Tally(wins, ties + ties.T)).strengths


@dataclass(frozen=True)
class Pool:
    """Sets of one clip from each source."""

    population: PairPopulation
    # How human each clip looks, by source and set.
    clips: Values
    # Of each set.
    player: Codes

    @classmethod
    def drawn(
        cls,
        population: PairPopulation,
        effects: Values,
        sets: int,
        players: int,
        rng: np.random.Generator,
    ) -> "Pool":
        player = np.arange(sets) % players
        clips = effects[:, None] + rng.normal(0, population.clip_sd, (len(effects), sets))
        clips[0] += rng.normal(0, population.player_sd, players)[player]
        return cls(population, clips, player)

    def views(self, judges: int, rng: np.random.Generator) -> Values:
        """Each judge's own view of each source."""
        return rng.normal(0, self.population.judge_by_source_sd, (judges, len(self.clips)))

    def answers(self, pairings: Codes, rng: np.random.Generator, matched: bool = True) -> Choices:
        """To pairings by judge, trial and side. A judge gets each set once before any again.

        Unless they are `matched`, a pair's clips come from any two sets.
        """
        judges, trials, _ = pairings.shape
        judge = np.repeat(np.arange(judges), trials)
        sides = rng.permuted(pairings.reshape(-1, 2), axis=1).T
        first = self.sets_for(judges, trials, rng).ravel()
        sets = np.array([first, first if matched else self.sets_for(judges, trials, rng).ravel()])
        seen = self.clips[sides, sets] + self.views(judges, rng)[judge, sides]
        win, tie, _ = chances(seen[0] - seen[1], self.population.tie)
        draw = rng.random(len(judge))
        lean = 0.5 - (draw > win) / 2 - (draw > win + tie) / 2
        cluster = self.player[sets] if matched else sides * len(self.player) + sets
        return Choices(sides[0], sides[1], lean, judge, cluster[0], cluster[1])

    def orderings(self, judges: int, trials: int, rng: np.random.Generator) -> Choices:
        """Every pair of each order. With Gumbel noise, each alone follows Bradley-Terry."""
        sets = self.sets_for(judges, trials, rng).ravel()
        judge = np.repeat(np.arange(judges), trials)
        seen = self.clips.T[sets] + self.views(judges, rng)[judge]
        seen += rng.gumbel(size=seen.shape)
        a, b = all_pairings(len(self.clips)).T
        left, right = np.tile([a, b], len(sets))
        lean = np.sign(seen[:, a] - seen[:, b]).ravel() / 2
        player = np.repeat(self.player[sets], len(a))
        return Choices(left, right, lean, np.repeat(judge, len(a)), player, player)

    def sets_for(self, judges: int, trials: int, rng: np.random.Generator) -> Codes:
        sets = len(self.player)
        return rng.permuted(np.tile(np.arange(sets), (judges, 1)), axis=1)[
            :, np.arange(trials) % sets
        ]


def all_pairings(sources: int) -> Codes:
    return np.array(list(combinations(range(sources), 2)))


def evenly(pairings: Codes, judges: int, trials: int, rng: np.random.Generator) -> Codes:
    """By judge, trial and side: every pairing comes once before any comes again."""
    rounds = -(-judges * trials // len(pairings))
    order = rng.permuted(np.tile(np.arange(len(pairings)), (rounds, 1)), axis=1)
    return pairings.take(order.ravel()[: judges * trials], axis=0).reshape(judges, trials, 2)


def as_table(choices: Choices, names: list[str]) -> pd.DataFrame:
    """With the clusters as the clips."""
    sources = np.array(names, object)
    return pd.DataFrame(
        {
            "judge": choices.judge,
            "left": sources[choices.left],
            "right": sources[choices.right],
            "winner": pd.Series(choices.lean).map({lean: word for word, lean in LEANS.items()}),
            "left_clip": choices.left_cluster,
            "right_clip": choices.right_cluster,
        }
    )
