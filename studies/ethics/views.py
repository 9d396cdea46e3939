"""A participant's own page. Its link is the only key, so it works without a cookie."""

from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils import translation
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_safe

from jobs.outages import is_outage
from studies.consent.terms import agreed_by
from studies.ethics.erasure import erase
from studies.ethics.own_data import own_data_response
from studies.languages.choice import language_of, language_of_stranger
from studies.models import Participant, Phase, Recruit
from studies.pool.origins import studies_reusing
from studies.surveys.handovers import answers_elsewhere


@never_cache
@require_safe
def own_page(request: HttpRequest, secret: UUID) -> HttpResponse:
    return _page(request, secret, "participant/own_page.html")


@never_cache
@require_http_methods(["GET", "POST"])
def withdraw(request: HttpRequest, secret: UUID) -> HttpResponse:
    """Asks first: a mail program may open a link by itself."""
    if request.method != "POST":
        return _page(request, secret, "participant/withdraw.html")
    if not (participant := _still_here().filter(secret=secret).first()):
        with translation.override(language_of_stranger(request)):
            return render(request, "participant/erased.html", _sent_again(request))
    with translation.override(language_of(participant)):
        context = {} if participant.has_ended else _giving_up_the_place(participant)
        context["elsewhere"] = answers_elsewhere(participant)
        try:
            erase(participant)
        except Exception as error:
            if not is_outage(error):
                raise
            return render(request, "participant/not_erased.html", status=503)
        return render(request, "participant/erased.html", context)


def _giving_up_the_place(participant: Participant) -> dict[str, Any]:
    name = Recruit.objects.filter(participant=participant).values_list("name", flat=True).first()
    way_back = participant.phase_design.recruiter.way_back("no_consent", name or "")
    return {"phase": participant.phase, "must_return": True, "way_back": way_back}


def _sent_again(request: HttpRequest) -> dict[str, Any]:
    """After a double click or a reload, only the form still knows which phase they left early."""
    slug, _, kind = request.POST.get("unfinished", "").partition("/")
    if not (phase := Phase.objects.filter(study__slug=slug, kind=kind).first()):
        return {}
    recruiter = phase.design.recruiter
    # A code is the same for everyone, but an address may need the id that has been erased.
    way_back = "codes" in recruiter.used_fields() and recruiter.way_back("no_consent")
    return {"phase": phase, "must_return": True, "way_back": way_back}


@never_cache
@require_safe
def download(request: HttpRequest, secret: UUID) -> HttpResponse:
    return own_data_response(get_object_or_404(_still_here(), secret=secret))


def _still_here() -> QuerySet[Participant]:
    return Participant.objects.filter(phase__study__deleted_slug="")


def _page(request: HttpRequest, secret: UUID, template: str) -> HttpResponse:
    if not (participant := _still_here().filter(secret=secret).first()):
        with translation.override(language_of_stranger(request)):
            return render(request, "participant/erased.html", {"unknown": True}, status=404)
    context = {
        "study": participant.study,
        "design": participant.version.design,
        "me": participant,
        "reused_in": studies_reusing(participant),
        "elsewhere": answers_elsewhere(participant),
        "terms": agreed_by(participant),
    }
    with translation.override(language_of(participant)):
        return render(request, template, context)
