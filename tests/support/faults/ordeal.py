"""The faults, one after another, while people keep arriving."""

import asyncio
import os
import signal
import time

import httpx

from tests.support.faults.relay import Relay
from tests.support.faults.upsets import Upsets, consent_of
from tests.support.faults.witness import Testimony, Witness
from tests.support.waiting import wait_for

SERVE = ("serve", "--processes", "2")
DOWN_SECONDS = 2
STUDY = """
slug: ordeal
title: Scripts on a failing site
demo: true
consent: {text: Only scripts take part in version 1.}
play:
  steps:
    - {type: play, difficulty: hard, seconds: 6}
    - {type: debrief, text: Done.}
pool: {agents: [reference], control: none, start: 1, seconds: CLIP_SECONDS}
judge:
  try_the_game: false
  steps:
    - {type: judge, trials: 2}
    - {type: debrief, text: Done.}
"""


class Ordeal:
    def __init__(self, site, postgres=None, redis=None, clip_seconds=2):
        self.site, self.postgres, self.redis = site, postgres, redis
        self.testimony, self.over = Testimony(), False
        self.study = STUDY.replace("CLIP_SECONDS", str(clip_seconds))
        self.upsets = upsets = Upsets(site, self.testimony, self.study)
        self.faults = [
            self.kill_a_worker_in_mid_render,
            *([self.kill_postgres, self.kill_redis] if postgres else []),
            self.kill_the_web_processes,
            self.drop_connections,
            self.fail_the_storage,
            self.restart_gracefully,
            upsets.amend_the_consent,
            upsets.lose_two_files,
            upsets.withdraw_a_judge,
            upsets.withdraw_a_player_and_export,
        ]

    def run(self, players, judges, rounds=1):
        """So many players and judges are on the site at any time."""
        self.site.load(self.study, opened=["play", "judge"])
        with self.site.running(*SERVE):
            asyncio.run(self._live_through(players, judges, rounds))
            wait_for(self.site.owes_nothing, seconds=600, every=0.5)
            self.site.manage("exportstudy", "ordeal", "ordeal.zip")
            self.testimony.check(self.site.home / "ordeal.zip", consent_of)
            self.upsets.check_that_nobody_is_left_behind()
            assert self.site.python(EVERY_CLIP_IS_WHOLE) == "True"
        return self.testimony

    async def _live_through(self, players, judges, rounds):
        self.loop = asyncio.get_running_loop()
        async with Relay(httpx.URL(self.site.url).port) as self.relay, asyncio.TaskGroup() as tasks:
            for kind, count in ("play", players), ("judge", judges):
                for number in range(count):
                    tasks.create_task(self._keep_arriving(kind, after=6 * number / count))
            try:
                await asyncio.to_thread(self._strike, rounds)
            finally:
                self.over = True

    async def _keep_arriving(self, kind, after):
        await asyncio.sleep(after)
        while not self.over:
            await Witness(f"{self.relay.url}/s/ordeal/{kind}/", self.testimony).take_part()

    def _strike(self, rounds):
        wait_for(lambda: self.testimony.ratings)
        for fault in self.faults * rounds:
            # Keys are flowing when each fault comes.
            before = self.testimony.batches
            wait_for(lambda: self.testimony.batches > before + 5)  # noqa: B023
            fault()

    def kill_a_worker_in_mid_render(self):
        def caught():
            """Frozen first, so that it cannot finish between being seen and being killed."""
            [worker] = self._named("worker-video")
            if self._queues()["video"]["running"]:
                os.kill(worker, signal.SIGSTOP)
                rendering = self._queues()["video"]["running"]
                os.kill(worker, signal.SIGKILL if rendering else signal.SIGCONT)
                return rendering

        wait_for(caught, every=0.1)

    def kill_postgres(self):
        self._bounce(self.postgres)

    def kill_redis(self):
        self._bounce(self.redis)

    def kill_the_web_processes(self):
        for pid in self._named("web"):
            os.kill(pid, signal.SIGKILL)

    def drop_connections(self):
        for _ in range(3):
            self.loop.call_soon_threadsafe(self.relay.cut)
            time.sleep(0.7)

    def fail_the_storage(self):
        """A file in the folder's place makes every read and write fail, even for root."""
        files, away = self.site.home / "files", self.site.home / "files-away"
        failures = self.site.output.count("(render-clip) failed")
        files.rename(away)
        files.touch()
        wait_for(lambda: self.site.output.count("(render-clip) failed") > failures)
        files.unlink()
        away.rename(files)

    def restart_gracefully(self):
        assert self.site.stop(signal.SIGTERM) == 0
        self.site.start(*SERVE, port=httpx.URL(self.site.url).port)

    def _bounce(self, server):
        server.kill()
        time.sleep(DOWN_SECONDS)
        server.start()

    def _named(self, name):
        return wait_for(lambda: [pid for pid, its in self.site.processes().items() if its == name])

    def _queues(self):
        return self.site.status()["queues"]


EVERY_CLIP_IS_WHOLE = """
whole = [bool(clip.file) and clip.file.size == clip.size for clip in Clip.objects.all()]
print(all(whole) and not Member.objects.filter(clip=None).exists())
"""
