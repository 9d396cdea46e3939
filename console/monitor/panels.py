"""The parts of the monitor, each of which is sent again only when it has changed."""

from datetime import datetime
from typing import Any

from django.template.loader import render_to_string

from console.monitor import steps, tallies
from studies.models import Study
from studies.playing.failures import failures


def panels(study: Study, now: datetime) -> dict[str, str]:
    contexts: dict[str, dict[str, Any]] = {
        "files": {},
        "failures": {"failures": failures(study)},
        "steps": {"funnels": steps.funnels(study, now)},
        "present": {"people": steps.present(study, now), "limit": steps.PEOPLE_LISTED},
        "balance": {
            "groups": tallies.groups(study, now),
            "sources": tallies.clips(study, now),
            "pairings": tallies.pairings(study, now),
        },
        "flags": {"flags": tallies.flags(study)},
        "jobs": tallies.jobs(study, most_listed=10),
    }
    return {
        name: render_to_string(f"console/monitor_{name}.html", {"study": study, **context})
        for name, context in contexts.items()
    }
