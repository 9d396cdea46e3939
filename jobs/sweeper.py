"""Sends again what a dead worker held, what the broker lost, and what was put off."""

import logging
import time
from collections.abc import Collection
from datetime import datetime
from itertools import count

from django.db import connection
from django.utils import timezone

from jobs.models import Job
from jobs.queue import RESEND_AFTER, send
from jobs.registry import CHORES, QUEUES, Chore, kinds_on

logger = logging.getLogger(__name__)

INTERVAL_SECONDS = 2
SWEEPS_A_CHORE = 300
# Only the head of a long queue can be seen to be lost; the rest is probably just waiting.
HEAD = 20
MAX_ATTEMPTS = 3


def sweep(now: datetime, queues: Collection[str] = QUEUES) -> None:
    abandoned = Job.objects.filter(state=Job.State.RUNNING, lease_ends_at__lt=now)
    if abandoned.exists():
        abandoned.filter(attempts__gte=MAX_ATTEMPTS).update(
            state=Job.State.FAILED,
            lease=None,
            error=f"The worker died {MAX_ATTEMPTS} times in this job. It may be short of memory.",
        )
        abandoned.update(state=Job.State.WAITING, lease=None, send_at=now)

    waiting = Job.objects.filter(state=Job.State.WAITING)
    # One that is sitting out an outage does not hold a place at the head.
    in_line = waiting.exclude(outages__gt=0, send_at__gt=now).order_by("asked_at")
    for queue in queues:
        for job in in_line.filter(kind__in=kinds_on(queue))[:HEAD]:
            # Every worker of the queue sweeps; this update lets one of them send.
            due = waiting.filter(pk=job.pk, send_at__lte=now)
            if job.send_at <= now and due.update(send_at=now + RESEND_AFTER):
                send(job)


def sweep_for_ever(queue: str) -> None:
    def sweep_own(now: datetime) -> None:
        sweep(now, [queue])

    chores = [chore for chore, queues in CHORES.items() if queue in queues]
    for turn in count(1):
        time.sleep(INTERVAL_SECONDS)
        for task in [sweep_own, *(chores if turn % SWEEPS_A_CHORE == 1 else [])]:
            _attempt(task)


def watch_for_ever(chore: Chore) -> None:
    while True:
        time.sleep(INTERVAL_SECONDS)
        _attempt(chore)


def _attempt(chore: Chore) -> None:
    try:
        chore(timezone.now())
    except Exception:
        logger.exception("Could not run %s", chore.__name__)
        connection.close()
