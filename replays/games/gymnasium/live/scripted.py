"""A script in a page's place, for rehearsals."""

import asyncio
import json
import random
from typing import Any

from websockets.asyncio.client import ClientConnection

from replays.games.gymnasium.live.page import HEADER
from replays.games.gymnasium.record import Rules


def about(picture: bytes) -> dict[str, Any]:
    [length] = HEADER.unpack_from(picture)
    return dict(json.loads(picture[HEADER.size : HEADER.size + length]))


async def play(socket: ClientConnection, rules: Rules, rng: random.Random) -> dict[str, Any]:
    """Gives the last word of the server's. It is empty if the connection was lost."""

    async def press(controls: int) -> None:
        await socket.send(json.dumps({"start": "keyboard", "flag": "synthetic"}))
        while True:
            control = rng.randrange(controls)
            for _ in range(rng.randint(1, 4)):
                await socket.send(json.dumps({"control": control}))
                await asyncio.sleep(rng.uniform(0.5, 1.5) / min(rules.steps_per_second, 5))

    pressing = []
    try:
        async for message in socket:
            if isinstance(message, bytes):
                if rules.real_time:
                    await socket.send(json.dumps({"seen": about(message)["move"]}))
            elif "controls" in (news := dict(json.loads(message))):
                pressing.append(asyncio.create_task(press(len(news["controls"]))))
            elif news and "queue" not in news:
                return news
        return {}
    finally:
        for task in pressing:
            task.cancel()
        await asyncio.gather(*pressing, return_exceptions=True)
