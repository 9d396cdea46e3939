"""The site's end of an environment's process: blocking for workers, and not for the web."""

import asyncio
import pickle
import time
from contextlib import suppress
from typing import Any, Self

from analysis.own_code import nursery
from analysis.own_code.lines import LENGTH, packed, read_from
from replays.games import GameError
from replays.games.gymnasium.process.messages import SECONDS_TO_START, Failure

# The name of a method of `Stepper`, and its arguments.
Call = tuple[Any, ...]

VARIABLES = {
    "SDL_VIDEODRIVER": "dummy",
    "SDL_AUDIODRIVER": "dummy",
    "SDL_NO_SIGNAL_HANDLERS": "1",
    "PYGAME_HIDE_SUPPORT_PROMPT": "1",
    "PYTHONWARNINGS": "ignore",
    # Or glibc would ask the kernel anew for the memory of every frame, a third of a step's time.
    "MALLOC_MMAP_THRESHOLD_": str(2**24),
    "MALLOC_TRIM_THRESHOLD_": str(2**25),
    # An environment that walks through a set must do so in one order in every process.
    "PYTHONHASHSEED": "0",
}
# A worker yields the core to everyone else, so its steps may take this many times as long.
WORKERS_PATIENCE = 6


class Nursery(nursery.Nursery):
    def __init__(self, origin: str, seconds_for_a_step: float) -> None:
        super().__init__(f"{__package__}.nursery", origin, VARIABLES)
        self.seconds_for_a_step = seconds_for_a_step


class _Calls:
    """The process ends itself when a call is overdue, and so says nothing: the clock tells why."""

    def __init__(self, seconds: float) -> None:
        self._seconds, self._started = seconds, False

    def _begin(self, calls: tuple[Call, ...]) -> bytes:
        self._limit = self._seconds if self._started else max(self._seconds, SECONDS_TO_START / 2)
        # In case it cannot even end itself.
        self._backstop = self._limit + (5 if self._started else 2 * SECONDS_TO_START)
        self._began, self._started = time.monotonic(), True
        return packed((self._limit, calls))

    def _silence(self) -> GameError:
        if time.monotonic() - self._began < self._limit:
            return GameError("Its process crashed, or was killed.")
        return GameError(f"It hangs: it did not answer within {self._limit:g} s.")

    def _answers(self, reply: list[Any] | Failure) -> list[Any]:
        if isinstance(reply, Failure):
            raise GameError(reply.cause)
        return reply


class Remote(_Calls):
    def __init__(self, nursery: Nursery, patience: float = WORKERS_PATIENCE) -> None:
        super().__init__(nursery.seconds_for_a_step * patience)
        self._line = nursery.new_line()
        self._replies = self._line.makefile("rb")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._replies.close()
        self._line.close()

    def ask(self, *calls: Call) -> list[Any]:
        # One that could not start has already said why.
        with suppress(ConnectionError):
            self._line.sendall(self._begin(calls))
        self._line.settimeout(self._backstop)
        try:
            return self._answers(read_from(self._replies))
        except (EOFError, OSError):
            raise self._silence() from None


class LiveRemote(_Calls):
    def __init__(self, nursery: Nursery) -> None:
        super().__init__(nursery.seconds_for_a_step)
        self._nursery = nursery

    async def __aenter__(self) -> Self:
        line = self._nursery.new_line()
        self._replies, self._line = await asyncio.open_unix_connection(sock=line, limit=2**20)
        return self

    async def __aexit__(self, *_: object) -> None:
        self._line.close()

    async def ask(self, *calls: Call) -> list[Any]:
        self._line.write(self._begin(calls))
        try:
            async with asyncio.timeout(self._backstop):
                [length] = LENGTH.unpack(await self._replies.readexactly(LENGTH.size))
                return self._answers(pickle.loads(await self._replies.readexactly(length)))
        except (EOFError, OSError):
            raise self._silence() from None
