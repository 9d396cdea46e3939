"""What participants were shown and asked, word for word."""

from typing import Any

from django.utils import translation

from studies.design.judging import Judging
from studies.design.live import Live
from studies.design.sharing import shared_design
from studies.models import Phase, Study


def materials_of(study: Study) -> dict[str, Any]:
    """Of the latest version, without its completion codes."""
    design = shared_design(study.design, study.mask)
    return {
        "consent": design["consent"]["text"],
        "languages": design["languages"],
        "phases": [
            {
                "phase": Phase.Kind(kind).label,
                "rating": _rating_in(design[kind]),
                "steps": [
                    shared | _asked_in(step)
                    for shared, step in zip(design[kind]["steps"], phase.steps, strict=True)
                ],
            }
            for kind, phase in study.design.phases.items()
        ],
    }


def _rating_in(phase: dict[str, Any]) -> dict[str, Any] | None:
    """A live step has its own."""
    return next((part["rating"] for part in (phase, *phase["steps"]) if "rating" in part), None)


def _asked_in(step: object) -> dict[str, Any]:
    if not isinstance(step, Judging):
        return {"rates": isinstance(step, Live)}
    with translation.override("en"):
        return {"rates": step.gives() == "ratings", "own_question": str(step.own_question)}
