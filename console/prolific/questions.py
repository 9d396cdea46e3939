"""The questions before publishing, pausing, stopping and adding places, and their answers."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.http import require_POST

from console.prolific.access import address, announce, listing_of, phase_view, site_of
from console.prolific.page import as_on_prolific
from studies.errors import NotAllowed, Outdated
from studies.launching import drafts, publishing
from studies.launching.agreement import closed_door, disagreements_of
from studies.launching.costs import bill_of, money
from studies.launching.places import MOST_PLACES, room_for_more
from studies.launching.stating import state_as_listed
from studies.models import Listing, Phase
from studies.recruiting.prolific.tokens import client_for


class PlacesForm(forms.Form):
    more = forms.IntegerField(label="Places to add", min_value=1, max_value=MOST_PLACES)
    seen = forms.IntegerField(required=False)


def question_after_a_change(phase: Phase) -> str | None:
    """Where to go once the phase has changed its state."""
    found = disagreements_of(phase, timezone.now())
    # The pilot is stopped before the main study is published, but a pause is about the main one.
    for listing, disagreement in found if phase.state == Phase.State.OPEN else reversed(found):
        if disagreement.change not in (None, "restate"):
            return address(f"prolific-{disagreement.change}", phase, listing.pilot)
    return None


@phase_view
def publish(request: HttpRequest, phase: Phase, pilot: bool) -> HttpResponse | None:
    listing, client = listing_of(phase, pilot), client_for(phase.study)
    if request.method != "POST":
        context = as_on_prolific(request, client, listing, drafts.look(client, listing))
        if listing.status == Listing.Status.UNPUBLISHED:
            return _ask(request, listing, "publish", **context)
        return _tell(request, listing, False, "")
    try:
        seen = request.POST.get("seen", "")
        changed = publishing.publish(client, listing, site_of(request), seen, timezone.now())
    except Outdated as error:
        messages.error(request, str(error))
        return redirect(request.get_full_path())
    reward = money(listing.reward, listing.currency)
    return _tell(request, listing, changed, f"published, with {listing.places} places at {reward}")


@phase_view
def pause(request: HttpRequest, phase: Phase, pilot: bool) -> HttpResponse | None:
    listing = listing_of(phase, pilot)
    if request.method != "POST":
        return _ask(request, listing, "pause")
    return _tell(request, listing, publishing.pause(client_for(phase.study), listing), "paused")


@phase_view
def resume(request: HttpRequest, phase: Phase, pilot: bool) -> HttpResponse | None:
    listing = listing_of(phase, pilot)
    if request.method != "POST":
        return _ask(request, listing, "resume")
    changed = publishing.resume(client_for(phase.study), listing, site_of(request), timezone.now())
    return _tell(request, listing, changed, "resumed")


@phase_view
def stop(request: HttpRequest, phase: Phase, pilot: bool) -> HttpResponse | None:
    listing = listing_of(phase, pilot)
    if request.method != "POST":
        return _ask(request, listing, "stop")
    _tell(request, listing, publishing.stop(client_for(phase.study), listing), "stopped")
    # A pilot's study is stopped as the phase opens, and the main one is then to be published.
    onward = question_after_a_change(phase) if pilot and phase.opened_at else None
    return redirect(onward) if onward else None


@phase_view
def add_places(request: HttpRequest, phase: Phase, pilot: bool) -> HttpResponse | None:
    listing, client, now = listing_of(phase, pilot), client_for(phase.study), timezone.now()
    if request.method == "POST":
        if not (form := PlacesForm(request.POST)).is_valid():
            raise NotAllowed("Nothing was added: give a whole number of places.")
        more, seen = form.cleaned_data["more"], form.cleaned_data["seen"] or 0
        changed = publishing.add_places(client, listing, more, seen, site_of(request), now)
        return _tell(request, listing, changed, f"places raised from {seen} to {seen + more}")
    drafts.look(client, listing)
    if not listing.published_at:
        raise NotAllowed("It is still a draft.")
    room = room_for_more(listing, now)
    proposed = max(1, min(room.needed, room.allowed))
    form = PlacesForm({"more": request.GET.get("more", proposed)})
    context: dict[str, Any] = {"form": form, "room": room}
    if form.is_valid() and (more := form.cleaned_data["more"]) <= room.allowed:
        bill = bill_of(client, listing)
        # Starting a stopped study again also offers, and pays for, the places that it left empty.
        revived = room.vacant if listing.has_ended else 0
        cost = bill.of_more(more + revived, listing.reward)
        context |= {"more": more, "revived": revived, "bill": bill, "cost": cost}
    return _ask(request, listing, "add", **context)


@require_POST
@phase_view
def restate(request: HttpRequest, phase: Phase, pilot: bool) -> None:
    listing = listing_of(phase, pilot)
    drafts.look(client_for(phase.study), listing)
    state_as_listed(listing)
    announce(request, listing, "the design now has Prolific's codes and reward")


def _ask(request: HttpRequest, listing: Listing, what: str, **context: Any) -> HttpResponse:
    phase = listing.phase
    context |= {
        "study": phase.study,
        "phase": phase,
        "listing": listing,
        "which": "pilot" if listing.pilot else "main",
        "door": closed_door(listing, timezone.now()),
    }
    return render(request, f"console/prolific/questions/{what}.html", context)


def _tell(request: HttpRequest, listing: Listing, changed: bool, what: str) -> HttpResponse:
    if changed:
        announce(request, listing, what)
    else:
        now = f"{listing.status_in_words}, with {listing.places} places"
        messages.info(request, f"There was nothing to change. On Prolific it is {now}.")
    return redirect(listing)
