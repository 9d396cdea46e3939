"""Answering the site's calls for one run, within limits of time and memory."""

import ctypes
import resource
import signal
import socket
import sys
import traceback
from contextlib import suppress
from pathlib import Path

from analysis.own_code import LoadError
from analysis.own_code.forking import give_way, within
from analysis.own_code.lines import packed, read_from
from replays.games import GameError
from replays.games.gymnasium.origins import adapter_at
from replays.games.gymnasium.process.chance import seed_globals
from replays.games.gymnasium.process.messages import SECONDS_TO_START, Failure
from replays.games.gymnasium.process.stepper import Stepper

MAX_CAUSE = 500
BYTES_A_UNIT_OF_RSS = 1 if sys.platform == "darwin" else 1024

_trim = getattr(ctypes.CDLL(None), "malloc_trim", None)


class Leak(BaseException):
    """Not an `Exception`, which the environment might catch."""


class Memory:
    def __init__(self, megabytes_to_grow: int) -> None:
        self._allowed, self._at_first = megabytes_to_grow, self._peak()
        # Also in the middle of a call that never returns.
        signal.signal(signal.SIGVTALRM, lambda *_: self.check())
        signal.setitimer(signal.ITIMER_VIRTUAL, 0.05, 0.05)

    def check(self) -> None:
        if self._peak() - self._at_first > self._allowed:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)
            raise Leak(f"It leaks memory: it grew by more than {self._allowed} MB.")

    def give_back(self) -> None:
        """What encoding a whole picture took, which the patches after it will not need."""
        if _trim:
            _trim(0)

    def _peak(self) -> float:
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * BYTES_A_UNIT_OF_RSS / 2**20


def serve(origin: str, line: socket.socket) -> None:
    """Each message is a time limit and a list of calls. The first fault is the last answer."""
    # Or all runs would draw the same numbers, and a level drawn by `make` would seem fixed.
    seed_globals(None)
    give_way()
    stepper = None
    with line.makefile("rb") as calls, suppress(EOFError, ConnectionError):
        try:
            with within(SECONDS_TO_START):
                stepper = Stepper(adapter_at(origin))
            memory = Memory(stepper.adapter.megabytes_to_grow)
            while True:
                try:
                    seconds, asked = read_from(calls)
                except (EOFError, ConnectionError):
                    break
                with within(seconds):
                    answers = [getattr(stepper, name)(*arguments) for name, *arguments in asked]
                memory.check()
                line.sendall(packed(answers))
                if any(name == "reset" for name, *_ in asked):
                    memory.give_back()
        except BaseException as error:
            line.sendall(packed(Failure(_cause(error)[:MAX_CAUSE])))
    if stepper:
        with within(5), suppress(BaseException):
            stepper.env.close()


def _cause(error: BaseException) -> str:
    if isinstance(error, GameError | Leak):
        return str(error)
    if isinstance(error, LoadError):
        return f"It cannot be loaded: {error}"
    place = traceback.extract_tb(error.__traceback__)[-1]
    said = " ".join(str(error).split())[: MAX_CAUSE - 150]
    where = f"{Path(place.filename).name}, line {place.lineno}"
    return f"It raised {type(error).__name__} ({where}): {said}"
