import random
from contextlib import suppress
from typing import Any

from websockets.asyncio.client import ClientConnection

from replays.games import GameError
from replays.games.gymnasium.live import scripted
from replays.games.gymnasium.live.hosting import Hosting
from replays.games.gymnasium.live.page import Gone, Page
from replays.games.gymnasium.live.watching import watch
from replays.games.gymnasium.process.remote import Nursery
from replays.games.gymnasium.record import Rules
from replays.games.stage import Keep, Read, Socket
from replays.models import Run


class GymnasiumStage:
    def __init__(self, nursery: Nursery) -> None:
        self._nursery = nursery

    async def host(self, run: Run, socket: Socket, keep: Keep) -> None:
        await Hosting(run, Page(socket), keep).host(self._nursery)

    async def show(self, socket: Socket, read: Read) -> None:
        page = Page(socket)
        with suppress(Gone):
            try:
                await page.while_there(watch(self._nursery, page, read))
            except GameError as error:
                await page.tell(problem=str(error))

    async def rehearse(self, run: Run, socket: ClientConnection) -> dict[str, Any]:
        return await scripted.play(socket, Rules(**run.rules), random.Random())
