"""The parts of the monitor, each of which is sent again only when it has changed."""

from datetime import datetime
from typing import Any

from django.template.loader import render_to_string

from console.monitor import live, steps, tallies
from studies.findings.peeking import is_under_way
from studies.models import Study
from studies.playing.failures import failures
from studies.recruiting.prolific.tally import tallies_of


def panels(study: Study, now: datetime) -> dict[str, str]:
    contexts: dict[str, dict[str, Any]] = {
        "files": {},
        "failures": {"failures": failures(study)},
        "prolific": {"tallies": tallies_of(study, now)},
        "steps": {"funnels": steps.funnels(study, now)},
        "live": live.room(study, now) if study.design.live_step else {},
        "present": {"people": steps.present(study, now), "limit": steps.PEOPLE_LISTED},
        "balance": _balance(study, now),
        "flags": {"flags": tallies.flags(study)},
        "jobs": tallies.jobs(study, most_listed=10),
    }
    return {
        name: render_to_string(f"console/monitor_{name}.html", {"study": study, **context})
        for name, context in contexts.items()
    }


def _balance(study: Study, now: datetime) -> dict[str, Any]:
    groups = {"groups": tallies.groups(study, now)}
    judging = study.design.judge.judging if study.design.judge else []
    # Adaptive pairs favour sources that are close, so their counts would hint at the ranking.
    if any(step.is_adaptive for step in judging) and is_under_way(study):
        return groups | {"is_hidden": True}
    return groups | {"sources": tallies.clips(study, now), "pairings": tallies.pairings(study, now)}
