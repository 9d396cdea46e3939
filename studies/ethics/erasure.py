"""Erasing a participant, with all that was made from them."""

from functools import partial

from django.contrib.auth.models import User
from django.db import connection
from django.dispatch import Signal

from jobs.models import Job
from replays.models import Run
from studies.database.small_steps import commit
from studies.ethics import ledger
from studies.ethics.leaving_matches import check_matches_of, leave_matches
from studies.ethics.leaving_pools import leave_pools
from studies.judging.withdrawn_runs import clear_later, clear_withdrawn_runs
from studies.models import ClipSet, LogEntry, Participant
from studies.models.pool import WITHDRAWN
from studies.pool.origins import later_studies, studies_reusing
from studies.recruiting.erasing import detach_recruit, verify_for_bonus

# Sent in the transaction that erases a `participant`, while their rows are still there.
erasing = Signal()


def erase(participant: Participant, by: User | None = None) -> None:
    """Leaves a nameless count, and any payment owed. `by` is a researcher who was asked to."""
    # First, so that nobody is told of an erasure which a restore could undo.
    ledger.write(ledger.of_participant(participant))
    erase_rows_of(participant, by, "" if by else "by themselves")


def erase_rows_of(participant: Participant, by: User | None, detail: str) -> None:
    """They vanish in one short transaction. Their clips, which many may have judged, follow."""
    check_matches_of(participant)
    verify_for_bonus(participant)
    commit(partial(_vanish, participant, by, detail))
    clear_withdrawn_runs(participant.study)
    empty_the_log()


def _vanish(participant: Participant, by: User | None, detail: str) -> None:
    study, row = participant.study, Participant.objects.filter(pk=participant.pk)
    # The participant and then the study, in the order in which their own pages lock them.
    if not row.lock():
        return
    study.lock()
    study.derived.all().delete()
    erasing.send(Participant, participant=participant)
    study.log.filter(detail=str(participant)).update(detail="someone who later withdrew")
    owed_pay = detach_recruit(participant)
    participant.phase.withdrawals.create(counted=participant.counted, owed_pay=owed_pay)
    study.log.create(user=by, action=LogEntry.Action.ERASED, detail=detail)

    runs = [*participant.rounds.values_list("run", flat=True), *leave_matches(participant)]
    subjects = [*runs, *participant.takes.values_list("pk", flat=True)]
    Job.objects.filter(key__in=map(str, subjects)).delete()
    _from_later_studies(participant)
    pooled = leave_pools(ClipSet.objects.filter(round__participant=participant), WITHDRAWN)
    for run in pooled:
        clear_later(run, study)
    Run.objects.filter(pk__in=runs).exclude(pk__in=pooled).delete()
    row.delete()


def _from_later_studies(player: Participant) -> None:
    """Even one without a run of theirs may have counted them, in its table of the players."""
    for later in later_studies(player.study):
        later.lock()
        later.derived.all().delete()
    for later in studies_reusing(player):
        detail = f"a player of {player.study.slug}, whose runs were reused here"
        later.log.create(action=LogEntry.Action.ERASED, detail=detail)


def empty_the_log() -> None:
    """SQLite overwrites deleted rows in the database, but they would linger in its log."""
    if connection.vendor != "sqlite" or connection.in_atomic_block:
        return
    with connection.cursor() as cursor:
        (patience,) = cursor.execute("PRAGMA busy_timeout").fetchone()
        # Nobody can write while this waits for readers, such as a backup. A chore tries again.
        cursor.execute("PRAGMA busy_timeout=200")
        try:
            cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        finally:
            cursor.execute(f"PRAGMA busy_timeout={patience}")
