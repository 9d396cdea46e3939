"""Power, for a study in the console."""

from dataclasses import replace
from math import comb
from typing import Any

from analysis.errors import NotEstimable
from analysis.figures.ratings import power_curves
from analysis.pairs.power import ComparisonPlan, PairDesign, VerdictPlan
from analysis.pairs.simulation import PairPopulation, all_pairings
from analysis.power import TARGET, ContrastPlan, Plan, advice, population_of, power
from analysis.simulation import Population
from replays.models import HUMAN
from studies.design.judging import Judging
from studies.design.schema import Design
from studies.findings.cached_results import Request, computes
from studies.findings.judgments import rated
from studies.models import Study

POWER = "power"
STUDIES = 200
RATINGS, CONTRAST, PAIRS, COMPARISON = "ratings", "contrast", "pairs", "comparison"
OF_RATINGS = RATINGS, CONTRAST
GOALS = {
    RATINGS: "The verdict from ratings",
    CONTRAST: "Telling two agents apart by ratings",
    PAIRS: "The verdict from pairs",
    COMPARISON: "Telling two sources apart in pairs",
}


def is_planned(study: Study) -> bool:
    return latest_plan(study) is not None


def latest_plan(study: Study) -> dict[str, Any] | None:
    """The last that was simulated for the design as it is now."""
    results = study.derived.filter(kind=POWER).exclude(made_at=None).order_by("-pk")
    present = [assumed(study.design, goal) for goal in goals(study.design)]
    return next((each.content for each in results if each.content.get("design") in present), None)


def goals(design: Design) -> list[str]:
    """What the study's trials can be planned for."""
    assert design.pool
    sources = _rated_sources(design)
    served = {RATINGS: HUMAN in sources, CONTRAST: len(sources - {HUMAN}) > 1}
    served |= {goal: bool(step_for(design, goal)) for goal in (PAIRS, COMPARISON)}
    found = [goal for goal, is_served in served.items() if is_served]
    return found or [RATINGS if design.pool.has_humans else CONTRAST]


def _rating_steps(design: Design) -> list[Judging]:
    assert design.judge
    return [
        step for step in design.judge.judging if step.gives() == "ratings" and not step.practice
    ]


def _rated_sources(design: Design) -> set[str]:
    assert design.pool
    return {name for step in _rating_steps(design) for name in step.shown_of(design.pool.sources)}


def ratings_per_judge(design: Design) -> int:
    """Those that are analysed, in the condition that gives the most."""
    assert design.judge and design.pool
    pool = design.pool.sources

    def ratings(step: Judging) -> int:
        return step.trials * (len(step.shown_of(pool)) if step.clips == "all" else step.clips)

    return max(
        sum(ratings(step) for step in _rating_steps(design) if step.is_for(condition))
        for condition in design.judge.conditions or [""]
    )


def step_for(design: Design, goal: str) -> Judging | None:
    """The longest step whose choices serve a goal. One with the primary comparison comes first."""
    assert design.judge and design.pool
    pool, primary = design.pool.sources, set(design.judge.primary or ())

    def serves(step: Judging) -> bool:
        if goal == PAIRS:
            return step.gives() == "choices" and "human-agent" in step.pair_kinds
        mixed = step.gives() == "choices" and any(a != b for a, b in step.source_pairs(pool))
        return mixed or step.gives() == "orders"

    return max(
        (step for step in design.judge.judging if not step.practice and serves(step)),
        key=lambda step: (primary <= step.shown_of(pool), step.trials),
        default=None,
    )


