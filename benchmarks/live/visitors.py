"""Scripts that go through the real pages and waiting room, and have Node play their matches."""

import asyncio
import json
import time
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from typing import Any

import httpx
from bs4 import Tag

from studies.live.sockets import HERE
from studies.rehearsal.answers import fill
from studies.rehearsal.script import Script

# What arrived, and when by the wall clock.
Heard = list[tuple[float, str]]


@dataclass
class Turn:
    """All that one browser received, from the waiting room to the page after the match."""

    began: float
    room: Heard = field(default_factory=list)
    match: Heard = field(default_factory=list)
    # What it sent in the match, which it can time the answers by.
    said: Heard = field(default_factory=list)
    # Each with its headers.
    pages: Heard = field(default_factory=list)
    # The participant and the seed, by which its row is found.
    key: str = ""
    word: str = ""
    hash: int = 0
    rollbacks: int = 0


class Browsers:
    def __init__(self, node: asyncio.subprocess.Process, listen: bool) -> None:
        self._node, self.listen, self._ids = node, listen, count()
        self._playing: dict[int, asyncio.Future[dict[str, Any]]] = {}

    async def play(self, **seat: Any) -> dict[str, Any]:
        seat |= {"id": next(self._ids), "listen": self.listen}
        self._playing[seat["id"]] = ending = asyncio.get_running_loop().create_future()
        self._node.stdin.write(json.dumps(seat).encode() + b"\n")
        return await ending

    async def hear(self) -> None:
        async for line in self._node.stdout:
            ending = json.loads(line)
            self._playing.pop(ending["id"]).set_result(ending)
        raise RuntimeError("Node has ended.")


@asynccontextmanager
async def browsers(listen: bool):
    command = "--experimental-websocket", "--no-warnings", Path(__file__).with_name("browsers.mjs")
    pipe = asyncio.subprocess.PIPE
    node = await asyncio.create_subprocess_exec(
        "node", *map(str, command), stdin=pipe, stdout=pipe, limit=2**24
    )
    try:
        async with asyncio.TaskGroup() as tasks:
            hearing = tasks.create_task((all_of_them := Browsers(node, listen)).hear())
            yield all_of_them
            hearing.cancel()
    finally:
        node.stdin.close()
        await node.wait()


class Visitor(Script):
    def __init__(self, url: str, browsers: Browsers, match_origin: str) -> None:
        super().__init__(url)
        self._browsers, self._match_origin = browsers, match_origin
        self.turns: list[Turn] = []

    async def arrive(self, after: float) -> None:
        await asyncio.sleep(after)
        await self.take_part()

    async def request(self, method: str, url: httpx.URL, **content: Any) -> httpx.Response:
        response = await super().request(method, url, **content)
        if self.turns:
            headers = "".join(f"{name}: {value}\n" for name, value in response.headers.items())
            self.turns[-1].pages.append((time.time(), headers + response.text))
        return response

    async def answers_to(self, page: Tag) -> dict[str, str]:
        """A rehearsal would ask the database who the partner was."""
        if page["data-page"] == "partner":
            return fill(page, self.expected, self.rng)
        return await super().answers_to(page)

    async def play_live(self, page: dict[str, Any]) -> None:
        self.turns.append(turn := Turn(time.time()))
        match = page["match"] or await self._wait(page["room"], turn.room)
        if not self._browsers.listen:
            # The telling holds the game's art.
            turn.room.clear()
        cookies = "; ".join(f"{name}={value}" for name, value in self.client.cookies.items())
        ending = await self._browsers.play(
            url=self._match_origin.replace("http", "ws", 1) + match["socket"],
            headers={"Origin": self._match_origin, "Cookie": cookies},
            game={name: match["game"][name] for name in ("setup", "seat")},
        )
        turn.key = f"{match['socket'].split('/')[-3]} {match['game']['run']['seed']}"
        turn.match, turn.said, turn.word = ending["heard"], ending["said"], ending["word"]
        turn.hash, turn.rollbacks = ending["hash"], ending["rollbacks"]

    async def _wait(self, path: str, heard: Heard) -> dict[str, Any]:
        # As a page does, it tries again if it is not let in.
        async for socket in self.dialler(path)():
            while True:
                await socket.send(HERE)
                text = await socket.recv()
                heard.append((time.time(), text))
                if match := json.loads(text).get("match"):
                    await socket.close()
                    return match
                await asyncio.sleep(1)
