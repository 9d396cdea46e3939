"""Power, for a study in the console."""

from dataclasses import replace
from typing import Any

from analysis.errors import NotEstimable
from analysis.figures.ratings import power_curves
from analysis.pairs.power import ComparisonPlan, PairDesign, VerdictPlan
from analysis.pairs.simulation import PairPopulation, all_pairings
from analysis.power import TARGET, Plan, advice, population_of, power
from analysis.simulation import Population
from replays.models import HUMAN
from studies.design.judging import Judging
from studies.design.schema import Design
from studies.findings.cached_results import Request, computes
from studies.findings.judgments import rated
from studies.models import Study

POWER = "power"
STUDIES = 200
RATINGS, PAIRS, COMPARISON = "ratings", "pairs", "comparison"
GOALS = {
    RATINGS: "The verdict from ratings",
    PAIRS: "The verdict from pairs",
    COMPARISON: "Telling two sources apart in pairs",
}


def is_planned(study: Study) -> bool:
    """Whether a size has been simulated for the design as it is now."""
    results = study.derived.filter(kind=POWER).exclude(made_at=None)
    present = [assumed(study.design, goal) for goal in goals(study.design)]
    return any(each.content.get("design") in present for each in results)


def goals(design: Design) -> list[str]:
    """What the study's trials can be planned for."""
    assert design.judge
    found = [goal for goal in (PAIRS, COMPARISON) if step_for(design, goal)]
    rates = any(step.gives() == "ratings" for step in design.judge.judging if not step.practice)
    return [RATINGS] * (rates or not found) + found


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
    primary = list(named) if named and {*named} <= {*shown} else None
    compared = [shown.index(name) for name in primary or shown[-2:]]
    return found | {"primary": primary, "compared": compared}


@computes(POWER)
def planned(request: Request) -> dict[str, Any]:
    goal = request.options.get("goal", RATINGS)
    if goal not in goals(request.study.design):
        return {"problem": "The study no longer has such trials."}
    design = assumed(request.study.design, goal)
    try:
        plan = _of_ratings(request, design) if goal == RATINGS else _of_pairs(request, design)
        table = power(plan, STUDIES, 1, request.progress)
    except NotEstimable as error:
        return {"problem": str(error)}
    population = plan.population if isinstance(plan, Plan) else plan.design.population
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


def _of_ratings(request: Request, design: dict[str, Any]) -> Plan:
    given, judging = request.options, request.study.design.judge
    assert judging
    population = Population.with_points(design["points"], **_spreads(request))
    if given["from_pilot"]:
        population = population_of(rated(request.study.as_pilot()), HUMAN, population)
    shape = design["sources"], given["trials"], design["sets_per_player"]
    return Plan(population, given["difference"], design["margin"], *shape, judging.interval_method)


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
