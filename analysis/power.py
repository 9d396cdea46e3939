"""How many judges and clips a verdict needs, by simulation."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from analysis.errors import NotEstimable
from analysis.intervals import DEFAULT_METHOD, Method
from analysis.ordinal import fit_ordinal
from analysis.simulation import Population, Size, simulate
from analysis.verdict import Conclusion, compare

TARGET = 0.8
JUDGES = (10, 20, 40, 60, 100, 150, 250)
SETS = (6, 10, 20, 30, 50, 80)


@dataclass(frozen=True)
class Plan:
    population: Population
    # The agent's true mean rating, less the humans'.
    difference: float = 0
    margin: float = 0.5
    # The humans, the control and the agents, which share each judge's trials.
    sources: int = 3
    trials: int = 12
    sets_per_player: int = 2
    method: Method = DEFAULT_METHOD

    @property
    def wanted(self) -> Conclusion:
        if abs(self.difference) < self.margin:
            return "equivalent"
        return "less-human" if self.difference < 0 else "more-human"

    def sizes(self) -> Iterator[Size]:
        for sets in SETS:
            for judges in JUDGES:
                yield Size(judges, self.trials, sets, players=-(-sets // self.sets_per_player))


def power(
    plan: Plan, studies: int, seed: int, progress: Callable[[float], object] = lambda share: None
) -> pd.DataFrame:
    """For each size, the share of simulated studies that reach the right verdict, or none."""
    rng, sizes = np.random.default_rng(seed), list(plan.sizes())
    effects = [plan.population.effect_for(plan.difference)] * (plan.sources - 1)
    rows = []
    for done, size in enumerate(sizes, 1):
        outcomes: Counter[str] = Counter()
        for _ in range(studies):
            human, agent, *_ = simulate(plan.population, size, effects, rng)
            outcomes[compare("agent", agent, human, plan.margin, method=plan.method).outcome] += 1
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


def advice(plan: Plan, table: pd.DataFrame) -> str:
    if not (size := smallest(table)):
        return (
            f"Even {JUDGES[-1]} judges and {SETS[-1]} sets end in “{plan.wanted}” less than "
            f"{TARGET:.0%} of the time. Give each judge more trials, or compare fewer agents."
        )
    return (
        f"{size['judges']} judges with {size['trials']} ratings each, and {size['sets']} sets from "
        f"{size['players']} players, end in “{plan.wanted}” {size['power']:.0%} of the time."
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
