"""What counts, and what is analysed.

Pilots never count, and scripts only in a demo. What counts is exported. The analysis then leaves
out practice, dropped sets and excluded participants.
"""

from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet

from replays.models import Run
from studies.models import Choice, Judgment, Member, Note, Participant, Round, Seat, Showing, Study
from studies.models.pool import ClipSets

SOUND = Q(state=Run.State.CHECKED, flags=[])


def counted_participants(study: Study) -> QuerySet[Participant]:
    everyone = Participant.objects.filter(phase__study=study)
    if study.viewed_as_pilot:
        return everyone.filter(pilot=True, simulated=False)
    return everyone.counted()


def counted_sets(study: Study) -> ClipSets:
    """A pilot's judges may have been shown any set."""
    return study.sets.filter(simulated=False) if study.viewed_as_pilot else study.sets.counted()


def counted_members(study: Study) -> QuerySet[Member]:
    return Member.objects.filter(clip_set__in=counted_sets(study), clip__isnull=False)


def counted_showings(study: Study) -> QuerySet[Showing]:
    return Showing.objects.filter(
        trial__judge__in=counted_participants(study), member__in=counted_members(study)
    )


def analysed_members(study: Study) -> QuerySet[Member]:
    return Member.objects.filter(clip_set__in=counted_sets(study).kept(), clip__isnull=False)


def analysed_runs(study: Study) -> QuerySet[Run]:
    """The players' scored runs that were not flagged, their agent partners', and the sets'."""
    return Run.objects.filter(SOUND, pk__in=candidate_runs(study))


def candidate_runs(study: Study) -> QuerySet[Any, Any]:
    """The ids of the runs that are analysed if they are `SOUND`."""
    players = counted_participants(study).filter(excluded_because="")
    rounds = Round.objects.filter(participant__in=players, purpose=Round.Purpose.SCORED)
    ways_in: list[QuerySet[Any, Any]] = [
        rounds.order_by().values("run"),
        analysed_members(study).values("run"),
    ]
    if study.design.live:
        ways_in.append(agent_partners(players).order_by().values("run"))
    # With one list of ids, and not one for each way in, the database looks each run up once.
    return ways_in[0].union(*ways_in[1:])


def agent_partners(players: QuerySet[Participant]) -> QuerySet[Seat]:
    """The seats in which agents played live with these people."""
    return Seat.objects.filter(participant=None, match__seats__participant__in=players)


def analysed_judges(study: Study) -> QuerySet[Participant]:
    judges = counted_participants(study).filter(phase__kind="judge", excluded_because="")
    if study.design.judge and study.design.judge.exclude.unfinished:
        return judges.exclude(finished_at=None)
    return judges


def analysed_showings(study: Study) -> QuerySet[Showing]:
    return Showing.objects.filter(
        trial__judge__in=analysed_judges(study),
        trial__practice=False,
        member__in=analysed_members(study),
    )


def analysed_judgments(study: Study) -> QuerySet[Judgment]:
    return Judgment.objects.filter(_is_of_an_analysed_showing(study))


def analysed_choices(study: Study) -> QuerySet[Choice]:
    """Ties too, and no pair of humans that has lost one of its two sets."""
    analysed = analysed_showings(study).filter(pk=OuterRef("pk"))
    left_out = Showing.objects.filter(~Exists(analysed), trial=OuterRef("trial"))
    return Choice.objects.filter(~Exists(left_out), trial__judge__phase__study=study)


def analysed_notes(study: Study) -> QuerySet[Note]:
    return Note.objects.filter(_is_of_an_analysed_showing(study))


def _is_of_an_analysed_showing(study: Study) -> Exists:
    """Asked of each row, so that SQLite need not list every showing for one page of notes."""
    return Exists(analysed_showings(study).filter(pk=OuterRef("showing")))
