"""Threads that give way to the sockets."""

import os
import sys
from concurrent.futures import ThreadPoolExecutor

NICENESS = 5


def yielding_threads(count: int, name: str) -> ThreadPoolExecutor:
    """On a full core, keys go first. Only Linux can schedule one thread of a process apart."""
    return ThreadPoolExecutor(count, name, _give_way if sys.platform == "linux" else None)


def _give_way() -> None:
    os.nice(NICENESS)
    # Or it would wake and take the interpreter's lock each time that a socket is written to.
    os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))
