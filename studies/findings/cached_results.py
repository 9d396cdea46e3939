"""Asking for something that takes a while to compute from a study's data."""

import hashlib
import json
from collections.abc import Callable
from contextlib import ExitStack
from datetime import datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from django.db import transaction
from django.utils import timezone

from jobs.models import Job
from jobs.queue import enqueue
from jobs.registry import Progress, job
from replays.files import claim, new_file, release
from studies.findings import stamp
from studies.models import Derived, Participant, Study

COMPUTE = "derive"
# With more participants, checking a result takes too long for a page, so a worker does it.
CHECKED_BY_PAGES_UP_TO = 2000
# A worker's check stands for long enough that the page which waited for it can load again.
JUST_CHECKED = timedelta(seconds=10)
CHECKED_TOGETHER = timedelta(minutes=10)


class Request(NamedTuple):
    study: Study
    options: dict[str, Any]
    progress: Progress
    # A file that is written here is stored with the result.
    out: Path


# Gives plain JSON data.
Compute = Callable[[Request], Any]

_KINDS: dict[str, Compute] = {}
_MADE_ONCE: set[str] = set()
_PREPARED_BY: dict[str, Callable[[Request], None]] = {}


def computes(
    kind: str, *, once: bool = False, prepare: Callable[[Request], None] | None = None
) -> Callable[[Compute], Compute]:
    """Its module must be imported by `studies.tasks`, so that workers know it.

    It is made again whenever anything that it read has changed, unless it is made `once`, as the
    record of a moment. It may write to the database only then, or in `prepare`, which runs first.
    """

    def register(compute: Compute) -> Compute:
        _KINDS[kind] = compute
        if once:
            _MADE_ONCE.add(kind)
        if prepare:
            _PREPARED_BY[kind] = prepare
        return compute

    return register


class Result(NamedTuple):
    """The latest that there is. `job` is set while a newer one is pending, or has failed."""

    row: Derived
    job: Job | None
    # False too if a worker has yet to find out.
    outdated: bool = False

    @property
    def content(self) -> Any:
        return self.row.content

    @property
    def made(self) -> bool:
        return self.row.made_at is not None


def ask(study: Study, kind: str, **options: Any) -> Result:
    """Has a worker make it, unless it is known to be up to date."""
    return ask_together(study, {kind: options})[0]


def ask_together(study: Study, wanted: dict[str, dict[str, Any]]) -> list[Result]:
    """Several kinds, with their options, for one page.

    In a large study one check would lapse while the page waits for another, and so on for ever.
    So while any is pending or has just been checked, the others' recent checks still stand.
    """
    rows = [_find_row(study, kind, options) for kind, options in wanted.items()]
    # A failure waits for a retry: asking again on each page view would hide its cause.
    states = [(row, _job(row), _is_fresh(row)) for row in rows]
    is_under_way = any(fresh or (job and job.state != "failed") for _, job, fresh in states)
    results = []
    for row, pending, fresh in states:
        is_recent = row.made_at and abs(timezone.now() - row.made_at) < CHECKED_TOGETHER
        stands = fresh or (fresh is None and is_under_way and is_recent)
        owed = pending or (None if stands else enqueue(COMPUTE, row.pk, study.group))
        results.append(Result(row, owed, outdated=fresh is False))
    return results


def made_before(study: Study, kind: str) -> list[Result]:
    """Without asking for anything, newest first."""
    return [Result(each, _job(each)) for each in study.derived.filter(kind=kind).order_by("-pk")]


def made_since(study: Study, kind: str, moment: datetime, **options: Any) -> Result | None:
    """Without asking for anything, and however much has changed since it was made."""
    row = _find_row(study, kind, options)
    return Result(row, None) if row.made_at and row.made_at >= moment else None


def current(study: Study, kind: str, **options: Any) -> Any:
    """Up to date, even if that means computing it here and now. For workers and commands."""
    row = _find_row(study, kind, options)
    _bring_up_to_date(row, lambda share: None)
    return row.content


@job(COMPUTE)
def compute_result(row_id: str, progress: Progress) -> None:
    if row := Derived.objects.filter(pk=row_id).first():
        _bring_up_to_date(row, progress)


def _find_row(study: Study, kind: str, options: dict[str, Any]) -> Derived:
    options = options | {"pilot": True} if study.viewed_as_pilot else options
    key = hashlib.sha256(json.dumps(options, sort_keys=True).encode()).hexdigest()[:32]
    if found := study.derived.filter(kind=kind, key=key).first():
        return found
    with transaction.atomic():
        # An erasure that is under way would miss the new row, and a worker would not yet see it.
        study.lock()
        return study.derived.get_or_create(kind=kind, key=key, defaults={"options": options})[0]


def _job(row: Derived) -> Job | None:
    return Job.objects.filter(kind=COMPUTE, key=str(row.pk)).exclude(state="done").first()


def _is_fresh(row: Derived) -> bool | None:
    """None if only a worker can tell."""
    if not row.made_at or row.kind in _MADE_ONCE:
        return bool(row.made_at)
    size = Participant.objects.filter(phase__study=row.study_id).count()
    # A worker on another machine may have other software, and only it can check its own stamp.
    if size <= CHECKED_BY_PAGES_UP_TO and stamp.is_of_this_software(row.stamp):
        return stamp.holds(row.stamp)
    return True if abs(timezone.now() - row.made_at) < JUST_CHECKED else None


def _bring_up_to_date(row: Derived, progress: Progress) -> None:
    with TemporaryDirectory() as folder, ExitStack() as stack:
        out, name = Path(folder) / "out", ""
        if not (made := _made_again(row, progress, out)):
            Derived.objects.filter(pk=row.pk).update(made_at=timezone.now())
            return
        row.content, row.stamp = made
        if out.exists():
            with out.open("rb") as file:
                name = stack.enter_context(new_file("derived", file))
        _keep(row, name)


def _made_again(row: Derived, progress: Progress, out: Path) -> tuple[Any, str] | None:
    """Its content and stamp. None if it is up to date."""

    def request() -> Request:
        # Loaded here, so that its design is among the things that were read.
        study = Study.objects.get(pk=row.study_id)
        study = study.as_pilot() if row.options.get("pilot") else study
        return Request(study, row.options, progress, out)

    def compute() -> Any:
        return _KINDS[row.kind](request())

    if prepare := _PREPARED_BY.get(row.kind):
        if stamp.holds(row.stamp):
            return None
        prepare(request())
    if row.kind in _MADE_ONCE:
        return compute(), ""
    return stamp.renewed("" if prepare else row.stamp, compute)


@transaction.atomic
def _keep(row: Derived, name: str) -> None:
    """Unless its row was deleted meanwhile."""
    locked = Derived.objects.select_for_update().filter(pk=row.pk)
    release(locked.values_list("file", flat=True).first())
    made = {"stamp": row.stamp, "content": row.content, "made_at": timezone.now()}
    if locked.update(file=name, **made) and name:
        claim(name)
