"""What participants were shown and asked, word for word."""

from typing import Any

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
                "rating": design[kind].get("rating"),
                "steps": [
                    shared | {"rates": step.type == "judge" and step.gives() == "ratings"}
                    for shared, step in zip(design[kind]["steps"], phase.steps, strict=True)
                ],
            }
            for kind, phase in study.design.phases.items()
        ],
    }
