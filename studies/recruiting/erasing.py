"""What stays of a recruiter's record when its participant is erased."""

from django.utils import timezone

from jobs.outages import despite_failure
from replays.models import Run
from replays.runs import check_run
from studies.models import Participant, Recruit, Round, Submission
from studies.models.recruiting import MAY_BE_PAID
from studies.recruiting.bonuses import scores_of


def verify_for_bonus(participant: Participant) -> None:
    """Scores the runs that no worker has reached. Too slow for the transaction that erases."""
    if not Recruit.objects.to_pay().filter(participant=participant).exists():
        return
    scored = Run.objects.filter(round__participant=participant, round__purpose=Round.Purpose.SCORED)
    for run in scored.filter(state=Run.State.ENDED, match_seat=None):
        # A second click may have erased the run. In any case, a withdrawal must go on.
        with despite_failure("A run could not be verified before its erasure."):
            check_run(run)


def detach_recruit(participant: Participant) -> bool:
    """Keeps no more than a payment that is still owed needs. Call it while their runs exist.

    Says whether they count towards the ceiling on the number paid.
    """
    record = Recruit.objects.filter(participant=participant)
    if not (recruit := record.first()):
        # Asked afresh: they may have finished since `participant` was loaded.
        finished = Participant.objects.filter(pk=participant.pk).exclude(finished_at=None)
        return finished.counted().exists()
    record.not_owed().delete()
    theirs = Submission.objects.filter(listing__phase=recruit.phase_id, name=recruit.name)
    theirs.update(changed_at=timezone.now())
    theirs.forget_needless_ids()
    record.update(
        participant=None,
        session="",
        kept_score=scores_of([recruit]).means.get(participant.pk),
        # The exact time would match their row in an export that was made earlier.
        created_at=recruit.created_at.replace(hour=0, minute=0, second=0, microsecond=0),
    )
    return recruit.outcome in MAY_BE_PAID and not (recruit.left_out or recruit.pilot)
