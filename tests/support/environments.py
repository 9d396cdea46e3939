"""Studies on Gymnasium environments, and a page's part on their socket."""

import json
from contextlib import asynccontextmanager, contextmanager
from pathlib import Path

import pytest

from replays.games.gymnasium.live.scripted import about
from tests.support import corridor
from tests.support.sockets import connected

TOY = Path(__file__).with_name("toy_env.py")
STUDY = """\
slug: small
title: A small study
consent: {text: You agree.}
play:
  steps:
    - {type: play, game: walking, seconds: 3, steps_per_second: 4}
    - {type: debrief, text: Thank you.}
pool: {agents: [wanderer], start: 0, seconds: 2, least_seconds: 1}
judge:
  try_the_game: false
  steps:
    - {type: judge, trials: 1}
    - {type: debrief, text: Thank you.}
"""


@contextmanager
def toys_added(tmp_path_factory, *adapters):
    """Gives the folder in which they look for files."""
    folder = tmp_path_factory.mktemp("toy")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TOY_FOLDER", str(folder))
        with corridor.added(",".join(f"{TOY}:{name}" for name in adapters)):
            yield folder


class Stage:
    def __init__(self, line):
        self.line = line

    async def say(self, **said):
        await self.line.send_input({"type": "websocket.receive", "text": json.dumps(said)})

    async def hear(self):
        """A picture's header, or news other than a heartbeat."""
        while True:
            message = await self.line.receive_output(30)
            if (
                told := about(message["bytes"])
                if "bytes" in message
                else json.loads(message["text"])
            ):
                return told

    async def until(self, *keys):
        while (told := await self.hear()).keys().isdisjoint(keys):
            self.last = told
        return told

    async def start(self):
        await self.until("controls")
        await self.say(start="keyboard")
        return self

    async def press(self, control):
        await self.say(control=control)
        return await self.hear()

    async def finish(self, control):
        """In turns. Gives the flags of the stored run."""
        told = {}
        while "over" not in told:
            told = await (self.hear() if told.get("done") else self.press(control))
        return told["over"]


@asynccontextmanager
async def on_stage(path, client):
    async with connected(path, client.cookies) as line:
        assert line.accepted
        yield Stage(line)
