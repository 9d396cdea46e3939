"""Plans for studies of pairs, which `analysis.power` simulates."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np

from analysis.contrasts import contrast_rows
from analysis.errors import NotEstimable
from analysis.intervals import DEFAULT_METHOD, Method, Sample, Values
from analysis.pairs.choices import Choices
from analysis.pairs.simulation import PairPopulation, Pool, evenly
from analysis.pairs.strengths import strengths
from analysis.power import right_conclusion
from analysis.simulation import Size
from analysis.verdict import PAIR_MARGIN, Conclusion, compare_pairs

# Win rates of 60% and 40%.
USUAL_LEAD = 0.1
MOST_LEAD = 0.45


@dataclass(frozen=True)
class PairDesign:
    population: PairPopulation
    # The sources that meet, by number. The humans are 0, if there are any.
    pairings: tuple[tuple[int, int], ...]
    trials: int
    sets_per_player: int
    # Whether a trial orders all the sources.
    orders: bool = False

    @property
    def sources(self) -> int:
        return int(np.max(self.pairings)) + 1

    def study(
        self, effects: Values, size: Size, rng: np.random.Generator, by_set: bool = False
    ) -> Choices:
        """A judge sees each set once at most. The clusters are the players, or else the sets."""
        pool = Pool.drawn(self.population, effects, size.clips, size.players, rng)
        if by_set:
            pool = replace(pool, player=np.arange(size.clips))
        trials = min(size.trials, size.clips)
        if self.orders:
            return pool.orderings(size.judges, trials, rng)
        choices = pool.answers(evenly(np.array(self.pairings), size.judges, trials, rng), rng)
        return choices.where(choices.left != choices.right)


@dataclass(frozen=True)
class PairPlan:
    design: PairDesign
    # How far one source's win rate against the other is above a half.
    difference: float

    def __post_init__(self) -> None:
        if abs(self.difference) > MOST_LEAD:
            raise NotEstimable(
                "In pairs, the difference is a win rate less a half, such as 0.1 for 60%. "
                f"Give one from {-MOST_LEAD} to {MOST_LEAD}."
            )

    @property
    def trials(self) -> int:
        return self.design.trials

    @property
    def sets_per_player(self) -> int:
        return self.design.sets_per_player

    @property
    def answers(self) -> str:
        return "orders" if self.design.orders else "pairs"


@dataclass(frozen=True)
class VerdictPlan(PairPlan):
    """For one agent's verdict, which comes from its pairs with humans."""

    margin: float = PAIR_MARGIN
    method: Method = DEFAULT_METHOD
    aim: ClassVar[str] = "Right verdict"

    @property
    def wanted(self) -> Conclusion:
        return right_conclusion(self.difference, self.margin)

    def outcomes(self, size: Size, rng: np.random.Generator) -> Iterator[str]:
        effects = np.zeros(self.design.sources)
        effects[1] = self.design.population.effect_for(self.difference, with_human=True)
        while True:
            choices = self.design.study(effects, size, rng, by_set=True)
            theirs = choices.where(choices.left + choices.right == 1)
            in_set = theirs.left_cluster
            if not len(theirs.lean):
                yield "inconclusive"
                continue
            for_agent = np.where(theirs.left == 1, theirs.lean, -theirs.lean)
            sample = Sample(for_agent, theirs.judge, in_set, in_set % size.players)
            yield compare_pairs("agent", sample, self.margin, self.method).outcome


@dataclass(frozen=True)
class ComparisonPlan(PairPlan):
    """For telling two sources apart by their strengths. The other sources lie between them."""

    compared: tuple[int, int] = (1, 2)
    # If it is not the primary comparison, Holm's correction applies.
    primary: bool = False
    aim: ClassVar[str] = "Told apart"
    wanted: ClassVar[str] = "different"

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.difference:
            raise NotEstimable("To tell two sources apart, give a difference other than 0.")

    def outcomes(self, size: Size, rng: np.random.Generator) -> Iterator[str]:
        names = [str(number) for number in range(self.design.sources)]
        better, worse = (names[at] for at in self.compared)
        gap = self.design.population.effect_for(abs(self.difference), 0 in self.compared)
        effects = np.zeros(len(names))
        effects[list(self.compared)] = gap / 2, -gap / 2
        while True:
            contrasts = strengths(self.design.study(effects, size, rng), names).contrasts
            rows = contrast_rows(contrasts, (better, worse) if self.primary else None)
            [higher] = (row["higher"] for row in rows if {row["a"], row["b"]} == {better, worse})
            yield {better: self.wanted, worse: "wrong"}.get(higher, "inconclusive")
