"""The list of studies, and running one: its phases, pool and jobs."""

from typing import Any

from django.contrib.auth.decorators import login_required
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone

from console.access import study_view
from console.monitor import tallies
from replays.models import Run
from studies.findings.peeking import hides_results
from studies.launching.agreement import disagreements_of
from studies.lifecycle import NEXT_STATES, reopening_is_a_look
from studies.models import Participant, Phase, Round, Study
from studies.playing.failures import failures
from studies.playing.outcomes import FLAG_MEANINGS, run_outcomes
from studies.playing.verification import unverifiable
from studies.pool.filmed import pending_films
from studies.pool.origins import later_studies
from studies.pool.reuse.naming import obstacle
from studies.pool.supply import is_out_of_clips
from studies.recruiting.places import places_of
from studies.teams.roles import studies_of

ACTIONS = {
    Phase.State.DRAFT: "Back to draft",
    Phase.State.PILOT: "Start a pilot",
    Phase.State.OPEN: "Open",
    Phase.State.PAUSED: "Pause",
    Phase.State.CLOSED: "Close",
}
NOT_WHOLE = "The run's record is not whole or not sound. The player's page says why."


@login_required
def studies(request: HttpRequest) -> HttpResponse:
    listed = studies_of(request.user).prefetch_related("phases")
    return render(request, "console/studies.html", {"studies": listed})


@study_view
def study(request: HttpRequest, study: Study) -> HttpResponse:
    context = {
        "study": study,
        "phases": [_summary(request, phase) for phase in study.phases.all()],
        "runs": _runs(study),
        "failures": failures(study),
        "pool": _pool(study),
        "can_be_reused": _can_be_reused(study),
        "later_studies": later_studies(study).filter(pk__in=studies_of(request.user)),
        "jobs": tallies.jobs(study, most_listed=30),
    }
    return render(request, "console/study.html", context)


def _can_be_reused(study: Study) -> bool:
    if study.design.pool and study.design.pool.reuse:
        return study.sets.exclude(round=None).exists()
    agreed = Participant.objects.filter(phase__study=study, allows_reuse=True).counted()
    return not obstacle(study) and agreed.exists()


def _pool(study: Study) -> dict[str, int]:
    sets = study.sets.counted()
    counted, kept = sets.count(), sets.kept().count()
    available, ready = sets.available().count(), sets.ready().count()
    return {
        "ready": ready,
        "pending": available - ready,
        "set_aside": kept - available,
        "lost": counted - kept,
        "simulated": sets.kept().filter(simulated=True).count(),
        "uncounted": study.sets.count() - counted,
        "unrecorded": len(pending_films(study.sets.all())),
    }


def _runs(study: Study) -> dict[str, Any]:
    counted, uncounted = run_outcomes(study)
    columns = [counted, uncounted] if uncounted.runs else [counted]
    replayed = _is_all_replayed(study)
    meanings = FLAG_MEANINGS if replayed else FLAG_MEANINGS | {Run.Flag.UNVERIFIED: NOT_WHOLE}
    return {
        "replayed": replayed,
        "columns": columns,
        "flags": [
            (flag, counts, meaning)
            for flag, meaning in meanings.items()
            if any(counts := [each.flags[flag] for each in columns])
        ],
        # Until someone who counts has played, the researcher is waiting for the pilot's sets.
        "for_sets": counted if counted.runs else uncounted,
    }


def _is_all_replayed(study: Study) -> bool:
    """The scored runs that were played, and those that are to come."""
    scored = Round.objects.filter(participant__phase__study=study, purpose=Round.Purpose.SCORED)
    steps = study.design.play.scored if study.design.play else []
    return all(step.is_verified for step in steps) and not unverifiable(study, scored).exists()


def _summary(request: HttpRequest, phase: Phase) -> dict[str, Any]:
    counts = phase.participants.counted().aggregate(
        started=Count("pk"),
        scripted=Count("pk", filter=Q(simulated=True)),
    )
    return counts | {
        "phase": phase,
        "uncounted": phase.participants.count() - counts["started"],
        "places": places_of(phase, timezone.now()),
        "listings": phase.listings.all(),
        "disagreements": disagreements_of(phase, timezone.now()),
        "out_of_clips": is_out_of_clips(phase),
        "link": request.build_absolute_uri(phase.get_absolute_url()),
        "reopening_is_a_look": reopening_is_a_look(phase),
        "hides_results": hides_results(phase),
        "actions": [(state, ACTIONS[state]) for state in NEXT_STATES[phase.state]],
    }
