"""What a study found."""

from datetime import datetime
from typing import Any

from django.http import HttpRequest, HttpResponse
from ninja import Router, Schema
from pydantic import Field

from console.access import log_look
from console.api import findings
from console.api.access import Pilot, unhidden_study_for, with_the_token
from console.api.polling import MadeSince, Pending, latest, pending
from console.api.problems import problems
from studies.findings.judgments import JUDGMENTS

router = Router(tags=["Results"])


class Results(Schema):
    """A part is null if the study has no such answers."""

    made_at: datetime
    pilot: bool
    flow: list[findings.Flow]
    early_looks: int = Field(description="How often anyone looked while results were hidden.")
    simulated: findings.Simulated | None = None
    audit: list[str] = Field([], description="What the blinding audit finds in the clips.")
    primary: findings.Primary | None = None
    live: findings.Live | None = None
    ratings: findings.Ratings | None = None
    choices: findings.Choices | None = None
    pairs: findings.Pairs | None = None
    detection: list[findings.Detection]


@router.get(
    "/studies/{slug}/results",
    response={200: Results, 202: Pending}
    | problems("forbidden", "hidden", "not-found", "failed", "invalid"),
    url_name="results",
)
def get_results(
    request: HttpRequest, slug: str, pilot: Pilot = False, made_since: MadeSince = None
) -> dict[str, Any] | HttpResponse:
    """The figures of the console's results page, from the data as they are now."""
    study = unhidden_study_for(request, slug, "results", pilot)
    result = latest(study, JUDGMENTS, made_since)
    if result.job:
        return pending(request, result.job)
    log_look(request, study, "results" + with_the_token(request))
    found: dict[str, Any] = result.content
    return found | {
        "made_at": result.row.made_at,
        "pilot": pilot,
        "flow": [phase | {"left_out": dict(phase["left_out"])} for phase in found["flow"]],
        "early_looks": found["looks"],
        "detection": found.get("detection", {}).get("shown", []),
    }
