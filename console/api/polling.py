"""Answering for something that a worker may have yet to make."""

from datetime import UTC, datetime
from typing import Annotated, Any

from django.http import HttpRequest, HttpResponse, JsonResponse
from ninja import Query, Schema
from pydantic import AwareDatetime, BeforeValidator, Field
from pydantic.json_schema import SkipJsonSchema

from console.api.problems import Refusal
from jobs.models import Job
from studies.findings.cached_results import Result, ask, made_since
from studies.models import Study

SECONDS_BETWEEN_POLLS = 2

# Pydantic alone would take a bare year for seconds since 1970, and let an old result through.
Moment = Annotated[AwareDatetime, BeforeValidator(datetime.fromisoformat)]
MadeSince = Annotated[
    Moment | SkipJsonSchema[None],
    Query(description="Take what was made after this time, even if more data has come in since."),
]


class Pending(Schema):
    """A worker is making it. Wait for the seconds in `Retry-After`, and then get `Location`."""

    detail: str
    progress: float = Field(description="From 0 to 1.")


def latest(study: Study, kind: str, since: datetime | None, **options: Any) -> Result:
    return (since and made_since(study, kind, since, **options)) or ask(study, kind, **options)


def pending(request: HttpRequest, job: Job, can_age: bool = True) -> HttpResponse:
    """While people take part, a result is out of date before it is fetched. So the address to poll
    takes whatever a job that has yet to start will make."""
    if job.state == Job.State.FAILED:
        raise Refusal(
            "failed",
            f"It could not be made: {job.error} Retry it on the study's page in the console.",
        )
    query = request.GET.copy()
    if can_age and job.state == Job.State.WAITING:
        query["made_since"] = f"{job.asked_at.astimezone(UTC):%FT%T.%fZ}"
    headers = {
        "Location": request.build_absolute_uri(
            f"{request.path}?{query.urlencode(':')}".rstrip("?")
        ),
        "Retry-After": str(SECONDS_BETWEEN_POLLS),
    }
    doing = "is making it" if job.state == Job.State.RUNNING else "has yet to begin"
    content = Pending(detail=f"A worker {doing}.", progress=job.progress)
    return JsonResponse(content.dict(), status=202, headers=headers)
