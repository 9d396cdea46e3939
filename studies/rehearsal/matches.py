"""A script's way through the waiting room and a match."""

import asyncio
import json
import random
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any

from websockets import WebSocketException
from websockets.asyncio.client import connect

from replays.games.registry import game_named
from replays.models import Run
from replays.units import TICKS_PER_SECOND
from studies.live.sockets import HERE
from studies.rehearsal.uplink import OUTAGE_SECONDS, RehearsalError, pause_before_retry

# Of the countdown.
SECONDS_TO_PLAN = 3

_planner = ThreadPoolExecutor(1, "planner")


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


async def keys_for(run: Run, rng: random.Random) -> str:
    """A stand-in's, made beforehand. In a crowd there is no time for that, and a script wanders."""
    game = game_named(run.game)
    planning = asyncio.wrap_future(_planner.submit(game.stand_in, run, rng.getrandbits(31)))
    with suppress(TimeoutError):
        return (await asyncio.wait_for(planning, SECONDS_TO_PLAN)).keys
    return "".join(key * (TICKS_PER_SECOND // 2) for key in rng.choices(game.key_alphabet, k=120))
