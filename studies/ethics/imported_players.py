"""Erasing someone whose runs came in a table of paths, and who so was never a participant."""

from collections.abc import Callable
from functools import partial

from django.contrib.auth.models import User

from replays.models import HUMAN
from studies.database.small_steps import commit
from studies.ethics import ledger
from studies.ethics.erasure import empty_the_log
from studies.judging.withdrawn_runs import clear_later, clear_withdrawn_runs
from studies.models import LogEntry, Member, Study
from studies.models.pool import WITHDRAWN
from studies.pool.paths.stored import members_of, who_played


def erase_player(study: Study, who: str, by: User) -> None:
    """Also once judging has opened. Their sets stay as dropped, and no import brings them back."""
    # First, so that nobody is told of an erasure which a restore could undo.
    ledger.write(entry := ledger.of_player(study, who))
    erase_listed(study, {entry}, by)


def withdrawals_from(study: Study) -> Callable[[str], bool]:
    entries = ledger.read()
    return lambda who: ledger.of_player(study, who) in entries


def erase_listed(study: Study, entries: set[str], by: User | None = None) -> int:
    """Those of its players whom these entries of the ledger name. Gives their number."""
    if not (players := {who_played(each.run) for each in _listed(study, entries)}):
        return 0
    commit(partial(_leave_the_pool, study, entries, by))
    clear_withdrawn_runs(study)
    empty_the_log()
    return len(players)


def _listed(study: Study, entries: set[str]) -> list[Member]:
    people = members_of(study).filter(source=HUMAN).select_related("run__level").defer("run__path")
    return [each for each in people if ledger.of_player(study, who_played(each.run)) in entries]


def _leave_the_pool(study: Study, entries: set[str], by: User | None) -> None:
    study.lock()
    if not (members := _listed(study, entries)):
        return
    sets = study.sets.filter(members__in=members, dropped_because="")
    sets.update(dropped_because=WITHDRAWN, dropped_source=HUMAN)
    study.derived.all().delete()
    detail = "a player in the table of paths" + ", as the ledger of erasures asks" * (not by)
    study.log.create(user=by, action=LogEntry.Action.ERASED, detail=detail)
    for member in members:
        clear_later(member.run_id, study)
