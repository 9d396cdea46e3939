"""Uploading a study's web builds, and recording their agents."""

from typing import Any

from django.contrib import messages
from django.core.exceptions import ValidationError as InvalidId
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe
from pydantic import ValidationError

from console.access import study_view
from replays.builds import BuildError, sources
from replays.builds.films import Report, dropped_in, most_bytes
from replays.builds.packing import packed
from replays.runs import for_browser
from studies.builds import add_build, fixed_names, latest_of, names_of
from studies.checklist import build_items
from studies.models import Study
from studies.models.builds import steps_with_builds
from studies.pool.filmed import Pending, add_film, give_up, pending_films

# The page loads again for more.
RUNS_A_PAGE = 200


@require_safe
@study_view
def builds(request: HttpRequest, study: Study) -> HttpResponse:
    fixed, pending = fixed_names(study), pending_films(study.sets.all())
    items = [item for phase in study.phases.all() for item in build_items(phase)]
    context = {
        "study": study,
        "builds": [
            {"name": name, "upload": latest_of(study, name), "is_fixed": name in fixed}
            | _first_step(study, name)
            for name in names_of(study)
        ],
        "problems": list(dict.fromkeys(each for item in items for each in item.problems)),
        "waiting": len(pending),
        "pending": list(map(_for_the_recorder, pending[:RUNS_A_PAGE])),
        "limits": {"mb": sources.MAX_BYTES // 10**6, "files": sources.MAX_FILES},
    }
    return render(request, "console/builds.html", context)


def _first_step(study: Study, name: str) -> dict[str, Any]:
    return next(
        {"kind": kind, "number": phase.steps.index(step) + 1}
        for kind, phase in study.design.phases.items()
        for step in steps_with_builds(study.design, kind)
        if step.build == name
    )


def _for_the_recorder(pending: Pending) -> dict[str, Any]:
    return for_browser(pending.human) | {
        "set": pending.clip_set.pk,
        "name": str(pending.clip_set),
        "agent": pending.agent,
        "agentSeed": pending.seed,
        "fps": pending.fps,
        "dropped": dropped_in(pending.human),
    }


@require_POST
@study_view
def add(request: HttpRequest, study: Study) -> HttpResponse:
    name, files = request.POST.get("name", ""), request.FILES.getlist("zip")
    try:
        if not files:
            raise BuildError("Please pick a ZIP file.")
        with packed(files[0].open(), str(files[0].name)) as build:
            is_new = add_build(study, name, build)
    except BuildError as error:
        messages.error(request, f"Nothing was added. {error}")
    else:
        done = "was stored. Try it before you open the study" if is_new else "is unchanged"
        messages.success(request, f"The build '{name}' {done}.")
    return redirect("console:builds", study.slug)


@require_POST
@study_view
def add_agent_film(request: HttpRequest, study: Study) -> HttpResponse:
    """A film that is no longer needed counts as stored, so that a repeat does no harm."""
    try:
        report = Report.model_validate_json(request.POST["report"])
        film = request.FILES.getlist("film")[0]
        if pending := _asked_about(request, study):
            if (film.size or 0) > most_bytes(pending.human.rules["seconds"]):
                raise BuildError("Its film is too large for the length of its round.")
            add_film(study, pending, report, film.open())
    except (ValidationError, LookupError):
        return HttpResponse("Its report could not be read.", "text/plain", 422)
    except BuildError as error:
        return HttpResponse(str(error), "text/plain", 422)
    return HttpResponse(status=204)


@require_POST
@study_view
def give_up_set(request: HttpRequest, study: Study) -> HttpResponse:
    if pending := _asked_about(request, study):
        give_up(study, pending)
        messages.success(request, f"Set {pending.clip_set} was dropped.")
    return redirect("console:builds", study.slug)


def _asked_about(request: HttpRequest, study: Study) -> Pending | None:
    try:
        found = pending_films(study.sets.filter(pk=request.POST.get("set", "")))
    except InvalidId:
        return None
    return next((each for each in found if each.agent == request.POST.get("agent")), None)
