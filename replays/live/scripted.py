"""A script in a page's place, for rehearsals and tests. It presses keys and simulates nothing."""

import asyncio
import json
import math
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any, NamedTuple
from uuid import uuid4

from websockets.asyncio.client import ClientConnection
from websockets.exceptions import WebSocketException

from replays.units import TICKS_PER_SECOND

RETRY_SECONDS, GIVE_UP_SECONDS = 0.25, 30

Connect = Callable[[], Awaitable[ClientConnection]]


class Outcome(NamedTuple):
    # "over", "void", "refused", or "lost" if the host could not be reached for a long time.
    word: str
    # Each seat's sealed keys, as far as the page was told.
    keys: list[str]
    # The ticks that it was told are committed.
    kept: int


async def play(connect: Connect, keys: str) -> Outcome:
    """Presses `keys`, one a tick, and again from the first if the match is longer."""
    return await ScriptedPage(keys).play(connect)


class ScriptedPage:
    def __init__(self, keys: str) -> None:
        self._keys, self._tab = keys, str(uuid4())
        self.log: list[str] = []
        self.kept = 0
        # By this process's clock. The quickest message gives the earliest, and the best, guess.
        self._start = math.inf
        self._heard_at = time.monotonic()
        self._round_trip_ms: float | None = None

    async def play(self, connect: Connect) -> Outcome:
        while time.monotonic() < self._heard_at + GIVE_UP_SECONDS:
            with suppress(OSError, WebSocketException):
                async with await connect() as socket:
                    if word := await self._attend(socket):
                        return Outcome(word, self.log, self.kept)
            await asyncio.sleep(RETRY_SECONDS)
        return Outcome("lost", self.log, self.kept)

    async def _attend(self, socket: ClientConnection) -> str | None:
        await _say(socket, "join", tab=self._tab)
        tasks = []
        try:
            async for text in socket:
                news, self._heard_at = json.loads(text), time.monotonic()
                if news["type"] == "joined":
                    self.log = news["keys"]
                    self._start = min(self._start, self._heard_at - news["now"] / 1000)
                    work = self._ping(socket), self._press(socket, news["ticks"], news["batch"])
                    tasks += [asyncio.create_task(each) for each in work]
                elif news["type"] == "pong":
                    self._set_clock(news["sent"], news["now"])
                elif news["type"] == "sealed":
                    self.log = [a + b for a, b in zip(self.log, news["keys"], strict=True)]
                    self.kept = news["kept"]
                else:
                    self.log = news.get("keys", self.log)
                    return str(news["type"])
            return None
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)

    def _set_clock(self, sent: float, now: float) -> None:
        round_trip = self._heard_at * 1000 - sent
        if self._round_trip_ms is None or round_trip < self._round_trip_ms:
            self._round_trip_ms = round_trip
            self._start = self._heard_at - (now + round_trip / 2) / 1000

    async def _ping(self, socket: ClientConnection) -> None:
        about = {"flags": ["synthetic"], "device": "keyboard", "fps": 60}
        while True:
            await _say(socket, "ping", sent=time.monotonic() * 1000)
            await _say(socket, "report", round_trip_ms=self._round_trip_ms, **about)
            await asyncio.sleep(1)

    async def _press(self, socket: ClientConnection, ticks: int, batch: int) -> None:
        for first in range(len(self.log[0]), ticks, batch):
            played = range(first, min(first + batch, ticks))
            await asyncio.sleep(self._start + played[-1] / TICKS_PER_SECOND - time.monotonic())
            keys = "".join(self._keys[tick % len(self._keys)] for tick in played)
            await _say(socket, "keys", first=first, keys=keys)


async def _say(socket: ClientConnection, kind: str, **fields: Any) -> None:
    await socket.send(json.dumps({"type": kind} | fields))
