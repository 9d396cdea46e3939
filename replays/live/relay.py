"""Carrying a page's messages to a host in another process and back, over the channel layer.

The layer may lose messages, or be away. That costs the seat some ticks, and never holds a match up.
"""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import Any

from channels.layers import get_channel_layer

from replays.live.pages import Line, Pages

MOST_UNSENT = 400
RETRY_SECONDS, SEND_SECONDS = 1, 2

logger = logging.getLogger(__name__)
_senders: set[asyncio.Task[None]] = set()


class Outbox:
    """Sends to a group in order. Messages are numbered, so that the other end can tell a loss."""

    def __init__(self, group: str) -> None:
        self._group, self._count = group, 0
        self._unsent: list[dict[str, Any]] = []

    def put(self, **message: Any) -> None:
        self._count += 1
        if len(self._unsent) < MOST_UNSENT:
            self._unsent.append({"type": "relayed", "number": self._count} | message)
            if len(self._unsent) == 1:
                _senders.add(task := asyncio.create_task(self._drain()))
                task.add_done_callback(_senders.discard)

    async def _drain(self) -> None:
        while self._unsent:
            try:
                async with asyncio.timeout(SEND_SECONDS):
                    await _layer().group_send(self._group, self._unsent[0])
                del self._unsent[0]
            except Exception:
                self._unsent.clear()


class DistantLine:
    """A socket in another process, as its host sees it."""

    def __init__(self, seat: int, group: str) -> None:
        self.seat, self._outbox = seat, Outbox(group)

    def send(self, text: str, last: bool = False) -> None:
        self._outbox.put(text=text, last=last)

    def close(self) -> None:
        self._outbox.put(text=None)


class DistantPages:
    """The pages of a match in another process, as one socket sees them."""

    def __init__(self, name: str, own_group: str) -> None:
        self._outbox, self._own_group = Outbox(_group_of(name)), own_group

    def hear(self, line: Line, text: str) -> None:
        self._put("hear", line, text=text)

    def expel(self, line: Line) -> None:
        self._put("expel", line)

    def hang_up(self, line: Line) -> None:
        self._put("hang_up", line)

    def _put(self, call: str, line: Line, **more: str) -> None:
        self._outbox.put(call=call, seat=line.seat, sender=self._own_group, **more)


async def serve_other_processes(name: str, pages: Pages) -> None:
    lines: dict[str, DistantLine] = {}
    while True:
        try:
            async with listening(_group_of(name)) as inbox:
                async for message in inbox:
                    sender = message["sender"]
                    if sender not in lines:
                        lines[sender] = DistantLine(message["seat"], sender)
                    if message["call"] == "hear":
                        pages.hear(lines[sender], message["text"])
                    elif message["call"] == "expel":
                        pages.expel(lines[sender])
                    else:
                        pages.hang_up(lines.pop(sender))
        except Exception as error:
            logger.debug("A match cannot hear other processes: %r", error)
            await asyncio.sleep(RETRY_SECONDS)


@asynccontextmanager
async def listening(group: str) -> AsyncIterator[AsyncIterator[dict[str, Any]]]:
    layer = _layer()
    channel = await layer.new_channel()

    async def inbox() -> AsyncIterator[dict[str, Any]]:
        while True:
            yield await layer.receive(channel)

    try:
        await layer.group_add(group, channel)
        yield inbox()
    finally:
        with suppress(Exception):
            async with asyncio.timeout(SEND_SECONDS):
                await layer.group_discard(group, channel)


def _group_of(name: str) -> str:
    return f"match.{name}"


def _layer() -> Any:
    return get_channel_layer()
