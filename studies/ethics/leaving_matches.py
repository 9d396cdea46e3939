"""Taking someone out of the matches that they played."""

from uuid import UUID

from jobs.outages import despite_failure
from replays.models import Run
from studies.findings.live.rounds import EXCLUDED
from studies.live.checking import check_match
from studies.models import Match, Participant, Seat


def check_matches_of(participant: Participant) -> None:
    """Their partners' bonuses need the scores. Too slow for the transaction that erases."""
    unchecked = participant.seats.filter(run__state=Run.State.ENDED)
    for match_id in unchecked.values_list("match", flat=True):
        with despite_failure("A match could not be verified before its erasure."):
            check_match(match_id)


def leave_matches(participant: Participant) -> list[UUID]:
    """Gives their partners' runs, which hold this person's keys too and so must go.

    A human partner's seat stays, with their rating and their score.
    """
    _keep_exclusion(participant)
    theirs = Match.objects.filter(pk__in=participant.seats.values("match")).order_by("pk")
    # As a match's host does, before it adds to the runs.
    matches = list(theirs.select_for_update().values_list("pk", flat=True))
    partners = Seat.objects.filter(match__in=matches).exclude(participant=participant)
    runs = list(partners.exclude(run=None).values_list("run", flat=True))
    shared = partners.exclude(participant=None).values("match")
    Match.objects.filter(pk__in=matches).exclude(pk__in=shared).delete()
    return runs


def _keep_exclusion(participant: Participant) -> None:
    """Or the draws that they kept out of the verdict would return to it."""
    drawn = Match.objects.filter(draw__in=participant.seats.values("match__draw"))
    if not (participant.excluded_because or participant.turned_away):
        # A script among people.
        drawn = drawn.filter(simulated=False) if participant.simulated else drawn.none()
    for match in drawn.order_by("pk").select_for_update():
        match.flag(EXCLUDED)
        match.save(update_fields=["flags"])
