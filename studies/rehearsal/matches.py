"""A script's way through the waiting room and a match."""

import asyncio
import json
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from websockets import WebSocketException
from websockets.asyncio.client import connect

from studies.live.sockets import HERE
from studies.rehearsal.uplink import OUTAGE_SECONDS, RehearsalError, pause_before_retry


async def wait_for_match(dial: Callable[[], connect]) -> dict[str, Any]:
    """Gives the match's `socket` and `game`, as a page gets them."""
    heard_at = time.monotonic()
    while time.monotonic() < heard_at + OUTAGE_SECONDS:
        with suppress(WebSocketException, OSError):
            async with dial() as socket:
                while True:
                    await socket.send(HERE)
                    news, heard_at = json.loads(await socket.recv()), time.monotonic()
                    if "match" in news:
                        return dict(news["match"])
                    await asyncio.sleep(1)
        await pause_before_retry()
    raise RehearsalError("The waiting room did not answer: no connection.")
