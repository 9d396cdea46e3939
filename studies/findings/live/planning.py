"""Power, for a study's live test."""

from dataclasses import asdict
from typing import Any

from analysis.errors import NotEstimable
from analysis.figures.ratings import power_curves
from analysis.live.drawing import Room
from analysis.live.power import LivePlan, advice, losses, power
from analysis.live.simulation import Setting
from analysis.power import TARGET
from analysis.simulation import Population
from studies.design.live import Live
from studies.findings.cached_results import Request, computes
from studies.models import Study

LIVE_POWER = "live-power"
STUDIES = 200


def assumed(step: Live) -> dict[str, Any]:
    """All that the simulation takes from the design."""
    return {
        "points": len(step.rating.labels),
        "margin": step.rating_margin,
        "agents": len(step.agents),
        "rounds": step.rounds,
        "wait_seconds": step.wait_seconds,
        "match_seconds": max(setup.seconds for setup in step.setups),
    }


def latest_plan(study: Study) -> dict[str, Any] | None:
    """The last that was simulated for the design as it is now."""
    if not (step := study.design.live):
        return None
    made = study.derived.filter(kind=LIVE_POWER).exclude(made_at=None).order_by("-pk")
    return next(
        (each.content for each in made if each.content.get("design") == assumed(step)), None
    )


def frozen_plan(study: Study) -> dict[str, Any] | None:
    """What a pre-registration keeps of it."""
    plan = latest_plan(study)
    return plan and {key: plan[key] for key in ("difference", "setting", "advice", "losses")}


@computes(LIVE_POWER)
def planned(request: Request) -> dict[str, Any]:
    if not (step := request.study.design.live):
        return {"problem": "The study no longer has a live step."}
    design, given = assumed(step), request.options
    spreads = {name: value for name, value in given.items() if name.endswith("_sd")}
    room = Room(
        **{name: design[name] for name in ("rounds", "wait_seconds", "match_seconds")},
        **{name: given[name] for name in ("arrivals", "group", "quitting")},
    )
    setting = Setting(Population.with_points(design["points"], **spreads), room, given["spoiling"])
    plan = LivePlan(setting, given["difference"], design["margin"], design["agents"])
    try:
        table = power(plan, STUDIES, 1, request.progress)
    except NotEstimable as error:
        return {"problem": str(error)}
    return {
        "design": design,
        "difference": plan.difference,
        "setting": asdict(setting),
        "advice": advice(plan, table),
        "losses": losses(plan, table),
        "studies": STUDIES,
        "rows": table.to_dict("records"),
        "figure": power_curves(table, TARGET, "people", "rounds").to_json(),
    }
