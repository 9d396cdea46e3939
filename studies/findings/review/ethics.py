"""Under what approval a study ran, and what its participants agreed to."""

from typing import Any

from django.db.models import Count, Q
from django.utils import translation

from studies.consent.forms import ConsentForm
from studies.consent.terms import terms_of
from studies.findings.covered import Covered
from studies.findings.review.participants import earlier_studies
from studies.findings.review.phases import phase_records
from studies.models import Study


@translation.override("en")
def _terms_of_play(earlier: Study) -> dict[str, Any]:
    """A reader of this report may not have that study's."""
    [record] = (each for each in phase_records(Covered.whole(earlier)) if each["kind"] == "play")
    tick = ConsentForm(terms_of(earlier.design, "play", "en")).fields.get("reuse")
    told = {name: record[name] for name in ("first", "last", "recruiter", "pay")}
    return told | {"tick": str(tick.label) if tick else None}


def ethics_record(study: Study) -> dict[str, Any]:
    covered, design = Covered.whole(study), study.design
    offered = {
        "audio": any(phase.records_speech for phase in design.phases.values()),
        "sharing": design.consent.ask_to_share,
        "reuse": design.consent.ask_to_reuse and bool(design.play),
    }
    ticks = {name: Count("pk", filter=Q(**{f"allows_{name}": True})) for name in offered}
    counts = covered.participants.filter(simulated=False).aggregate(people=Count("pk"), **ticks)
    return {
        "reference": design.ethics and study.mask(design.ethics),
        "consented": counts["people"],
        "minimum_age": design.consent.minimum_age,
        "retention_days": design.consent.retention_days,
        "ticked": {name: counts[name] for name, is_offered in offered.items() if is_offered},
        "uploaded": design.pool.uploaded_as if design.pool and design.pool.uploaded else None,
        "reused": [
            {
                "title": earlier.mask(earlier.title),
                "slug": earlier.slug,
                "reference": earlier.design.ethics and earlier.mask(earlier.design.ethics),
                **_terms_of_play(earlier),
                "people": players.get(False, 0),
                "scripts": players.get(True, 0),
            }
            for earlier, players in earlier_studies(covered).items()
        ],
    }
