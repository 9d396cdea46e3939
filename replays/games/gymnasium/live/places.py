"""The cap on environments that run at once, and the queue of those who wait."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager

from django.conf import settings


class Places:
    def __init__(self, setting: str) -> None:
        self._setting = setting
        # In order of arrival, first those who have a place. Each is told when the line moves.
        self._line: list[asyncio.Event] = []

    @asynccontextmanager
    async def one(self, tell: Callable[[int], Awaitable[None]]) -> AsyncIterator[None]:
        """`tell` gets the place in the queue, from 1, whenever it changes."""
        self._line.append(moved := asyncio.Event())
        try:
            while (place := self._line.index(moved) + 1 - getattr(settings, self._setting)) > 0:
                moved.clear()
                await tell(place)
                await moved.wait()
            yield
        finally:
            at = self._line.index(moved)
            del self._line[at]
            for behind in self._line[at:]:
                behind.set()


# Apart, because one run in real time costs as much as several in turns.
IN_TURNS, IN_REAL_TIME = Places("ENVIRONMENTS"), Places("REAL_TIME_ENVIRONMENTS")
