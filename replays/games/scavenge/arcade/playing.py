"""Agents play for visitors in a child process, as in a thread they would hold up every page."""

import multiprocessing
import os
from contextlib import suppress
from multiprocessing.connection import Connection

import agents
from agents.team import usual_lag
from scavenge.keys import encode
from scavenge.setup import Setup

IDLE_SECONDS = 120

# An agent for each seat.
Team = tuple[str, ...]

# A process that has threads cannot fork safely.
_context = multiprocessing.get_context("spawn")


class AgentProcess:
    """Starts when it is needed, and ends when it is idle or its parent has gone.

    It takes one run at a time, so threads must take turns.
    """

    def __init__(self, niceness: int) -> None:
        self._niceness = niceness
        self._pipe: Connection | None = None

    def play(self, team: Team, setup: Setup) -> list[str]:
        """Gives each seat's encoded keys. Raises `ChildProcessError` if even a new child dies."""
        for _ in range(2):
            self._pipe = self._pipe or self._start()
            try:
                self._pipe.send((team, setup))
                answer: list[str] | agents.AgentError = self._pipe.recv()
            except (EOFError, OSError):
                self._pipe = None
                continue
            if isinstance(answer, agents.AgentError):
                raise answer
            return answer
        raise ChildProcessError

    def _start(self) -> Connection:
        ours, theirs = _context.Pipe()
        with theirs:
            child = _context.Process(target=_serve, args=[theirs], daemon=True)
            child.start()
        # From here, so that its imports yield too.
        assert child.pid
        usual = os.getpriority(os.PRIO_PROCESS, child.pid)
        os.setpriority(os.PRIO_PROCESS, child.pid, usual + self._niceness)
        return ours


def _serve(pipe: Connection) -> None:
    with suppress(EOFError, ConnectionError):
        while pipe.poll(IDLE_SECONDS):
            team, setup = pipe.recv()
            try:
                recording = agents.play_team(team, setup, setup.seed, usual_lag(setup))
                pipe.send([encode(keys) for keys in recording.keys_by_seat])
            except agents.AgentError as error:
                pipe.send(error)
