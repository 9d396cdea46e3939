"""How many people and rounds a live test needs, by simulation."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from itertools import product

import numpy as np
import pandas as pd

from analysis.live.simulation import Setting, simulate
from analysis.live.verdict import compare
from analysis.power import TARGET, right_conclusion
from analysis.verdict import Conclusion

PEOPLE = (20, 40, 60, 100, 150, 250, 400)
ROUNDS = (1, 2, 3, 5)

Row = dict[Hashable, float]


@dataclass(frozen=True)
class LivePlan:
    # Its room's rounds are those that the study has, or is meant to have.
    setting: Setting
    # The agent's true mean rating, less the human partners'.
    difference: float = 0
    margin: float = 0.5
    # With the control. They share half of the draws.
    agents: int = 1

    @property
    def wanted(self) -> Conclusion:
        return right_conclusion(self.difference, self.margin)


def power(
    plan: LivePlan,
    studies: int,
    seed: int,
    progress: Callable[[float], object] = lambda share: None,
) -> pd.DataFrame:
    """For each size, the share of studies that reach the right verdict or none, and of rounds that
    are played alone or lost."""
    rng, rows = np.random.default_rng(seed), []
    effects = [plan.setting.population.effect_for(plan.difference)] * plan.agents
    sizes = list(product(sorted({*ROUNDS, plan.setting.room.rounds}), PEOPLE))
    work, done = sum(rounds * people for rounds, people in sizes), 0
    for rounds, people in sizes:
        setting = replace(plan.setting, room=replace(plan.setting.room, rounds=rounds))
        outcomes, counts = [], np.zeros(3)
        for _ in range(studies):
            (human, agent, *_), *counted = simulate(setting, people, effects, rng)
            outcomes.append(compare("agent", agent, human, plan.margin).outcome)
            counts += counted
        played, alone, lost = counts.tolist()
        rows.append(
            {"people": people, "rounds": rounds, "power": outcomes.count(plan.wanted) / studies}
            | {"inconclusive": outcomes.count("inconclusive") / studies}
            | {"alone": alone / played, "lost": lost / played}
        )
        done += rounds * people
        progress(done / work)
    return pd.DataFrame(rows)


def smallest(plan: LivePlan, table: pd.DataFrame) -> Row | None:
    """The fewest people who reach the target in the plan's rounds, or else in any number."""
    enough = table[table["power"] >= TARGET].to_dict("records")

    def cost(row: Row) -> tuple[bool, float, float]:
        return row["rounds"] != plan.setting.room.rounds, row["people"], row["rounds"]

    return min(enough, key=cost, default=None)


def advice(plan: LivePlan, table: pd.DataFrame) -> str:
    if not (size := smallest(plan, table)):
        most = table.to_dict("records")[-1]
        remedy = "Have people come closer together" if most["alone"] > 0.25 else "Test fewer agents"
        return (
            f"Even {_size(most)} end in “{plan.wanted}” less than {TARGET:.0%} of the time. "
            f"{remedy}, or widen the margin."
        )
    return f"{_size(size)} end in “{plan.wanted}” {size['power']:.0%} of the time."


def losses(plan: LivePlan, table: pd.DataFrame) -> str:
    size = smallest(plan, table) or table.to_dict("records")[-1]
    return (
        f"That allows for {size['alone']:.0%} of the rounds being played with nobody to draw, "
        f"and {size['lost']:.0%} being lost to lag or to someone who leaves."
    )


def _size(row: Row) -> str:
    return f"{row['people']} people with {row['rounds']} round{'s' * (row['rounds'] != 1)} each"
