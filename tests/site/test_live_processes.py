"""Matches across two web processes on Redis, of which first Redis and then one process is lost."""

import asyncio
import json
import os
import signal
import time

from replays.live.scripted import ScriptedPage
from studies.live.sockets import HERE
from studies.rehearsal.script import Script
from studies.rehearsal.uplink import open_socket
from tests.conftest import program
from tests.support.servers import Redis
from tests.support.site import Site

SECONDS = 15
STUDY = f"""
slug: live
title: Playing together
demo: true
consent: {{text: Only scripts take part.}}
play:
  quota: 10
  steps:
    - {{type: live, agents: [greedy], control: none, seconds: {SECONDS}}}
    - {{type: debrief, text: Done.}}
"""
STORED = """
import json
seats = Seat.objects.exclude(participant=None)
print(json.dumps({str(s.participant): [s.match.state, s.number, s.run.keys] for s in seats}))
"""


class Person(Script):
    def __init__(self, site, key):
        super().__init__(f"{site.url}/s/live/play/")
        self.page, self.key = ScriptedPage(key), key

    async def enrol(self):
        async with self.client:
            consent = await self.answers_to(
                await self.when_ready(await self.request("GET", self.url))
            )
            page = await self.when_ready(await self.request("POST", self.url, data=consent))
        self.room = json.loads(page.select("#game-data")[0].text)["room"]
        self.name = self.room.split("/")[-3]

    async def play(self):
        path = self.room.replace("/room/", "/match/")
        self.outcome = await self.page.play(
            lambda: open_socket(self.origin, path, {**self.client.cookies})
        )
        self.ended_at = time.monotonic()

    @property
    def ticks(self):
        return len(self.page.log[0]) if self.page.log else 0


async def meet(guest, host):
    """The process of the one who comes second draws them."""
    await asyncio.gather(guest.enrol(), host.enrol())
    async with guest.dialler(guest.room)() as first, host.dialler(host.room)() as second:
        # A process's first answer waits for its agents to load, and the guest would count as gone.
        for socket, word in (first, "away"), (second, "away"), (first, HERE), (second, HERE):
            await socket.send(word)
            news = json.loads(await socket.recv())
    assert "match" in news


async def until(condition):
    async with asyncio.timeout(60):
        while not condition():
            await asyncio.sleep(0.05)


async def ordeal(stays, dies, redis):
    people = Person(dies, "1"), Person(stays, "2"), Person(stays, "4"), Person(dies, "8")
    await meet(*people[:2])
    await meet(*people[2:])
    playing = asyncio.gather(*(asyncio.create_task(each.play()) for each in people))
    await until(lambda: all(each.ticks for each in people))

    await asyncio.to_thread(redis.kill)
    await asyncio.to_thread(redis.start)
    before = max(each.ticks for each in people)
    await until(lambda: all(each.ticks > before + 15 and each.page.kept for each in people))

    for pid in list(dies.processes()):
        os.kill(pid, signal.SIGKILL)
    killed_at = time.monotonic()
    for each in people:
        each.origin = stays.url
    await playing
    return people, killed_at


def test_a_match_outlives_redis_and_a_guests_process_but_not_its_host(tmp_path):
    program("install Redis (Debian: apt install redis-server)", "redis-server")
    stays, dies = Site(tmp_path), Site(tmp_path)
    dies.log = tmp_path / "other.log"
    with Redis() as redis:
        dies.env = stays.env = stays.env | {"REDIS_URL": redis.url}
        with stays.running("serve", "--no-workers"), dies.running("serve", "--no-workers"):
            stays.load(STUDY, opened=["play"])
            people, killed_at = asyncio.run(ordeal(stays, dies, redis))
            stored = json.loads(stays.python(STORED))

    for person, expected in zip(people, ["over", "over", "void", "void"], strict=True):
        (word, told, kept), (state, seat, keys) = person.outcome, stored[person.name]
        assert word == state == expected
        assert person.key in keys
        if expected == "over":
            assert (keys, len(keys)) == (told[seat], SECONDS * 30)
        else:
            assert keys[:kept] == told[seat][:kept]
            assert person.ended_at - killed_at < 15
