"""The means, differences and maps of a plan's runs, as plain data."""

from collections.abc import Sequence
from contextlib import suppress
from math import inf
from typing import Any

import numpy as np

from agents.comparison import wording
from agents.comparison.outcomes import OUTCOMES, PREDICTABILITY
from agents.comparison.plan import Plan
from agents.comparison.playing import Map, Run, play
from agents.episodes import Progress, quietly
from analysis import paired
from analysis.errors import NotEstimable
from analysis.heatmaps import Grid
from analysis.predictability import pseudovalues
from analysis.scores import holm
from scavenge.level_file import format_level

FORMAT, ALPHA = 1, 0.05
# What a mean of each kind can be. An interval is cut there.
_BOUNDS = {"share": (0, 1), "rate": (0, 1), "count": (0, inf), "points": (-inf, inf)}

Row = dict[str, Any]


def compare(plan: Plan, *, workers: int = 1, progress: Progress = quietly) -> Row:
    return summarise(plan, play(plan, workers, progress))


def summarise(plan: Plan, runs: Sequence[Sequence[Run]]) -> Row:
    """docs/compare.md describes the result."""
    samples = [_Sample(plan, at, its) for at, its in enumerate(runs)]
    outcomes = list(dict.fromkeys(name for sample in samples for name in sample.values))
    outcomes.sort(key=lambda name: name == PREDICTABILITY)
    rng = np.random.default_rng(plan.seed)
    comparisons = [samples[at].against(samples[baseline], rng) for at, baseline in plan.pairs()]
    tests = [(name, test) for each in comparisons for name, test in each["outcomes"].items()]
    _adjust([test for name, test in tests if name == outcomes[0]])
    _adjust([test for name, test in tests if name != outcomes[0]])
    _adjust([each["heatmaps"] for each in comparisons])
    found = {
        "format": FORMAT,
        "challenge": plan.challenge,
        "rules": plan.shared_rules,
        "runs": plan.runs,
        "seed": plan.seed,
        "within": plan.within,
        "alpha": ALPHA,
        "score": outcomes[0],
        "outcomes": {name: OUTCOMES[name]._asdict() for name in outcomes},
        "levels": [
            {"name": setup.level.name, "text": format_level(setup.level)} for setup in plan.setups
        ],
        "conditions": [sample.described() for sample in samples],
        "comparisons": comparisons,
    }
    return {"statement": wording.statement(found), "notes": wording.notes(found)} | found


class _Sample:
    """The runs of one condition."""

    def __init__(self, plan: Plan, at: int, runs: Sequence[Run]) -> None:
        self.name, self.condition, self.runs = plan.names[at], plan.conditions[at], runs
        self.seats = self.condition.applied_to(plan.setups[0]).seats
        self.levels = [runs[start : start + plan.runs] for start in range(0, len(runs), plan.runs)]
        self.values = {
            name: np.array([run.outcomes[name] for run in runs], float) for name in runs[0].outcomes
        }
        with suppress(NotEstimable):
            moves = [[run.moves for run in level] for level in self.levels]
            self.values[PREDICTABILITY] = pseudovalues(moves)

    def described(self) -> Row:
        return {
            "name": self.name,
            "agent": self.condition.agent.name,
            "rules": dict(self.condition.rules),
            "seats": self.seats,
            "different_runs": len({run.digest for run in self.runs}),
            "outcomes": {name: _mean(name, values) for name, values in self.values.items()},
            "values": {
                name: [run.outcomes[name] for run in self.runs] for name in self.runs[0].outcomes
            },
            "presence": [_mean_map([run.presence for run in level]) for level in self.levels],
            "gatherings": [_mean_map([run.gatherings for run in level]) for level in self.levels],
        }

    def against(self, baseline: "_Sample", rng: np.random.Generator) -> Row:
        maps = (
            np.subtract([run.presence for run in own], [run.presence for run in its], dtype=float)
            for own, its in zip(self.levels, baseline.levels, strict=True)
        )
        return {
            "condition": self.name,
            "baseline": baseline.name,
            "identical": [run.digest for run in self.runs] == [run.digest for run in baseline.runs],
            "outcomes": {
                name: _difference(name, values, baseline.values[name])
                for name, values in self.values.items()
                if name in baseline.values
            },
            "heatmaps": {"p": paired.maps_differ(maps, rng)},
        }


def _mean(outcome: str, values: Grid) -> Row:
    kind = OUTCOMES[outcome].kind
    found = paired.rate_of(values) if kind == "rate" else paired.mean_of(values)
    return {name: float(np.clip(value, *_BOUNDS[kind])) for name, value in found._asdict().items()}


def _difference(outcome: str, values: Grid, baseline: Grid) -> Row:
    kind = OUTCOMES[outcome].kind
    found = (paired.rate_difference if kind == "rate" else paired.mean_difference)(values, baseline)
    widest = float(np.ptp(_BOUNDS[kind]))
    return found._replace(low=max(found.low, -widest), high=min(found.high, widest))._asdict()


def _adjust(family: Sequence[Row]) -> None:
    adjusted = holm({at: test["p"] for at, test in enumerate(family)})
    for at, test in enumerate(family):
        test |= {"p_holm": adjusted.get(at), "differs": adjusted.get(at, 1) < ALPHA}


def _mean_map(maps: Sequence[Map | None]) -> list[float] | None:
    if not (drawn := [each for each in maps if each is not None]):
        return None
    return list(np.mean(drawn, axis=0, dtype=float).round(6).tolist())
