"""A process that does the jobs of one queue, one at a time."""

import os
import threading
import warnings
from contextlib import suppress

from celery.exceptions import SecurityWarning
from django.conf import settings
from django.core.management.base import CommandError
from kombu import Queue
from kombu.exceptions import OperationalError

from jobs.registry import QUICK, WATCHES
from jobs.runner import hand_back
from jobs.sweeper import sweep_for_ever, watch_for_ever
from jobs.temp_folders import clear_own
from lookalike.celery import app
from lookalike.operations.disks import trouble_with
from lookalike.processes.supervisor import Role, StopSignal
from studies.findings import software


def workers(queues: list[str]) -> list[Role]:
    embedded = settings.CELERY_BROKER_URL.startswith("sqlite:")
    if embedded and (trouble := trouble_with(settings.HOME)) and trouble.stops_writes:
        raise CommandError(trouble.text)
    # Here, because workers that start together would race to make the embedded broker's tables.
    with suppress(OperationalError), app.connection_for_write() as connection:
        for queue in queues:
            Queue(queue).declare(channel=connection.default_channel)
    # Forked workers inherit it, which spares each of them reading every file.
    software.fingerprint()
    return [Role(f"worker-{queue}", f"{__name__}.work", (queue,)) for queue in queues]


def work(stop_signal: StopSignal, queue: str) -> None:
    def stop() -> None:
        stop_signal()
        try:
            hand_back()
        finally:
            clear_own()
            os._exit(0)

    # Now, while the files on disk are still the code that this process runs.
    software.fingerprint()
    # On a shared core, people who are playing come first, and long work comes last.
    os.nice(settings.WORKER_NICENESS * (2 if queue == QUICK else 3) // 2)
    threading.Thread(target=stop, daemon=True).start()
    threading.Thread(target=sweep_for_ever, args=[queue], daemon=True).start()
    for chore in WATCHES if queue == QUICK else []:
        threading.Thread(target=watch_for_ever, args=[chore], daemon=True).start()
    # Celery warns of root because it could be sent pickles. Ours takes only JSON.
    warnings.filterwarnings("ignore", category=SecurityWarning)
    app.worker_main(
        [
            *("--quiet", "worker", "--pool=solo", f"--queues={queue}", "--loglevel=ERROR"),
            *("--without-gossip", "--without-mingle", "--without-heartbeat"),
        ]
    )
