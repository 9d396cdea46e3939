"""A page's socket, in any web process: it guards the match from the page, and finds out when the
host has died."""

import asyncio
import logging
import time
from contextlib import suppress
from uuid import uuid4

from replays.games.stage import Socket
from replays.live import messages
from replays.live.hosting import hosted
from replays.live.keeping import Look
from replays.live.pages import Pages
from replays.live.relay import MOST_UNSENT, DistantPages, listening

DONE, TRY_AGAIN = 1000, 1013
# A page sends 12 a second, and after a stall those of several seconds at once.
MESSAGES_AT_ONCE, MESSAGES_A_SECOND = 300, 40
SILENT_SECONDS, CLOSING_SECONDS = 2, 1

logger = logging.getLogger(__name__)


async def attend(socket: Socket, name: str, seat: int, look: Look) -> None:
    """Lets the page of an accepted socket play a seat, and closes the socket."""
    await Attendance(socket, seat).run(name, look)


class Attendance:
    def __init__(self, socket: Socket, seat: int) -> None:
        self._socket, self.seat = socket, seat
        # Texts, and at last the code to close with.
        self._unsent: asyncio.Queue[str | int] = asyncio.Queue()
        self._closing = asyncio.Event()
        self._answered = self._floods = False

    def send(self, text: str, last: bool = False) -> None:
        self._answered = True
        if self._unsent.qsize() >= MOST_UNSENT:
            self.close()
        if not self._closing.is_set():
            self._unsent.put_nowait(text)
        if last:
            self._close(DONE)

    def close(self) -> None:
        self._close(TRY_AGAIN)

    async def run(self, name: str, look: Look) -> None:
        work = self._listen(hosted[name]) if name in hosted else self._relay(name)
        watch = self._watch(look, first_look=SILENT_SECONDS if name in hosted else 0)
        tasks = [asyncio.create_task(each) for each in (self._write(), work, watch)]
        for task in tasks[:2]:
            task.add_done_callback(lambda _: self.close())
        try:
            await self._closing.wait()
            await asyncio.wait(tasks[:1], timeout=CLOSING_SECONDS)
        finally:
            for task in tasks:
                task.cancel()

    def _close(self, code: int) -> None:
        if not self._closing.is_set():
            self._closing.set()
            self._unsent.put_nowait(code)

    async def _write(self) -> None:
        # The server raises one or the other once the page has gone.
        with suppress(OSError, RuntimeError):
            while isinstance(item := await self._unsent.get(), str):
                await self._socket.send({"type": "websocket.send", "text": item})
            # While it waits for the reply to a close, the server would go on reading the flood.
            if not self._floods:
                await self._socket.send({"type": "websocket.close", "code": item})

    async def _listen(self, pages: Pages | DistantPages) -> None:
        allowance, before = float(MESSAGES_AT_ONCE), time.monotonic()
        try:
            while (event := await self._socket.receive())["type"] == "websocket.receive":
                text, now = event.get("text") or "", time.monotonic()
                allowance = min(MESSAGES_AT_ONCE, allowance + MESSAGES_A_SECOND * (now - before))
                allowance, before = allowance - 1, now
                if allowance < 0 or len(text) > messages.MAX_MESSAGE_BYTES:
                    self._floods = True
                    return pages.expel(self)
                pages.hear(self, text)
        finally:
            pages.hang_up(self)

    async def _relay(self, name: str) -> None:
        own_group, expected = f"page.{uuid4()}", 1
        try:
            async with listening(own_group) as inbox:
                listener = asyncio.create_task(self._listen(DistantPages(name, own_group)))
                listener.add_done_callback(lambda _: self.close())
                try:
                    async for message in inbox:
                        # After a loss the page joins again, and so gets the whole log.
                        if message["number"] != expected or message["text"] is None:
                            return
                        expected += 1
                        self.send(message["text"], message["last"])
                finally:
                    listener.cancel()
        except Exception as error:
            logger.warning("A match in another process cannot be reached: %r", error)
            # The database can still tell how it ends.
            await self._closing.wait()

    async def _watch(self, look: Look, first_look: float) -> None:
        """A host answers a ping every second, so one that is silent is gone or cut off."""
        if not first_look:
            await self._tell_if_ended(look)
        while True:
            await asyncio.sleep(SILENT_SECONDS)
            if not self._answered:
                await self._tell_if_ended(look)
                return self.close()
            self._answered = False

    async def _tell_if_ended(self, look: Look) -> None:
        try:
            stored = await look()
        except Exception as error:
            return logger.error("A match could not be read: %s", type(error).__name__)
        if stored.state != "playing":
            self.send(
                messages.over(stored.keys) if stored.state == "over" else messages.void(), True
            )
