"""Deleting a study. It vanishes at once, and a worker then deletes its rows in small steps."""

import secrets
import time
from collections.abc import Iterator
from functools import partial
from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import Exists, Model, OuterRef, Q, QuerySet

from jobs.models import Job
from jobs.queue import enqueue
from jobs.registry import Progress, job
from replays.models import Clip, Run, StoredLevel
from studies.database.small_steps import commit, small_steps
from studies.ethics import ledger
from studies.ethics.erasure import empty_the_log
from studies.ethics.leaving_pools import leave_pools
from studies.judging.withdrawn_runs import clear_later, clear_withdrawn_runs
from studies.models import ClipSet, Match, Participant, Recruit, Study, Submission, Ticket
from studies.models.pool import DELETED
from studies.pool.origins import ORIGIN, later_studies

DELETE, GROUP = "delete-study", "deleted-studies"
# Then the job goes to the back of its queue.
SECONDS_A_TURN = 2


def delete_study(study: Study) -> None:
    """Hidden first, so that the ledger never lists a study that has stayed live."""
    hide(study)
    # Its participants can no longer withdraw, so a restore must not bring them back.
    ledger.write(ledger.of_study(study))


@transaction.atomic
def hide(study: Study) -> None:
    """Its links end, and its slug is free again."""
    hidden = {"deleted_slug": study.slug, "slug": f"deleted-{secrets.token_hex(16)}"}
    Study.objects.filter(pk=study.pk).update(**hidden)
    _take_back_its_runs(study)
    enqueue(DELETE, study.pk, GROUP)


def _take_back_its_runs(study: Study) -> None:
    """Its players can no longer withdraw, so no later study may keep their runs."""
    for later in later_studies(study):
        later.lock()
        later.derived.all().delete()
    reused = ClipSet.objects.filter(**{ORIGIN: study}).exclude(study=study)
    for run in leave_pools(reused, DELETED):
        clear_later(run, study)


@job(DELETE)
def delete_for_a_while(study_id: str, progress: Progress) -> None:
    if not (study := Study.with_deleted.filter(pk=study_id).first()):
        return
    ledger.write(ledger.of_study(study))
    until = time.monotonic() + SECONDS_A_TURN
    if any(time.monotonic() > until for _ in steps_to_delete(study)):
        enqueue(DELETE, study_id, GROUP)


def runs_of(study: Study) -> QuerySet[Run]:
    """Not those that it reuses."""
    pooled = Q(memberships__clip_set__study=study, round=None)
    seated = Q(match_seat__match__phase__study=study)
    own = Q(round__participant__phase__study=study) | pooled | seated
    return Run.objects.filter(pk__in=Run.objects.filter(own))


def clips_of(study: Study) -> QuerySet[Clip]:
    """Also those of reused runs, as each study makes its own."""
    return Clip.objects.filter(pk__in=study.sets.values("members__clip"))


def steps_to_delete(study: Study) -> Iterator[None]:
    """Runs, levels and jobs have no key to a study, so they go while they can still be found."""
    people = Participant.objects.filter(phase__study=study)
    clear_withdrawn_runs(study)
    yield from _each_of(Job.objects.filter(group=study.group))
    # In this order, so that no step takes much else with it.
    yield from small_steps(people.filter(phase__kind="judge"), _delete_people)
    agents = Run.objects.filter(memberships__clip_set__study=study, round=None)
    yield from small_steps(agents, _delete_runs)
    partners = Run.objects.filter(match_seat__match__phase__study=study, round=None)
    yield from small_steps(partners, _delete_runs)
    yield from _each_of(Match.objects.filter(phase__study=study))
    yield from _each_of(clips_of(study))
    yield from small_steps(people, _delete_people)
    yield from _each_of(Recruit.objects.filter(phase__study=study))
    yield from _each_of(Submission.objects.filter(listing__phase__study=study))
    yield from _each_of(Ticket.objects.filter(phase__study=study))
    yield from _each_of(study.sets.all())
    yield from _each_of(study.log.all())
    commit(partial(_delete_the_rest, study))
    empty_the_log()


def _each_of(rows: QuerySet[Any]) -> Iterator[None]:
    model: type[Model] = rows.model
    return small_steps(rows, lambda ids: model._base_manager.filter(pk__in=ids).delete())


def _delete_people(ids: list[UUID]) -> None:
    people = Participant.objects.filter(pk__in=ids)
    people.lock()
    _delete_runs(list(Run.objects.filter(round__participant__in=ids).values_list("pk", flat=True)))
    people.delete()


def _delete_runs(ids: list[UUID]) -> None:
    runs = Run.objects.filter(pk__in=ids)
    levels = set(runs.values_list("level", flat=True))
    runs.only("pk").delete()
    in_use = Exists(Run.objects.filter(level=OuterRef("pk")))
    StoredLevel.objects.filter(~in_use, pk__in=levels).delete()


def _delete_the_rest(study: Study) -> None:
    """With whatever a request or a job that was under way has added."""
    row = Study.with_deleted.filter(pk=study.pk)
    if row.select_for_update(no_key=True).exists():
        _delete_runs(list(runs_of(study).values_list("pk", flat=True)))
        clips_of(study).delete()
        Job.objects.filter(Q(group=study.group) | Q(kind=DELETE, key=study.pk)).delete()
        row.delete()
