"""What follows here from someone's submissions: whether they hold a place, and are real."""

from collections import defaultdict

from django.contrib.auth.models import User
from django.db import transaction

from studies.cached_counts import forget_counts
from studies.models import Listing, LogEntry, Participant, Recruit, Submission
from studies.models.participants import BY_HAND, NOT_SENT
from studies.recruiting import payments

Standing = Recruit.Standing


def update_standings(listing: Listing) -> None:
    """Someone with several submissions has lost their place only if all of them are gone."""
    statuses: dict[str, dict[str, str]] = defaultdict(dict)
    named = listing.submissions.named().values_list("name", "prolific_id", "status")
    for name, submission_id, status in named:
        statuses[name][submission_id] = status
    recruits = listing.phase.recruits.filter(pilot=listing.pilot)
    for pk, name, session, was in recruits.values_list("pk", "name", "session", "standing"):
        theirs, is_doubted = statuses[name], was in (Standing.UNCHECKED, Standing.INVENTED)
        # A participant's id is no secret, so it alone proves nothing. A withdrawal leaves no more.
        if not theirs or (is_doubted and session and session.lower() not in theirs):
            continue
        if was == Standing.INVENTED:
            reinstate(recruits.filter(pk=pk).first())
        is_gone = all(status in Submission.GONE for status in theirs.values())
        if (standing := Standing.GONE if is_gone else Standing.CONFIRMED) != was:
            recruits.filter(pk=pk, session=session).update(standing=standing)


@transaction.atomic
def mark_invented(recruit: Recruit) -> None:
    """They are left out of payment and of the analysis. Nothing is deleted."""
    if not _change(recruit, Standing.UNCHECKED, Standing.INVENTED):
        return
    payments.leave_out(recruit.phase, [recruit.name])
    person = Participant.objects.filter(recruit=recruit.pk)
    for because in person.values_list("excluded_because", flat=True):
        if not because.startswith(BY_HAND):
            person.update(excluded_because=", ".join(filter(None, (NOT_SENT, because))))
    _note(recruit, LogEntry.Action.EXCLUDED, None, "someone whom Prolific did not send")


@transaction.atomic
def reinstate(recruit: Recruit | None, by: User | None = None) -> bool:
    """Undoes `mark_invented`, for good. Any other reason to exclude them stands."""
    if not (recruit and _change(recruit, Standing.INVENTED, "")):
        return False
    payments.put_back(recruit.phase, recruit.name)
    person = Participant.objects.filter(recruit=recruit.pk)
    for because in person.values_list("excluded_because", flat=True):
        person.update(excluded_because=because.removeprefix(NOT_SENT).removeprefix(", "))
    _note(recruit, LogEntry.Action.RESTORED, by, "someone whose id was taken for invented")
    return True


def _change(recruit: Recruit, before: str, after: str) -> bool:
    # The participant and then the study, in the order in which their own pages lock them.
    Participant.objects.filter(recruit=recruit.pk).lock()
    recruit.phase.study.lock()
    return bool(Recruit.objects.filter(pk=recruit.pk, standing=before).update(standing=after))


def _note(recruit: Recruit, action: LogEntry.Action, by: User | None, who: str) -> None:
    study = recruit.phase.study
    forget_counts(study)
    study.log.create(user=by, action=action, detail=f"{recruit.phase}: {who}")
