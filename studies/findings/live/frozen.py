"""What opening fixed of a live test."""

from typing import Any

from studies.models import Phase


def frozen_test(phase: Phase) -> dict[str, Any] | None:
    """None for a phase that has none, or has not opened."""
    study, record = phase.study, phase.registration
    if not record or phase.kind != Phase.Kind.PLAY:
        return None
    if not (step := study.versions.get(number=record["version"]).design.live):
        return None
    return step.model_dump(include={"agents", "control", "rounds", "wait_seconds", "delay_ms"}) | {
        "question": study.mask(step.rating.text),
        "margin": step.rating_margin,
        "power": record.get("power"),
    }
