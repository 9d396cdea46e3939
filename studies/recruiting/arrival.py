"""Reading a recruiter's link."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from django.db.models import Q, QuerySet

from studies.database.inserting import insert
from studies.database.prepared import Blank, Prepared
from studies.identity.browsers import browser_in
from studies.identity.refusals import Refused
from studies.models import Participant, Phase, Recruit, Study, Submission

# Never filled in, such as {{%PROLIFIC_PID%}} or %SURVEY_CODE%.
PLACEHOLDER = re.compile(r"^THEIR-ID$|[%{}\[\]<>]")
# Safe in a list of `id,amount`, and in a spreadsheet.
AN_ID = re.compile(r"\w[\w.@:-]{0,99}", re.ASCII)


class Arrival(NamedTuple):
    name: str
    session: str = ""
    # The recruiter's id of the study that sent them, as the link has it.
    listing: str = ""
    # As on `Recruit`, once Prolific has been asked.
    standing: str = ""
    # They may have been sent in place of someone whose leaving we have not heard of.
    may_replace: bool = False


def names_someone(phase: Phase, query: Mapping[str, str]) -> bool:
    parameter = phase.design.recruiter.id_parameter
    return bool(parameter and parameter.lower() in map(str.lower, query))


def arrival_at(phase: Phase, query: Mapping[str, str]) -> Arrival | None:
    if not names_someone(phase, query):
        return None
    recruiter = phase.design.recruiter
    given = {name.lower(): value.strip() for name, value in query.items() if name}
    name = given[recruiter.id_parameter.lower()]
    session = given.get(recruiter.session_parameter.lower(), "")
    if not name or PLACEHOLDER.search(name) or PLACEHOLDER.search(session):
        raise Refused("unfilled-link")
    if not (AN_ID.fullmatch(name) and AN_ID.fullmatch(session or name)):
        raise Refused("unusable-id")
    listing = given.get(recruiter.listing_parameter.lower(), "")
    return Arrival(recruiter.normalised(name), session, listing)


@Prepared
def _recruit(phase: Blank, name: Blank) -> QuerySet[Recruit]:
    return Recruit.objects.filter(phase=phase, name=name)


def recruit_of(phase: Phase, arrival: Arrival) -> Recruit | None:
    return _recruit.first(phase, arrival.name)


def returning(phase: Phase, arrival: Arrival) -> Participant | None:
    """Whoever came by this link before, even in another browser."""
    if not (recruit := recruit_of(phase, arrival)):
        return None
    if recruit.pilot and phase.opened_at:
        _keep_out_of_main_study(phase, recruit, arrival)
    if not recruit.participant or recruit.session.lower() != arrival.session.lower():
        raise Refused("took-part")
    return recruit.participant


def _keep_out_of_main_study(phase: Phase, recruit: Recruit, arrival: Arrival) -> None:
    """The pilot's way back must not complete an assignment of the main study."""
    if arrival.session and recruit.session.lower() != arrival.session.lower():
        raise Refused("earlier-study")
    # An id alone does not tell a new assignment from the old one, so they are not told to cancel.
    names_its_assignment = arrival.session or phase.design.recruiter.by_ticket
    if not names_its_assignment and recruit.participant and recruit.participant.has_ended:
        raise Refused("took-part")


def check_newcomer(phase: Phase, arrival: Arrival | None, cookies: Mapping[str, str]) -> None:
    """A pilot may be entered without a recruiter's id, so that researchers can try it."""
    recruiter = phase.design.recruiter
    if recruiter.id_parameter and not arrival and phase.state == Phase.State.OPEN:
        raise Refused("no-id")
    if arrival and recruiter.by_ticket and not phase.tickets.filter(name=arrival.name).exists():
        raise Refused("unknown-ticket")
    slugs = phase.design.not_after
    for earlier in Study.objects.filter(slug__in=slugs) if slugs else ():
        by_name = (
            arrival and Recruit.objects.filter(phase__study=earlier, name=arrival.name).exists()
        )
        browser = browser_in(earlier.slug, cookies)
        by_cookie = Participant.objects.filter(
            Q(browser=browser) | Q(second_browser=browser), phase__study=earlier
        )
        if by_name or (browser and by_cookie.exists()):
            raise Refused("earlier-study")


def register(participant: Participant, arrival: Arrival) -> None:
    """In the transaction that enrols them, so that a one-use link is used up exactly once."""
    phase = participant.phase
    if phase.design.recruiter.by_ticket and not phase.tickets.filter(name=arrival.name).delete()[0]:
        raise Refused("unknown-ticket")
    recruit = Recruit(
        phase=phase,
        participant_id=participant.pk,
        pilot=participant.pilot,
        name=arrival.name,
        session=arrival.session,
        standing=arrival.standing,
    )
    insert(recruit)
    if arrival.standing:
        Submission.objects.filter(listing__phase=phase).give_ids(arrival.session, arrival.name)
