"""Opening, pausing and closing a phase: the checklist before, and the record of what froze."""

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from console.access import study_view
from console.prolific.questions import question_after_a_change
from studies.checklist import checklist
from studies.errors import NotAllowed, Outdated
from studies.findings.live.frozen import frozen_test
from studies.findings.review.phases import exclusions_of, margins_of
from studies.findings.review.statements import statements_of
from studies.findings.review.stopping import planned_end
from studies.lifecycle import as_checked, change_state
from studies.models import Phase, Study


@require_POST
@study_view
def change_phase(request: HttpRequest, study: Study, kind: str) -> HttpResponse:
    phase, given = get_object_or_404(study.phases, kind=kind), request.POST
    try:
        change_state(phase, given.get("state", ""), given.get("seen", ""))
    except NotAllowed as error:
        messages.error(request, str(error))
        if isinstance(error, Outdated) and given.get("state") == "open":
            return redirect("console:opening", study.slug, kind)
    else:
        if question := question_after_a_change(phase):
            return redirect(question)
    return redirect("console:study", study.slug)


@study_view
def opening(request: HttpRequest, study: Study, kind: str) -> HttpResponse:
    phase = get_object_or_404(study.phases, kind=kind)
    if phase.opened_at:
        return redirect("console:study", study.slug)
    items, remedies = checklist(phase), _remedies(phase)
    context = {
        "study": study,
        "phase": phase,
        "items": [(item, remedies.get(item.name)) for item in items],
        "seen": as_checked(phase, items),
        "blocked": any(item.blocks and item.problems for item in items),
        "doubts": any(item.problems for item in items),
    }
    return render(request, "console/opening.html", context)


def _remedies(phase: Phase) -> dict[str, str]:
    """The page on which each item of the checklist is put right."""

    def page(route: str, *arguments: str) -> str:
        return reverse(f"console:{route}", args=[phase.study.slug, *arguments])

    basics, own = page("design-part", "basics"), page("design-part", phase.kind)
    recruiter, on_prolific = phase.design.recruiter, page("prolific", phase.kind)
    for_codes = own
    if recruiter.grants_credit and not phase.credit_token:
        for_codes = page("recruiting", phase.kind)
    elif recruiter.type == "prolific" and not recruiter.codes.completed:
        for_codes = f"{on_prolific}?main"
    return {
        "Consent text": basics,
        "Pictures and videos": page("media"),
        "Contact": basics,
        "Ethics reference": basics,
        "Expected duration": own,
        "Quota": own,
        "Ways back": own,
        "Earlier studies": own,
        "Ceiling on pay": own,
        "Completion codes": for_codes,
        "Pilot on Prolific": f"{on_prolific}?pilot",
        "Translations": page("translations"),
        "Saved agents": page("lab"),
        "Agents' models": page("design-part", "pool"),
        "Rendered pool": page("pool"),
        "Reused runs": page("pool"),
        "Enough for a verdict": page("pool"),
        "Enough for a ranking": page("pool"),
        "Blinding audit": page("pool"),
        "Power": page("power"),
    }


@study_view
def preregistration(request: HttpRequest, study: Study, kind: str) -> HttpResponse:
    phase = get_object_or_404(study.phases, kind=kind)
    if not (frozen := phase.registration):
        raise Http404
    if "download" in request.GET:
        headers = {"Content-Disposition": f'attachment; filename="{study.slug}-{kind}.json"'}
        return HttpResponse(frozen["text"], "application/json", headers=headers)
    design = study.versions.get(number=frozen["version"]).design
    judge = design.judge
    context = {
        "study": study,
        "phase": phase,
        "design": design,
        "rules": design.phases[kind],
        "margins": margins_of(judge) if judge and design.pool and design.pool.has_humans else [],
        "is_rated": judge and any(step.gives() == "ratings" for step in judge.judging),
        "live": frozen_test(phase),
        "exclusions": exclusions_of(design.phases[kind]),
        "statements": statements_of(phase).values(),
        "stopping_rule": planned_end(phase),
        # One that was frozen before codes were left out of it cannot change, or its hash would.
        "holds_codes": study.mask(frozen["text"]) != frozen["text"],
        "amendments": study.versions.filter(number__gt=frozen["version"]).order_by("number"),
    }
    return render(request, "console/preregistration.html", context)
