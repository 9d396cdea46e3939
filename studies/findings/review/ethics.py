"""Under what approval a study ran, and what its participants agreed to."""

from typing import Any

from django.db.models import Count, Q

from studies.findings.covered import Covered
from studies.findings.review.participants import earlier_studies
from studies.models import Study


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
                "people": players.get(False, 0),
                "scripts": players.get(True, 0),
            }
            for earlier, players in earlier_studies(covered).items()
        ],
    }
