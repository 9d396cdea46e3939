"""Processes that have an agent loaded and wait for a seat, as no countdown waits for an import."""

import socket
import threading
from collections import deque
from contextlib import suppress
from functools import cache

from agents.agent import AgentError
from agents.live.answers import check_loaded
from agents.own import isolation
from agents.spec import AgentSpec
from analysis.own_code.nursery import Nursery

# Far below the web's threads, since one that waits with the interpreter's lock delays the seals.
NICENESS = 15
MOST_SPARES = 8


class Standby:
    """Most agents are loaded once, in the nursery. One that starts threads cannot be forked, so
    each process loads it anew, and only a spare one starts in time."""

    def __init__(self, origin: str) -> None:
        self._who = origin or "a built-in agent"
        variables = isolation.child_variables(self._who)
        self._nursery = Nursery("agents.live.process", origin, variables, NICENESS)
        self._spares: deque[socket.socket] = deque()
        self._wanted = 0
        self._warming = threading.Lock()

    def warm(self, seats: int) -> None:
        """Returns once that many processes stand loaded. From then on, used ones are replaced."""
        with self._warming:
            self._wanted = max(self._wanted, min(seats, MOST_SPARES))
            for _ in range(len(self._spares)):
                if spare := self._spare():
                    self._spares.append(spare)
            new = [self._nursery.new_line() for _ in range(self._wanted - len(self._spares))]
            try:
                while new:
                    check_loaded(new[0], self._who)
                    self._spares.append(new.pop(0))
            finally:
                for line in new:
                    line.close()

    def line(self) -> socket.socket:
        """To a process for one seat. It does not wait."""
        if not (spare := self._spare()):
            return self._nursery.new_line()
        threading.Thread(target=self._replace_spares, daemon=True).start()
        return spare

    def _spare(self) -> socket.socket | None:
        with suppress(IndexError):
            while _has_ended(line := self._spares.popleft()):
                line.close()
            return line
        return None

    def _replace_spares(self) -> None:
        # The next seat meets the same fault, and reports it.
        with suppress(AgentError, OSError):
            self.warm(0)


def standby_for(spec: AgentSpec) -> Standby:
    with _finding:
        return _standby(spec.resolved().info.origin)


_finding = threading.Lock()
_standby = cache(Standby)


def _has_ended(spare: socket.socket) -> bool:
    """A spare says nothing until it is seated."""
    spare.setblocking(False)
    with suppress(BlockingIOError):
        spare.recv(1)
        return True
    return False
