"""Power, for a study in the console."""

from typing import Any

from analysis.errors import NotEstimable
from analysis.figures.ratings import power_curves
from analysis.power import TARGET, Plan, advice, population_of, power
from analysis.simulation import Population
from replays.models import HUMAN
from studies.design.schema import Design
from studies.findings.cached_results import Request, computes
from studies.findings.judgments import rated
from studies.models import Study

POWER = "power"
STUDIES = 200


def is_planned(study: Study) -> bool:
    """Whether a size has been simulated for the design as it is now."""
    results = study.derived.filter(kind=POWER).exclude(made_at=None)
    return any(each.content.get("design") == _assumed(study.design) for each in results)


def _assumed(design: Design) -> dict[str, Any]:
    """All that the simulation takes from the design."""
    assert design.judge and design.pool
    return {
        "points": len(design.judge.rating.labels),
        "margin": design.judge.rating_margin,
        "sources": len(design.pool.sources),
        "sets_per_player": design.pool.sets_per_player,
    }


@computes(POWER)
def planned(request: Request) -> dict[str, Any]:
    given, design = request.options, _assumed(request.study.design)
    judging = request.study.design.judge
    assert judging
    spreads = {name: value for name, value in given.items() if name.endswith("_sd")}
    population = Population.with_points(design["points"], **spreads)
    try:
        if given["from_pilot"]:
            population = population_of(rated(request.study.as_pilot()), HUMAN, population)
        shape = design["sources"], given["trials"], design["sets_per_player"]
        plan = Plan(
            population, given["difference"], design["margin"], *shape, judging.interval_method
        )
        table = power(plan, STUDIES, 1, request.progress)
    except NotEstimable as error:
        return {"problem": str(error)}
    return {
        "design": design,
        "advice": advice(plan, table),
        "population": vars(population),
        "studies": STUDIES,
        "rows": table.to_dict("records"),
        "figure": power_curves(table, TARGET).to_json(),
    }