def assumed(design: Design, goal: str) -> dict[str, Any]:
    """All that the simulation takes from the design."""
    judging, pool = design.judge, design.pool
    assert judging and pool
    if goal == RATINGS:
        return {
            "points": len(judging.rating.labels),
            "margin": judging.rating_margin,
            "sources": len(pool.sources),
            "sets_per_player": pool.sets_per_player,
        }
    if goal == CONTRAST:
        sources = _rated_sources(design) or set(pool.sources)
        is_primary = judging.primary and not judging.is_primary_by_pairs
        primary = list(judging.primary or ()) if is_primary else []
        return {
            "points": len(judging.rating.labels),
            "sources": len(sources),
            "agents": len(sources - {HUMAN}),
            "humans": pool.has_humans,
            "sets_per_player": pool.sets_per_player if pool.has_humans else 1,
            "primary": [] if HUMAN in primary else primary,
        }
    step = step_for(design, goal)
    assert step
    shown = sorted(step.shown_of(pool.sources), key=lambda name: (name != HUMAN, name))
    orders = step.gives() == "orders"
    meeting = [sorted(map(shown.index, pair)) for pair in step.source_pairs(pool.sources)]
    found = {
        "step": step.name,
        "pairings": all_pairings(len(shown)).tolist() if orders else meeting,
        "orders": orders,
        "humans": HUMAN in shown,
        "adaptive": step.is_adaptive,
        "sets_per_player": pool.sets_per_player if pool.has_humans else 1,
    }
    if goal == PAIRS:
        return found | {"margin": judging.pair_margin}
    named = judging.primary if judging.is_primary_by_pairs else None
    if named and HUMAN in named and step_for(design, PAIRS):
        # It is that agent's verdict, and no contrast of strengths.
        named = None
    in_step = list(named) if named and {*named} <= {*shown} else None
    compared = [shown.index(name) for name in in_step or shown[-2:]]
    return found | {"primary": in_step, "compared": compared}


@computes(POWER)
def planned(request: Request) -> dict[str, Any]:
    goal = request.options.get("goal", RATINGS)
    if goal not in goals(request.study.design):
        return {"problem": "The study no longer has such trials."}
    design = assumed(request.study.design, goal)
    try:
        plan = (_of_ratings if goal in OF_RATINGS else _of_pairs)(request, design)
        table = power(plan, STUDIES, 1, request.progress)
    except NotEstimable as error:
        return {"problem": str(error)}
    population = (
        plan.population if isinstance(plan, Plan | ContrastPlan) else plan.design.population
    )
    return {
        "design": design,
        "advice": advice(plan, table, design.get("humans", True)),
        "population": vars(population),
        "studies": STUDIES,
        "rows": table.to_dict("records"),
        "figure": power_curves(table, TARGET).update_yaxes(title_text=plan.aim).to_json(),
    }


def _spreads(request: Request) -> dict[str, float]:
    return {name: value for name, value in request.options.items() if name.endswith("_sd")}


def _of_ratings(request: Request, design: dict[str, Any]) -> Plan | ContrastPlan:
    given, judging = request.options, request.study.design.judge
    pool = request.study.design.pool
    assert judging and pool
    population = Population.with_points(design["points"], **_spreads(request))
    if given["from_pilot"]:
        pilot = rated(request.study.as_pilot())
        baseline = HUMAN if pool.has_humans else min(pilot["source"], default="")
        population = population_of(pilot, baseline, population)
    shape = design["sources"], given["trials"], design["sets_per_player"]
    difference, method = given["difference"], judging.interval_method
    if given.get("goal") != CONTRAST:
        return Plan(population, difference, design["margin"], *shape, method)
    contrasts = 1 if design["primary"] else comb(design["agents"], 2)
    return ContrastPlan(population, difference, *shape, method, contrasts)


def _of_pairs(request: Request, design: dict[str, Any]) -> VerdictPlan | ComparisonPlan:
    given, judging = request.options, request.study.design.judge
    assert judging
    population = PairPopulation(**_spreads(request), ties=given["ties"])
    if not design["humans"]:
        population = replace(population, player_sd=0)
    pairings = tuple(map(tuple, design["pairings"]))
    pairs = PairDesign(
        population, pairings, given["trials"], design["sets_per_player"], design["orders"]
    )
    if given["goal"] == PAIRS:
        return VerdictPlan(pairs, given["difference"], design["margin"], judging.interval_method)
    compared, primary = tuple(design["compared"]), bool(design["primary"])
    return ComparisonPlan(pairs, given["difference"], compared, primary)
