"""The pages that make and change a draft on Prolific."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.http import require_POST

from console.prolific.access import address, announce, in_words, listing_of, phase_view, site_of
from console.prolific.draft_form import DraftForm
from studies.errors import NotAllowed
from studies.launching import costs, drafts
from studies.launching.agreement import closed_door
from studies.launching.keeping_out import beyond_reach
from studies.launching.stating import choose_prolific
from studies.models import Listing, Phase
from studies.recruiting.prolific.client import Prolific
from studies.recruiting.prolific.errors import NotConnected, ProlificError
from studies.recruiting.prolific.tokens import client_for

FOUND_AGAIN = "Prolific had a study for this already. It is shown here, and no second was made."


@require_POST
@phase_view
def choose(request: HttpRequest, phase: Phase, pilot: bool) -> None:
    choose_prolific(phase)


@phase_view
def draft(request: HttpRequest, phase: Phase, pilot: bool) -> HttpResponse | None:
    if phase.design.recruiter.type != "prolific":
        raise NotAllowed(f"{phase} has another recruiter.")
    try:
        return _draft(request, client_for(phase.study), phase, pilot)
    except ProlificError as error:
        if request.method != "POST":
            raise
        # The form cannot be shown without Prolific's lists, and what was typed must not be lost.
        typed = [(name, value) for name, values in request.POST.lists() for value in values]
        context = {"study": phase.study, "error": in_words(error), "typed": typed}
        return render(request, "console/prolific/send_again.html", context)


def _draft(
    request: HttpRequest, client: Prolific, phase: Phase, pilot: bool
) -> HttpResponse | None:
    listing = phase.listings.filter(pilot=pilot).first()
    found = drafts.look(client, listing) if listing and listing.prolific_id else None
    if listing and listing.published_at:
        raise NotAllowed("It has been published, and Prolific then lets only its places change.")
    if not (projects := drafts.projects_of(client)):
        raise NotAllowed("This account has no project. Make one in a workspace on Prolific.")
    studies = client.studies()
    form = DraftForm(request.POST or None, phase, pilot, projects, studies)
    if listing:
        form.start_from(listing, found)
    if form.is_valid():
        try:
            return _save(request, client, form, pilot, listing)
        except ProlificError as error:
            form.add_error(None, in_words(error))
    in_account = {each.id for each in studies}
    came = phase.recruits.filter(pilot=pilot).exists()
    context = {
        "study": phase.study,
        "phase": phase,
        "pilot": pilot,
        "back": address("prolific", phase, pilot),
        "form": form,
        "found": found,
        "lost": not found and drafts.made_for(phase, pilot, studies),
        "is_also_by_hand": came,
        "always_out": [each for each in form.always_out if each.prolific_id in in_account],
        "beyond_reach": list(beyond_reach(phase, pilot, True, in_account)),
        "for_script": {
            "currencies": {each.id: each.balance.currency for each in projects},
            "rates": {name: rates._asdict() for name, rates in costs.HOURLY.items()},
        },
    }
    return render(request, "console/prolific/draft.html", context)


def _save(
    request: HttpRequest, client: Prolific, form: DraftForm, pilot: bool, listing: Listing | None
) -> HttpResponse:
    choices, site = form.choices(), site_of(request)
    for_attention = form.cleaned_data.get("for_attention", False)
    if listing and listing.prolific_id:
        drafts.change_draft(client, listing, choices, site, for_attention)
        announce(request, listing, "the draft was saved")
    else:
        project, now = form.projects[choices.project], timezone.now()
        listing, is_new = drafts.make_draft(
            client, form.phase, pilot, choices, project, site, now, for_attention
        )
        if is_new:
            announce(request, listing, "the draft was made")
        else:
            messages.info(request, FOUND_AGAIN)
    return redirect(listing)


@require_POST
@phase_view
def bring_in_step(request: HttpRequest, phase: Phase, pilot: bool) -> HttpResponse | None:
    listing = listing_of(phase, pilot)
    drafts.bring_in_step(client_for(phase.study), listing, site_of(request))
    announce(request, listing, "the draft was brought in step with the design")
    if closed_door(listing, timezone.now()):
        return None
    return redirect(address("prolific-publish", phase, pilot))


@require_POST
@phase_view
def discard(request: HttpRequest, phase: Phase, pilot: bool) -> None:
    if not (listing := phase.listings.filter(pilot=pilot).first()):
        return
    try:
        drafts.discard(client_for(phase.study), listing, timezone.now())
        announce(request, listing, "the draft was deleted")
    except NotConnected:
        if listing.status not in (Listing.Status.UNCONFIRMED, Listing.Status.UNPUBLISHED):
            raise
        listing.delete()
        announce(request, listing, "the draft was forgotten here, and remains on Prolific")
