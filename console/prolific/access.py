"""Which listing a page is about."""

from collections.abc import Callable
from functools import wraps

from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse

from console.access import researcher, study_view
from studies.errors import NotAllowed
from studies.models import Listing, LogEntry, Phase, Study
from studies.recruiting.prolific.errors import ProlificError, Unknown

MAY_HAVE_ACTED = "It may have made the change all the same. Look at its status before you repeat."


def is_of_pilot(request: HttpRequest, phase: Phase) -> bool:
    """`?pilot` or `?main` says. Without either, it is the pilot while one runs."""
    if "main" in request.GET:
        return False
    return "pilot" in request.GET or phase.state == Phase.State.PILOT


def address(route: str, phase: Phase, pilot: bool) -> str:
    path = reverse(f"console:{route}", args=[phase.study.slug, phase.kind])
    return f"{path}?{'pilot' if pilot else 'main'}"


def site_of(request: HttpRequest) -> str:
    """The public one, even if the console is opened on the server itself."""
    return settings.PUBLIC_URL or request.build_absolute_uri("/").rstrip("/")


def phase_view(
    view: Callable[[HttpRequest, Phase, bool], HttpResponse | None],
) -> Callable[..., HttpResponseBase]:
    """With no response, or with a refusal, it leads back to the phase's page for Prolific."""

    @study_view
    @wraps(view)
    def guarded(request: HttpRequest, study: Study, kind: str) -> HttpResponse:
        phase = get_object_or_404(study.phases, kind=kind)
        pilot = is_of_pilot(request, phase)
        try:
            if response := view(request, phase, pilot):
                return response
        except (NotAllowed, ProlificError) as error:
            messages.error(request, in_words(error))
        return redirect(address("prolific", phase, pilot))

    return guarded


def in_words(error: Exception) -> str:
    return f"{error} {MAY_HAVE_ACTED}" if isinstance(error, Unknown) else str(error)


def listing_of(phase: Phase, pilot: bool) -> Listing:
    if not (listing := phase.listings.filter(pilot=pilot).exclude(prolific_id="").first()):
        raise NotAllowed("There is no draft on Prolific yet.")
    return listing


def announce(request: HttpRequest, listing: Listing, what: str) -> None:
    """To the owner, and in the study's log."""
    detail, log = f"{listing}: {what}", listing.phase.study.log
    log.create(user=researcher(request), action=LogEntry.Action.PROLIFIC, detail=detail)
    messages.success(request, f"{detail}.")
