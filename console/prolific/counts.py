"""Asking Prolific now, and overruling its verdict on an id."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from console.access import researcher, study_view
from console.prolific.access import address, is_of_pilot
from studies.models import Study
from studies.recruiting.prolific.polling import poll
from studies.recruiting.prolific.standing import reinstate

OUT_OF_DATE = "That page was out of date, so nothing has been changed."


@require_POST
@study_view
def poll_now(request: HttpRequest, study: Study, kind: str) -> HttpResponse:
    phase = get_object_or_404(study.phases, kind=kind)
    pilot = is_of_pilot(request, phase)
    if not (listing := phase.listings.published().filter(pilot=pilot).first()):
        messages.error(request, OUT_OF_DATE)
    elif poll(listing):
        messages.success(request, "Compared with Prolific just now.")
    else:
        messages.error(request, f"Nothing was compared. {listing.trouble}")
    return redirect(address("prolific", phase, pilot))


@require_POST
@study_view
def count_after_all(request: HttpRequest, study: Study, kind: str) -> HttpResponse:
    phase = get_object_or_404(study.phases, kind=kind)
    recruit = phase.recruits.filter(name=request.POST.get("who", "").replace("\0", "")).first()
    if reinstate(recruit, researcher(request)):
        messages.success(request, "They are no longer left out for their id.")
    else:
        messages.error(request, OUT_OF_DATE)
    return redirect(address("prolific", phase, is_of_pilot(request, phase)))
