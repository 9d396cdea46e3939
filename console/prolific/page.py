"""A phase's page for Prolific: where its listing stands, and what to do next."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils import timezone

from console.access import study_view
from console.prolific.access import is_of_pilot, site_of
from studies.launching import codes, costs, drafts, publishing
from studies.launching.agreement import closed_door, disagreements_of
from studies.launching.choices import as_text
from studies.launching.keeping_out import blocked_in
from studies.launching.terms import devices_in_words
from studies.models import Listing, Study
from studies.recruiting.prolific import replies
from studies.recruiting.prolific.client import Prolific
from studies.recruiting.prolific.errors import NotConnected, NotFound, ProlificError
from studies.recruiting.prolific.tokens import client_for

SECONDS_A_CALL = 10


@study_view
def page(request: HttpRequest, study: Study, kind: str) -> HttpResponse:
    phase = get_object_or_404(study.phases, kind=kind)
    pilot = is_of_pilot(request, phase)
    listing = phase.listings.filter(pilot=pilot).first()
    context: dict[str, Any] = {
        "study": study,
        "phase": phase,
        "pilot": pilot,
        "which": "pilot" if pilot else "main",
        "listing": listing,
        "offers_pilot": not phase.opened_at or phase.listings.filter(pilot=True).exists(),
        "is_connected": True,
    }
    found = None
    try:
        client = client_for(study, SECONDS_A_CALL)
        if listing and (listing.prolific_id or drafts.confirm(client, listing)):
            found = drafts.look(client, listing)
            context |= as_on_prolific(request, client, listing, found)
    except NotConnected:
        context["is_connected"] = False
    except ProlificError as error:
        context |= {"trouble": str(error), "is_gone": isinstance(error, NotFound) and not found}
    if listing and listing.published_at:
        context["door"] = closed_door(listing, timezone.now())
    context["disagreements"] = disagreements_of(phase, timezone.now())
    return render(request, "console/prolific/page.html", context)


def as_on_prolific(
    request: HttpRequest, client: Prolific, listing: Listing, found: replies.Study
) -> dict[str, Any]:
    review = publishing.review(client, listing, found, site_of(request), timezone.now())
    endings = {code: codes.ENDINGS[name].who for name, code in listing.phase.design.recruiter.codes}
    hourly = costs.hourly(found.reward, found.estimated_completion_time)
    return {
        "review": review,
        "found": found,
        "description": as_text(found.description),
        "devices": devices_in_words(found),
        "kept_out": len(blocked_in(found.filters)),
        "screeners": len(found.filters) - bool(blocked_in(found.filters)),
        "hourly": hourly,
        "rates": costs.HOURLY.get(listing.currency),
        "screen_out": found.screen_out_payment,
        "codes": [
            (endings.get(each.code, "Not in the design"), each.code, codes.consequence(each))
            for each in found.completion_codes
        ],
    }
