"""The long-lived threads that run pages, and which pages go first."""

import asyncio
from collections.abc import Callable
from threading import Event
from typing import TypeVar

from studies.playing.yielding import yielding_threads

THREADS = 4
# One may be waiting for an agent. Each one more slows the other pages.
ARCADE_THREADS = 2
# One may be checking whether a large package is still current.
API_THREADS = 2
# So that the arcade and the API are slow beside a crowded study, but not shut.
GIVE_WAY_SECONDS = 1

T = TypeVar("T")


class Threads:
    """The console, the arcade and the API have their own, so no participant queues behind a slow
    import, an agent or a script. All share one interpreter lock, so the last two also give way."""

    def __init__(self) -> None:
        self._study = yielding_threads(THREADS, "page")
        self._console = yielding_threads(THREADS, "console")
        self._arcade = yielding_threads(ARCADE_THREADS, "arcade")
        self._api = yielding_threads(API_THREADS, "api")
        self._in_hand = 0
        self._at_rest = Event()
        self._at_rest.set()

    async def run(self, path: str, work: Callable[[], T]) -> T:
        run_in = asyncio.get_running_loop().run_in_executor
        if path.startswith("/console/"):
            return await run_in(self._console, work)
        if path.startswith("/play/"):
            return await run_in(self._arcade, self._after_giving_way, work)
        if path.startswith("/api/"):
            return await run_in(self._api, self._after_giving_way, work)
        self._in_hand += 1
        self._at_rest.clear()
        try:
            return await run_in(self._study, work)
        finally:
            self._in_hand -= 1
            if not self._in_hand:
                self._at_rest.set()

    def _after_giving_way(self, work: Callable[[], T]) -> T:
        self._at_rest.wait(GIVE_WAY_SECONDS)
        return work()
