"""Erasing again what the ledger lists, after a restore or an erasure that was cut short."""

from datetime import datetime
from typing import NamedTuple

from jobs.registry import regularly
from studies.ethics import ledger
from studies.ethics.deletion import hide, steps_to_delete
from studies.ethics.erasure import empty_the_log, erase_rows_of
from studies.ethics.imported_players import erase_listed
from studies.judging.withdrawn_runs import clear_withdrawn_runs
from studies.models import Participant, Study, Token

IDS_A_QUERY = 500


class Erased(NamedTuple):
    participants: int
    # Their entries.
    studies: list[str]


def enforce(entries: set[str]) -> Erased:
    studies = {ledger.of_study(study): study for study in Study.objects.all()}
    deleted = sorted(entries & studies.keys())
    for entry in deleted:
        hide(studies[entry])
    ids, count = ledger.participants_in(entries), 0
    for start in range(0, len(ids), IDS_A_QUERY):
        for participant in Participant.objects.filter(pk__in=ids[start : start + IDS_A_QUERY]):
            erase_rows_of(participant, None, "as the ledger of erasures asks")
            count += 1
    if any(entry.startswith("player-") for entry in entries):
        count += sum(erase_listed(study, entries) for study in Study.objects.all())
    for token in Token.objects.all():
        if ledger.of_token(token) in entries:
            token.delete()
    return Erased(count, deleted)


def finish_erasures() -> None:
    """Here and now, what workers would do in time."""
    clear_withdrawn_runs()
    for study in Study.with_deleted.exclude(deleted_slug=""):
        for _ in steps_to_delete(study):
            pass


@regularly
def enforce_the_ledger(now: datetime) -> None:
    empty_the_log()
    enforce(ledger.read())
