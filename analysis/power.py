"""How many judges and clips a study needs, by simulation."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import ClassVar, Protocol

import numpy as np
import pandas as pd

from analysis.contrasts import LEVEL
from analysis.errors import NotEstimable
from analysis.intervals import DEFAULT_METHOD, Method, estimate
from analysis.ordinal import fit_ordinal
from analysis.simulation import Population, Size, simulate
from analysis.verdict import Conclusion, compare

TARGET = 0.8
JUDGES = (10, 20, 40, 60, 100, 150, 250)
SETS = (6, 10, 20, 30, 50, 80)


class AnyPlan(Protocol):
    @property
    def trials(self) -> int: ...
    @property
    def sets_per_player(self) -> int: ...
    @property
    def answers(self) -> str:
        """What a judge gives, in the plural."""

    @property
    def wanted(self) -> str:
        """The right outcome."""

    def outcomes(self, size: Size, rng: np.random.Generator) -> Iterator[str]:
        """Of one simulated study after another."""


def right_conclusion(difference: float, margin: float) -> Conclusion:
    if abs(difference) < margin:
        return "equivalent"
    return "less-human" if difference < 0 else "more-human"


@dataclass(frozen=True)
class Plan:
    """For a verdict from ratings."""

    population: Population
    # The agent's true mean rating, less the humans'.
    difference: float = 0
    margin: float = 0.5
    # The humans, the control and the agents, which share each judge's trials.
    sources: int = 3
    trials: int = 12
    sets_per_player: int = 2
    method: Method = DEFAULT_METHOD
    answers: ClassVar[str] = "ratings"
    aim: ClassVar[str] = "Right verdict"

    @property
    def wanted(self) -> Conclusion:
        return right_conclusion(self.difference, self.margin)

    def outcomes(self, size: Size, rng: np.random.Generator) -> Iterator[str]:
        effects = [self.population.effect_for(self.difference)] * (self.sources - 1)
        while True:
            human, agent, *_ = simulate(self.population, size, effects, rng)
            yield compare("agent", agent, human, self.margin, method=self.method).outcome


@dataclass(frozen=True)
class ContrastPlan:
    """For telling two agents apart by their mean ratings."""

    population: Population
    difference: float
    sources: int
    trials: int
    sets_per_player: int
    method: Method = DEFAULT_METHOD
    # How many share Holm's correction. This one is taken to be the first, and so the strictest.
    contrasts: int = 1
    answers: ClassVar[str] = "ratings"
    aim: ClassVar[str] = "Told apart"
    wanted: ClassVar[str] = "different"

    def outcomes(self, size: Size, rng: np.random.Generator) -> Iterator[str]:
        if not self.difference:
            raise NotEstimable("To tell two agents apart, give a difference other than 0.")
        alike, lower = map(self.population.effect_for, (0, -abs(self.difference)))
        effects = [alike] * (self.sources - 2) + [lower]
        while True:
            *_, better, worse = simulate(self.population, size, effects, rng)
            found = estimate(better, worse, self.method, peers=True)
            if found and found.p_value() < LEVEL / self.contrasts:
                yield self.wanted if found.value > 0 else "wrong"
            else:
                yield "inconclusive"


def power(
    plan: AnyPlan, studies: int, seed: int, progress: Callable[[float], object] = lambda share: None
) -> pd.DataFrame:
    """For each size, the share of simulated studies that reach the right outcome, or none."""
    rng, rows = np.random.default_rng(seed), []
    sizes = [
        Size(judges, plan.trials, sets, players=-(-sets // plan.sets_per_player))
        for sets in SETS
        for judges in JUDGES
    ]
    for done, size in enumerate(sizes, 1):
        outcomes = Counter(islice(plan.outcomes(size, rng), studies))
        rows.append(
            {"judges": size.judges, "sets": size.clips, "players": size.players}
            | {"trials": min(size.trials, size.clips), "power": outcomes[plan.wanted] / studies}
            | {"inconclusive": outcomes["inconclusive"] / studies}
        )
        progress(done / len(sizes))
    return pd.DataFrame(rows)


def smallest(table: pd.DataFrame) -> dict[Hashable, float] | None:
    """The size that reaches the target with the fewest participants."""
    enough = table[table["power"] >= TARGET].to_dict("records")
    return min(enough, key=lambda row: row["judges"] + row["players"], default=None)


def advice(plan: AnyPlan, table: pd.DataFrame, has_humans: bool = True) -> str:
    if not (size := smallest(table)):
        return (
            f"Even {JUDGES[-1]} judges and {SETS[-1]} sets end in “{plan.wanted}” less than "
            f"{TARGET:.0%} of the time. Give each judge more trials, or compare fewer agents."
        )
    players = f" from {size['players']} players" * has_humans
    return (
        f"{size['judges']} judges with {size['trials']} {plan.answers} each, and {size['sets']} "
        f"sets{players}, end in “{plan.wanted}” {size['power']:.0%} of the time."
    )


def population_of(ratings: pd.DataFrame, human: str, assumed: Population) -> Population:
    """The judges' and clips' SDs and the thresholds, from a pilot. The rest stays as assumed."""
    if ratings["judge"].nunique() < 5 or len(ratings) < 30:
        raise NotEstimable("A pilot needs at least 5 judges and 30 ratings to plan from.")
    model = fit_ordinal(ratings, human)
    return replace(
        assumed,
        judge_sd=model.sd["judge"],
        clip_sd=model.sd["clip"],
        thresholds=tuple(model.thresholds),
    )
