"""Starting processes, replacing those that die, and stopping them all."""

import gc
import logging
import multiprocessing
import os
import signal
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from types import TracebackType
from typing import Any, Self

import django
from django.db import connections
from django.utils.module_loading import import_string

from jobs.temp_folders import clear_abandoned, leaving_no_temp_files, renew_temp_folder

logger = logging.getLogger(__name__)

GRACE_SECONDS = 15
RENEW_SECONDS = 5
# Forked processes start at once and share the libraries' memory, but only Linux forks safely.
_context: Any = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")

# Returns once the process is to stop.
StopSignal = Callable[[], object]


@dataclass(frozen=True)
class Role:
    name: str
    # The dotted name of a function that takes a `StopSignal`, and then the arguments.
    target: str
    arguments: tuple[Any, ...]


class Supervisor:
    def __init__(self, roles: list[Role]) -> None:
        self._roles, self._interrupted = roles, False
        # Nothing is ever sent. The pipe closes however this process ends, even by SIGKILL.
        self._heard, self._held = _context.Pipe(duplex=False)

    def __enter__(self) -> Self:
        for number in signal.SIGINT, signal.SIGTERM:
            signal.signal(number, self._interrupt)
        connections.close_all()
        # What is loaded by now stays for good, so the collector need never walk or copy it.
        gc.freeze()
        self._processes = [self._start(role) for role in self._roles]
        return self

    def watch(self) -> None:
        while not self._interrupted:
            time.sleep(1)
            for at, role in enumerate(self._roles):
                if (status := self._processes[at].exitcode) is not None:
                    logger.warning("The %s process ended (%s): restarting.", role.name, status)
                    self._processes[at] = self._start(role)

    def __exit__(self, kind: type | None, error: object, trace: TracebackType | None) -> bool:
        self._held.close()
        deadline = time.monotonic() + GRACE_SECONDS
        for process in self._processes:
            process.join(max(0, deadline - time.monotonic()))
            process.kill()
            process.join(1)
        clear_abandoned()
        return kind is KeyboardInterrupt

    def _interrupt(self, *_: object) -> None:
        # Python drops an exception that is raised in one of a fork's hooks, so it is noted too.
        self._interrupted = True
        raise KeyboardInterrupt

    def _start(self, role: Role) -> BaseProcess:
        process: BaseProcess = _context.Process(target=_play, args=(role, self._heard, self._held))
        process.start()
        return process


def _play(role: Role, heard: Connection, held: Connection) -> None:
    held.close()
    # In a group of its own, so that Ctrl-C reaches only the supervisor.
    os.setpgid(0, 0)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    if sys.platform == "linux":
        # For `ps` and `top`.
        with open("/proc/self/comm", "w") as name:  # noqa: PTH123
            name.write(role.name)
    else:
        django.setup()

    def stop_signal() -> None:
        while not heard.poll(RENEW_SECONDS):
            renew_temp_folder()

    with leaving_no_temp_files():
        import_string(role.target)(stop_signal, *role.arguments)
