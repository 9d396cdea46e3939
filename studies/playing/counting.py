"""Counting, a few at a time, the runs that were checked before counts were kept."""

import time
from datetime import datetime
from uuid import UUID

from jobs.queue import enqueue
from jobs.registry import QUICK, Progress, job, regularly_on
from replays.counts import count
from replays.models import UNCOUNTED, Run
from studies.database.small_steps import small_steps

COUNT, GROUP = "count-runs", "upkeep"
# Then the job goes to the back of its queue.
SECONDS_A_TURN = 2


@regularly_on(QUICK)
def look_for_uncounted_runs(now: datetime) -> None:
    """Also a restored backup may bring some."""
    if Run.objects.filter(UNCOUNTED).exists():
        enqueue(COUNT, "all", GROUP)


@job(COUNT)
def count_for_a_while(key: str, progress: Progress) -> None:
    until = time.monotonic() + SECONDS_A_TURN
    if any(time.monotonic() > until for _ in small_steps(Run.objects.filter(UNCOUNTED), _count)):
        enqueue(COUNT, key, GROUP)


def _count(ids: list[UUID]) -> None:
    runs = Run.objects.filter(pk__in=ids).prefetch_related("level").only("level", "path", "events")
    for run in runs:
        Run.objects.filter(pk=run.pk).update(counts=count(run))
