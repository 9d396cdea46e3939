"""The studies that a token reaches, and how far each has come."""

from datetime import datetime
from typing import Any

from django.db.models import Count, Q
from django.http import HttpRequest
from django.utils import timezone
from ninja import Router, Schema
from pydantic import Field

from console.api.access import own_study, study_for
from console.api.problems import problems
from studies import models
from studies.counted import counted_participants, counted_sets
from studies.findings.peeking import is_under_way
from studies.recruiting.places import places_of
from studies.teams.roles import role_in, studies_of

router = Router(tags=["Studies"])


class Phase(Schema):
    kind: models.Phase.Kind
    state: models.Phase.State


class Study(Schema):
    slug: str
    title: str
    role: models.Role = Field(description="That of the token's owner.")
    demo: bool = Field(description="In a demo, simulated participants count.")
    created_at: datetime
    phases: list[Phase]
    results_hidden: bool = Field(
        description="True while judging, or playing with a live step, is open or paused."
    )


class PhaseProgress(Phase):
    """Pilots are left out, and so are simulated participants unless the study is a demo."""

    opened_at: datetime | None
    quota: int | None
    started: int = Field(description="Those who consented and have not withdrawn.")
    simulated: int = Field(description="Of those who started.")
    under_way: int
    finished: int = Field(description="Those who finished and fill the quota.")
    excluded: int = Field(description="Those who finished and are excluded.")


class Progress(Schema):
    """Nothing here is by source, since adaptive pairs would then betray the ranking."""

    results_hidden: bool
    phases: list[PhaseProgress]
    sets_ready: int = Field(description="Sets of clips that judges can be shown.")
    trials_answered: int = Field(description="By those who started, without practice.")


@router.get("/studies", response={200: list[Study]} | problems(), url_name="studies")
def list_studies(request: HttpRequest) -> list[dict[str, Any]]:
    """Those on whose team you are, newest first."""
    listed = studies_of(request.user).prefetch_related("phases")
    return [_described(request, study) for study in listed]


@router.get("/studies/{slug}", response={200: Study} | problems("not-found"), url_name="study")
def get_study(request: HttpRequest, slug: str) -> dict[str, Any]:
    """One study of the list."""
    return _described(request, own_study(request, slug))


@router.get(
    "/studies/{slug}/progress",
    response={200: Progress} | problems("forbidden", "not-found"),
    url_name="progress",
)
def get_progress(request: HttpRequest, slug: str) -> dict[str, Any]:
    """How many have taken part. It tells nothing of their answers, so it is never hidden."""
    study = study_for(request, slug, "study")
    trials = models.Trial.objects.filter(judge__in=counted_participants(study), practice=False)
    return {
        "results_hidden": is_under_way(study),
        "phases": [_progress_of(phase) for phase in study.phases.all()],
        "sets_ready": counted_sets(study).ready().count(),
        "trials_answered": trials.exclude(answered_at=None).count(),
    }


def _described(request: HttpRequest, study: models.Study) -> dict[str, Any]:
    return {
        "slug": study.slug,
        "title": study.title,
        "role": role_in(study, request.user),
        "demo": study.demo,
        "created_at": study.created_at,
        "phases": study.phases.all(),
        "results_hidden": is_under_way(study),
    }


def _progress_of(phase: models.Phase) -> dict[str, Any]:
    places = places_of(phase, timezone.now())
    counts = phase.participants.counted().aggregate(
        started=Count("pk"), scripted=Count("pk", filter=Q(simulated=True))
    )
    return {
        "kind": phase.kind,
        "state": phase.state,
        "opened_at": phase.opened_at,
        "quota": phase.design.quota,
        "started": counts["started"],
        "simulated": counts["scripted"],
        "under_way": places.under_way,
        "finished": places.filled,
        "excluded": places.excluded,
    }
