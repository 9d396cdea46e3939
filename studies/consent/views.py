"""The door of a phase: rejoining, or being asked for consent."""

from typing import Any

from django.db import transaction
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone, translation

from studies.consent.enrolment import check_entry, count_enrolment, enrol
from studies.consent.forms import ConsentForm
from studies.consent.terms import Terms, terms_of
from studies.consent.visits import (
    has_key,
    is_new_visit,
    is_where_they_consented,
    key_for,
    onward_address,
)
from studies.database.prepared import Blank, Prepared
from studies.identity.browsers import browser_in, give_cookie, is_shared, is_theirs
from studies.identity.refusals import Refused
from studies.languages.choice import language_asked, page_language, record_language, remember_switch
from studies.models import Participant, Phase
from studies.models.participants import SHARED_BROWSER
from studies.playing.consumer import turn_to_write
from studies.pool.origins import recognise_player
from studies.recruiting.arrival import (
    Arrival,
    arrival_at,
    check_newcomer,
    recruit_of,
    register,
    returning,
)
from studies.recruiting.leaving import send_off
from studies.recruiting.prolific.admission import follow_to_new_submission, vouched_for

SECONDS_TO_RELOAD = 3


def at_the_door(request: HttpRequest, phase: Phase) -> HttpResponse:
    """For a browser that is not enrolled, or that comes by a recruiter's link."""
    with translation.override(language_asked(request, phase.study)):
        response = _answer(request, phase)
    remember_switch(request, phase.study, response)
    return response


def _answer(request: HttpRequest, phase: Phase) -> HttpResponse:
    arrival = None
    try:
        arrival = arrival_at(phase, request.GET.dict())
        if arrival and recruit_of(phase, arrival):
            follow_to_new_submission(phase, arrival)
            if participant := returning(phase, arrival):
                return _rejoin(request, participant, arrival)
        needs_an_id = phase.design.recruiter.id_parameter and phase.state != Phase.State.PILOT
        if needs_an_id and not (arrival or is_new_visit(request)):
            raise Refused("no-longer-here")
        return _ask_for_consent(request, phase, arrival)
    except Refused as refusal:
        return _refuse(request, phase, arrival, refusal)


def _refuse(
    request: HttpRequest, phase: Phase, arrival: Arrival | None, refusal: Refused
) -> HttpResponse:
    if refusal.is_brief:
        response = _page(request, phase, "refused", 429, reason=str(refusal))
        response["Refresh"] = response["Retry-After"] = SECONDS_TO_RELOAD
        return response
    no_place = refusal.for_now or refusal.for_good
    way_back = _way_back(phase, "no_place", arrival) if no_place else phase.design.recruiter.home
    advice = {"way_back": way_back, "may_return": refusal.for_now, "must_return": refusal.for_good}
    return _page(request, phase, "refused", 403, reason=str(refusal), **advice)


def _way_back(phase: Phase, outcome: str, arrival: Arrival | None) -> str | None:
    return phase.design.recruiter.way_back(outcome, arrival.name if arrival else "")


def _rejoin(request: HttpRequest, participant: Participant, arrival: Arrival) -> HttpResponse:
    """Resumes. An id that can be guessed gives no key, and takes nothing from the first browser."""
    is_private = bool(arrival.session) or participant.phase_design.recruiter.by_ticket
    if has_key(request, participant) or (
        is_private and is_where_they_consented(request, participant)
    ):
        return redirect(onward_address(participant, with_key=True))
    response = redirect(participant.phase)
    if is_theirs(participant, request.COOKIES):
        return response
    if participant.has_ended:
        # A way back may hold their own code, so it takes the recruiter's secret.
        way_back = arrival.session and send_off(participant)
        return _page(request, participant.phase, "ended", way_back=way_back)
    recognise_player(participant, request.COOKIES)
    browser = give_cookie(participant.study, request, response)
    Participant.objects.filter(pk=participant.pk).update(second_browser=browser)
    return response


def _ask_for_consent(request: HttpRequest, phase: Phase, arrival: Arrival | None) -> HttpResponse:
    study, now, token = phase.study, timezone.now(), request.GET.get("rehearsal")
    if "decline" in request.POST:
        return _page(request, phase, "declined", way_back=_way_back(phase, "no_consent", arrival))
    if token is None:
        check_newcomer(phase, arrival, request.COOKIES)
        arrival = arrival and vouched_for(phase, arrival)
    may_replace = bool(arrival and arrival.may_replace)

    browser = browser_in(study.slug, request.COOKIES)
    # In a laboratory, the next person comes with another id in the same browser.
    if browser and _users_of.rows(phase, browser):
        browser = None
    terms = terms_of(study.design, phase.kind, page_language())
    # A step's form gets here if its participant has been erased meanwhile.
    sent = bool(browser and request.POST and "place" not in request.POST)
    amended = sent and _terms_seen(request, phase) != terms
    form = ConsentForm(terms, request.POST if sent and not amended else None)
    if browser and form.is_valid():
        if token is None:
            count_enrolment(request.META.get("REMOTE_ADDR", ""), now)
        with turn_to_write(), transaction.atomic():
            study.lock()
            if arrival and (participant := returning(phase, arrival)):
                return _rejoin(request, participant, arrival)
            participant = enrol(phase, browser, now, token, may_replace, **form.cleaned_data)
            record_language(participant, page_language())
            recognise_player(participant, request.COOKIES)
            if arrival:
                register(participant, arrival)
            if is_shared(study.slug, request.COOKIES):
                phase.participants.filter(pk=participant.pk).update(flags=[SHARED_BROWSER])
        return redirect(onward_address(participant, with_key=True))

    check_entry(phase, token, now, browser, may_replace)
    response = HttpResponse()
    # Given before consent, so that a consent sent twice still makes one participant.
    key = key_for(phase, browser or give_cookie(study, request, response))
    asked = {"form": form, "terms": terms, "amended": amended, "key": key}
    if_unfit = {"way_back": _way_back(phase, "incompatible_device", arrival), "may_return": True}
    response.content = _page(request, phase, "consent", 200, **asked, **if_unfit).content
    return response


@Prepared
def _users_of(phase: Blank, browser: Blank) -> QuerySet[Participant, Any]:
    theirs = Q(browser=browser) | Q(second_browser=browser)
    return Participant.objects.filter(theirs, phase=phase).values("pk")


def _terms_seen(request: HttpRequest, phase: Phase) -> Terms | None:
    """Those of the version that the form names. One that names none may be as old as the study."""
    number = request.POST.get("version", "1")[:9]
    if number == str(phase.study.version.number):
        return terms_of(phase.study.design, phase.kind, page_language())
    seen = number.isdecimal() and phase.study.versions.filter(number=number).first()
    if not seen or phase.kind not in seen.design.phases:
        return None
    return terms_of(seen.design, phase.kind, page_language())


def _page(
    request: HttpRequest, phase: Phase, name: str, status: int = 200, **context: Any
) -> HttpResponse:
    context |= {"study": phase.study, "phase": phase, "design": phase.study.design}
    return render(request, f"participant/{name}.html", context, status=status)
