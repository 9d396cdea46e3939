"""Where a participant is, and moving them on."""

from datetime import datetime, timedelta
from typing import Any, NamedTuple

from django import forms
from django.db import transaction
from django.http import QueryDict
from django.utils import translation

from studies.flow.page import Page
from studies.flow.queries import locked_participant
from studies.flow.steps import PAGES
from studies.languages.choice import language_of
from studies.models import Participant
from studies.playing.consumer import turn_to_write
from studies.recruiting.leaving import send_off

A_MOMENT = timedelta(seconds=5)


class Visit(NamedTuple):
    page: Page[Any]
    # None after a form was taken or ignored: the browser should then ask for the page afresh.
    form: forms.Form | None
    language: str
    # Before this visit.
    had_ended: bool


@turn_to_write()
@transaction.atomic
def visit(
    slug: str, kind: str, browser: str, now: datetime, data: QueryDict | None
) -> Visit | None:
    """Shows or submits the current page. None if this browser has not consented."""
    if not (participant := locked_participant(slug, kind, browser)):
        return None
    before, language = _progress_of(participant), language_of(participant)
    had_ended = participant.has_ended
    with translation.override(language):
        page = _current_page(participant, now, answering=data is not None)
        form = page.form() if data is None else _submit(page, data)
    changed = [name for name, new in _progress_of(participant).items() if new != before[name]]
    # The page after a form is asked for at once, and that is no news.
    if changed or data is not None or abs(now - participant.seen_at) > A_MOMENT:
        participant.seen_at = now
        participant.save(update_fields=[*changed, "seen_at"])
    return Visit(page, form, language, had_ended)


def _submit(page: Page[Any], data: QueryDict) -> forms.Form | None:
    """Gives the form back if it has errors."""
    # A form from any other place is a repeat, or comes from an old tab.
    if data.get("place") != place_of(page):
        return None
    form = page.form(data)
    if form.is_valid() and page.save(form):
        page.participant.leave_step(page.now)
    return form if form.errors else None


def _progress_of(participant: Participant) -> dict[str, Any]:
    return {
        field.attname: getattr(participant, field.attname) for field in Participant._meta.fields
    }


def place_of(page: Page[Any]) -> str:
    return f"{page.participant}/{page.participant.position}/{page.part}"


class TurnedAwayPage(Page[Any]):
    def prepare(self) -> bool:
        self.way_back = send_off(self.participant)
        return True

    def context(self) -> dict[str, Any]:
        person = self.participant
        if person.turned_away != Participant.TurnedAway.SCREENED_OUT:
            return {"way_back": self.way_back}
        is_paid = person.phase_design.recruiter.pays_screen_outs
        listing = person.phase.listings.published().filter(pilot=person.pilot).first()
        # Only a draft that was made here tells us that the code for a screen-out pays nothing.
        is_unpaid = listing and not listing.pays_screen_outs
        return {"way_back": self.way_back, "is_paid_exit": is_paid, "must_return": is_unpaid}

    @property
    def template(self) -> str:
        return "participant/turned_away.html"

    def save(self, form: forms.Form) -> bool:
        return False


def _current_page(participant: Participant, now: datetime, answering: bool) -> Page[Any]:
    while not participant.turned_away:
        page = PAGES[participant.step.type](participant, participant.step, now, answering)
        if page.prepare():
            return page
        participant.leave_step(now)
    page = TurnedAwayPage(participant, participant.step, now)
    page.prepare()
    return page
