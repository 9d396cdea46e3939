"""The way out to a questionnaire on another site, and the way back in.

The visit key must not leave this site, so a cookie minds it meanwhile. That cookie is sent only to
these two addresses, and only the return address gives the key back, to someone who had left.
"""

from datetime import datetime, timedelta

from django.db import transaction
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone, translation
from django.utils.crypto import constant_time_compare
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_safe

from studies.consent.visits import has_key, key_for, onward_address
from studies.design.survey import Survey
from studies.flow.queries import locked_participant
from studies.identity.browsers import browser_in
from studies.languages.choice import language_asked
from studies.models import Participant, Phase
from studies.models.surveys import RETURNED, Handover
from studies.surveys.codes import code_of, is_code_of
from studies.surveys.handovers import hand_over, has_opened, take_back

COOKIE = "lookalike.visit"
WHILE_AWAY = timedelta(hours=12)
# Long enough for Back, which makes some questionnaires redirect again.
ONCE_BACK = timedelta(minutes=10)
# Tells the step's page why they are there again. No recruiter's parameter has a dot.
MISDIRECTED = "survey.misdirected"


@never_cache
@require_GET
@transaction.atomic
def leave(request: HttpRequest, slug: str, kind: str, name: str) -> HttpResponse:
    if not (participant := _participant(request, slug, kind)):
        return redirect("phase", slug, kind)
    with_key = has_key(request, participant)
    if not ((step := _current_survey(participant)) and step.name == name):
        return HttpResponseRedirect(onward_address(participant, with_key=with_key))
    response = HttpResponseRedirect(hand_over(participant, step, timezone.now()))
    response["Referrer-Policy"] = "no-referrer"
    # Someone who has only resumed does not inherit the key of whoever left before them.
    _mind_key(request, response, participant, WHILE_AWAY if with_key else None)
    return response


@never_cache
@require_safe
@transaction.atomic
def come_back(request: HttpRequest, slug: str, kind: str, code: str) -> HttpResponse:
    if not (participant := _participant(request, slug, kind)):
        return _in_another_browser(request, slug, kind, code)
    surveys = participant.phase_design.surveys
    step = next((each for each in surveys if is_code_of(participant.phase, each, code)), None)
    returned = step is not None and _returns(participant, step, timezone.now())
    misdirected = not returned and _is_away(participant)
    key = key_for(participant.phase, participant.browser)
    minded = constant_time_compare(request.COOKIES.get(COOKIE, ""), key)
    with_key = minded and (returned or misdirected)
    address = onward_address(participant, with_key=with_key)
    if misdirected:
        return HttpResponseRedirect(f"{address}&{MISDIRECTED}")
    if not with_key:
        return redirect(participant.phase)
    response = HttpResponseRedirect(address)
    _mind_key(request, response, participant, ONCE_BACK)
    return response


def _participant(request: HttpRequest, slug: str, kind: str) -> Participant | None:
    browser = browser_in(slug, request.COOKIES)
    return locked_participant(slug, kind, browser) if browser else None


def _current_survey(participant: Participant) -> Survey | None:
    step = participant.step
    return step if isinstance(step, Survey) and not participant.has_ended else None


def _is_away(participant: Participant) -> bool:
    step = _current_survey(participant)
    return step is not None and has_opened(participant, step)


def _returns(participant: Participant, step: Survey, now: datetime) -> bool:
    """False if they never left. Someone who had given up and then finishes it counts as back."""
    if not (handover := participant.handovers.filter(step=step.name).first()):
        return False
    if handover.opened_at and handover.outcome not in RETURNED:
        take_back(participant, step, Handover.Outcome.REDIRECT, now)
    if _current_survey(participant) == step:
        participant.leave_step(now)
        participant.seen_at = now
        participant.save(update_fields=["position", "left_steps_at", "seen_at"])
    return True


def _mind_key(
    request: HttpRequest, response: HttpResponse, participant: Participant, span: timedelta | None
) -> None:
    response.set_cookie(
        COOKIE,
        key_for(participant.phase, participant.browser) if span else "",
        max_age=span or 0,
        path=f"{participant.phase.get_absolute_url()}survey/",
        httponly=True,
        samesite="Lax",
        secure=request.is_secure(),
    )


def _in_another_browser(request: HttpRequest, slug: str, kind: str, given: str) -> HttpResponse:
    """Shows the code that the address holds, for typing where they began."""
    phase = get_object_or_404(Phase.objects.select_related("study"), study__slug=slug, kind=kind)
    study = phase.study
    codes = (
        code_of(phase, step) for step in phase.design.surveys if is_code_of(phase, step, given)
    )
    context = {"study": study, "phase": phase, "design": study.design, "code": next(codes, "")}
    with translation.override(language_asked(request, study)):
        status = 200 if context["code"] else 404
        return render(request, "participant/survey_elsewhere.html", context, status=status)
