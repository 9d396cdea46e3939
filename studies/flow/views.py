from typing import Any

from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import redirect, render
from django.utils import timezone, translation
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST

from studies.consent.views import at_the_door
from studies.consent.visits import (
    KEY,
    has_key,
    is_new_visit,
    is_where_they_consented,
    onward_address,
    own_page_of,
)
from studies.flow.place import Visit, place_of, visit
from studies.flow.queries import phase_at
from studies.identity.browsers import browser_in, give_cookie
from studies.languages.choice import page_language
from studies.languages.wording import reword, wording_of
from studies.models import Phase
from studies.recruiting.arrival import names_someone


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def current_step(request: HttpRequest, slug: str, kind: str) -> HttpResponse:
    """The one address of a phase: it always leads to where the participant is."""
    browser = browser_in(slug, request.COOKIES)
    data = request.POST if request.method == "POST" else None
    phase = _phase(slug, kind) if request.GET.keys() - {KEY} else None
    recruited = phase and names_someone(phase, request.GET.dict())
    if browser and not recruited and (found := visit(slug, kind, browser, timezone.now(), data)):
        with translation.override(found.language):
            return _show(request, found)
    return at_the_door(request, phase or _phase(slug, kind))


def _show(request: HttpRequest, found: Visit) -> HttpResponse:
    page, form = found.page, found.form
    participant = page.participant
    phase = participant.phase
    if form is None:
        address = onward_address(participant, with_key=has_key(request, participant))
        return HttpResponseRedirect(address)
    reword(form, wording_of(participant.version.design, page_language()))
    context: dict[str, Any] = {
        "study": phase.study,
        "phase": phase,
        "design": participant.version.design,
        "offers_new_start": is_new_visit(request) and _may_start_again(phase),
    }
    if is_new_visit(request):
        context["onward"] = onward_address(participant, with_key=False)
        if found.had_ended:
            return render(request, "participant/ended.html", context)
    context |= {
        "participant": participant,
        "own_page": own_page_of(request, participant),
        "hides_notes": is_new_visit(request) or not is_where_they_consented(request, participant),
        "step": page.step,
        "place": place_of(page),
        "progress": (participant.position + page.share_done + 1) / len(participant.steps),
        "form": form,
    }
    return render(request, page.template, context | page.context())


@require_POST
def start_again(request: HttpRequest, slug: str, kind: str) -> HttpResponse:
    """For the next person at a shared computer, and for someone who is trying a study out."""
    phase = _phase(slug, kind)
    if not _may_start_again(phase):
        raise Http404
    response = redirect(phase)
    give_cookie(phase.study, request, response, shared=not _is_a_try_out(phase))
    return response


def _may_start_again(phase: Phase) -> bool:
    """With a recruiter, the next person starts by coming with an id of their own."""
    return _is_a_try_out(phase) or not phase.design.recruiter.id_parameter


def _is_a_try_out(phase: Phase) -> bool:
    return phase.study.demo or phase.state == Phase.State.PILOT


def _phase(slug: str, kind: str) -> Phase:
    if not (phase := phase_at(slug, kind)):
        raise Http404
    return phase
