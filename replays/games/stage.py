"""What a game offers if the server steps it, and the browser only shows it."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Collection
from contextlib import asynccontextmanager, suppress
from typing import Any, NamedTuple, Protocol

from websockets.asyncio.client import ClientConnection

from replays.games.inputs import Inputs
from replays.models import Run

SECONDS_BETWEEN_HEARTBEATS = 2


class Socket(NamedTuple):
    """ASGI's two functions, for a socket that has been accepted."""

    receive: Callable[[], Awaitable[Any]]
    send: Callable[[Any], Awaitable[None]]


@asynccontextmanager
async def accepted(receive: Any, send: Any) -> AsyncIterator[Socket]:
    """It sends heartbeats, by which a page tells a slow game from a connection that has died."""

    async def beat() -> None:
        with suppress(OSError):
            while True:
                await asyncio.sleep(SECONDS_BETWEEN_HEARTBEATS)
                await send({"type": "websocket.send", "text": "{}"})

    await send({"type": "websocket.accept"})
    beating = asyncio.create_task(beat())
    try:
        yield Socket(receive, send)
    finally:
        beating.cancel()
    with suppress(OSError):
        await send({"type": "websocket.close"})


class Progress(NamedTuple):
    """All of a run so far."""

    inputs: Inputs
    flags: Collection[str] = ()
    device: str = ""
    synthetic: bool = False
    over: bool = False
    problem: str = ""


class NotKept(Exception):
    """The run has ended, has been erased, or has gone on over another connection."""


# Gives whether it was committed, or raises `NotKept`.
Keep = Callable[[Progress], Awaitable[bool]]
# Gives the run as it is stored now.
Read = Callable[[], Awaitable[Run]]


class Stage(Protocol):
    async def host(self, run: Run, socket: Socket, keep: Keep) -> None:
        """Lets a page play an open run, from where it has got to."""

    async def show(self, socket: Socket, read: Read) -> None:
        """Lets a page watch a run, which may still be growing."""

    async def rehearse(self, run: Run, socket: ClientConnection) -> dict[str, Any]:
        """Plays as a page would. Gives the server's last word, which has `over` if it is stored."""
