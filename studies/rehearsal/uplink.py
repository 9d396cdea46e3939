"""Sending a run's keys as a page does: on time, and again until each batch is acknowledged."""

import asyncio
import json
import random
import time
import uuid
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from websockets import WebSocketException
from websockets.asyncio.client import ClientConnection, connect
from websockets.typing import Origin

from replays.games.interface import Inputs
from replays.units import TICKS_PER_SECOND

BATCH_TICKS = TICKS_PER_SECOND // 2
# How long a script goes on trying while the site is away.
OUTAGE_SECONDS = 120

Batch = dict[str, Any]


class RehearsalError(Exception):
    pass


def batches(inputs: Inputs) -> list[Batch]:
    """A run's messages, as a page would send them."""
    tab, keys = str(uuid.uuid4()), inputs.keys
    result: list[Batch] = []
    for start in range(0, len(keys), BATCH_TICKS):
        stop = min(start + BATCH_TICKS, len(keys))
        hashes = inputs.hashes[start // TICKS_PER_SECOND : stop // TICKS_PER_SECOND]
        result.append(
            {"tab": tab, "number": len(result), "keys": keys[start:stop], "hashes": hashes}
        )
    result[-1]["end"] = {"device": "keyboard", "fps": 60}
    return result


def open_socket(origin: str, path: str, cookies: dict[str, str]) -> connect:
    header = "; ".join(f"{name}={value}" for name, value in cookies.items())
    url = origin.replace("http", "ws", 1) + path
    return connect(url, origin=Origin(origin), additional_headers={"Cookie": header}, max_size=None)


async def pause_before_retry() -> None:
    await asyncio.sleep(random.uniform(0.5, 1.5))


class Uplink:
    def __init__(self, owed: list[Batch], stored: Callable[[Batch, float], None]) -> None:
        """`stored` is told of each acknowledged batch, and how many seconds after it was due."""
        self._owed, self._stored = list(owed), stored
        self._began = time.monotonic()

    async def deliver(self, dial: Callable[[], connect]) -> None:
        while self._owed:
            with suppress(WebSocketException, OSError):
                async with dial() as socket:
                    await self._exchange(socket)
                    return
            if self._owed and self._lateness(self._owed[0]) > OUTAGE_SECONDS:
                raise RehearsalError("The server did not take a run's keys: no connection.")
            await pause_before_retry()

    async def _exchange(self, socket: ClientConnection) -> None:
        sending = asyncio.create_task(self._send(socket, list(self._owed)))
        try:
            while self._owed:
                reply = json.loads(await socket.recv())
                if reply != {"ack": self._owed[0]["number"]}:
                    raise RehearsalError(f"The server did not take a run's keys: {reply}")
                batch = self._owed.pop(0)
                self._stored(batch, self._lateness(batch))
        finally:
            sending.cancel()

    async def _send(self, socket: ClientConnection, owed: list[Batch]) -> None:
        """The game never waits, so neither does this."""
        with suppress(WebSocketException):
            for batch in owed:
                await asyncio.sleep(-self._lateness(batch))
                await socket.send(json.dumps(batch))

    def _lateness(self, batch: Batch) -> float:
        due: float = self._began + (batch["number"] + 1) * BATCH_TICKS / TICKS_PER_SECOND
        return time.monotonic() - due
