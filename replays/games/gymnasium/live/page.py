"""The page at the other end of a socket: what it is sent, and what it has said."""

import asyncio
import json
import struct
import time
from collections import deque
from collections.abc import Callable, Coroutine
from typing import Any, Literal

from pydantic import BaseModel, Field, ValidationError

from replays.games.gymnasium.process.messages import Patch
from replays.games.gymnasium.record import Record
from replays.games.stage import Socket

HEADER = struct.Struct("!H")
# A page says `seen` 30 times a second, and a quick player presses and lets go of 10 keys.
MESSAGES_AT_ONCE, MESSAGES_A_SECOND = 300, 100
KEYS_AHEAD = 3


class Said(BaseModel, extra="forbid", strict=True):
    start: Literal["keyboard", "touch"] | None = None
    # In turns, one to take. In real time, the one that is held from now on, or -1 for none.
    control: int | None = Field(None, ge=-1)
    # The number of the move whose picture has been drawn.
    seen: int | None = Field(None, ge=0)
    flag: Literal["paused", "hidden", "synthetic"] | None = None


class Gone(Exception):
    """The page has hung up, or has said what no page of ours would."""


class Page:
    def __init__(self, socket: Socket) -> None:
        self._socket = socket
        self.started, self.pressed = asyncio.Event(), asyncio.Event()
        self.device, self.flags = "", set[str]()
        self.presses, self.held = deque[int](), -1
        self.on_seen: Callable[[int], None] = lambda move: None

    async def tell(self, **news: Any) -> None:
        await self._send(text=json.dumps(news))

    async def show(
        self, record: Record, patch: Patch, move: int, points: float, caption: str
    ) -> None:
        about = {
            "move": move,
            "tick": record.ticks[move],
            "size": patch.size,
            "at": patch.at,
            "points": round(points, 2),
            "caption": caption,
            "done": record.done if move == len(record) - 1 else record.actions[move + 1] is None,
        }
        header = json.dumps(about).encode()
        await self._send(bytes=HEADER.pack(len(header)) + header + patch.image)

    async def while_there(self, work: Coroutine[Any, Any, None]) -> None:
        """Listens during the work, and stops it with `Gone` if the page goes."""
        tasks = [asyncio.create_task(work), asyncio.create_task(self._listen())]
        try:
            done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)
        next(task for task in tasks if task in done).result()

    async def _send(self, **content: Any) -> None:
        try:
            await self._socket.send({"type": "websocket.send"} | content)
        except OSError:
            raise Gone from None

    async def _listen(self) -> None:
        opened_at, messages = time.monotonic(), 0
        while (event := await self._socket.receive())["type"] == "websocket.receive":
            messages += 1
            if messages > MESSAGES_AT_ONCE + MESSAGES_A_SECOND * (time.monotonic() - opened_at):
                break
            try:
                self._hear(Said.model_validate_json(event.get("text") or ""))
            except ValidationError:
                break
        raise Gone

    def _hear(self, said: Said) -> None:
        if said.seen is not None:
            self.on_seen(said.seen)
        if said.flag:
            self.flags.add(said.flag)
        if said.start:
            self.device = said.start
            self.started.set()
        if said.control is not None and self.started.is_set():
            self.held = said.control
            if said.control >= 0 and len(self.presses) < KEYS_AHEAD:
                self.presses.append(said.control)
                self.pressed.set()
