"""How many people can play a Gymnasium environment at once? See docs/performance.md.

python -m benchmarks.environments turns|real-time [--game ID] [--players N] [--cores 1|2]
"""

import argparse
import asyncio
import gc
import json
import os
import random
import re
import secrets
import shutil
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
import uvloop
from playwright.async_api import async_playwright
from websockets import WebSocketException
from websockets.asyncio.client import ClientConnection

from benchmarks import stage
from replays.games.gymnasium.live.scripted import about
from replays.models import Run
from studies.rehearsal.script import Script
from studies.rehearsal.uplink import open_socket
from tests.support.site import Site

# Acrobot has long episodes, so its picture seldom stands.
DEFAULTS = {"turns": ("minigrid:MiniGrid-FourRooms-v0", 50), "real-time": ("Acrobot-v1", 10)}
KEYS_A_SECOND, SECONDS_A_WAVE, SECONDS_TOGETHER = 3, 4, 40
STUDY = """
slug: crowd
title: A crowd of simulated players
demo: true
consent: {{text: Only scripts take part.}}
play:
  steps:
    - {{type: play, game: {game}, pace: {pace}, seconds: {seconds}, steps_per_second: {rate}}}
    - {{type: debrief, text: Done.}}
"""
# From a key to the first frame of the screen after its picture has been drawn.
TIME_KEYS = """() => {
    window.times = [];
    let pressed = null;
    addEventListener("keydown", (event) => { pressed = event.timeStamp; }, true);
    new MutationObserver(() => {
        const [since, drawn] = [pressed, performance.now()];
        pressed = null;
        const note = () => times.push([drawn - since, performance.now() - since]);
        if (since) requestAnimationFrame(note);
    }).observe(document.querySelector(".env progress"), { attributes: true });
}"""


class Player(Script):
    def __init__(self, url: str, real_time: bool) -> None:
        super().__init__(url)
        self.real_time, self.pressed_at = real_time, 0.0
        # For each picture: when it came, how long after its key, its tick and its bytes.
        self.pictures: list[tuple[float, float, int, int]] = []
        self.answered = asyncio.Event()

    async def play_on_stage(self, run: Run, socket: str) -> None:
        path = f"{socket}stage/{secrets.token_hex(8)}/"
        async with open_socket(self.origin, path, {**self.client.cookies}) as line:
            async for message in line:
                if isinstance(message, bytes):
                    await self.see(line, message)
                elif controls := json.loads(message).get("controls"):
                    self.pressing = asyncio.create_task(self.press(line, len(controls)))

    async def see(self, line: ClientConnection, picture: bytes) -> None:
        now, told = time.monotonic(), about(picture)
        waited = now - self.pressed_at if self.pressed_at else np.nan
        self.pictures.append((now, waited, told["tick"], len(picture)))
        self.pressed_at = 0
        if self.real_time:
            await line.send(json.dumps({"seen": told["move"]}))
        if not told["done"]:
            self.answered.set()

    async def press(self, line: ClientConnection, controls: int) -> None:
        """Only the first three controls, which in MiniGrid all change the picture."""
        with suppress(WebSocketException):
            await line.send(json.dumps({"start": "keyboard"}))
            due = time.monotonic()
            while True:
                due += self.rng.uniform(0.5, 1.5) / KEYS_A_SECOND
                await asyncio.sleep(due - time.monotonic())
                await self.answered.wait()
                self.answered.clear()
                self.pressed_at = time.monotonic()
                await line.send(json.dumps({"control": self.rng.randrange(min(controls, 3))}))


async def in_chromium(url: str, ready: asyncio.Event, go: asyncio.Event) -> Any:
    async with async_playwright() as playwright:
        program = shutil.which("chromium-headless-shell") or shutil.which("chromium")
        page = await (await playwright.chromium.launch(executable_path=program)).new_page()
        await page.goto(url)
        for box in await page.get_by_role("checkbox").all():
            await box.check()
        await page.get_by_role("button", name="Take part").click()
        await page.get_by_role("button", name="Start").click()
        await page.evaluate(TIME_KEYS)
        ready.set()
        await go.wait()
        for _ in range(SECONDS_TOGETHER * KEYS_A_SECOND):
            await page.keyboard.press(random.choice(["ArrowLeft", "ArrowRight", "ArrowUp"]))
            await asyncio.sleep(random.uniform(0.5, 1.5) / KEYS_A_SECOND)
        return await page.evaluate("times")


def megabytes(site: Site) -> float:
    """Of all its processes, with each shared page counted once."""
    total = 0
    for pid in site.processes():
        with suppress(OSError, IndexError):
            total += int(
                re.findall(r"Pss:\s+(\d+)", Path(f"/proc/{pid}/smaps_rollup").read_text())[0]
            )
    return total * 1024 / 1e6


def cpu_seconds(site: Site) -> Counter[str]:
    seconds: Any = Counter()
    for pid, name in site.processes().items():
        seconds[name] += stage.cpu_seconds(pid)
    return seconds


async def crowd(site: Site, count: int, real_time: bool) -> None:
    url, ready, go = f"{site.url}/s/crowd/play/", asyncio.Event(), asyncio.Event()
    players = [Player(url, real_time) for _ in range(count - (not real_time))]
    browser = None if real_time else asyncio.create_task(in_chromium(url, ready, go))
    if browser:
        await ready.wait()
    playing, memory = [], {}
    for number, player in enumerate(players, count - len(players) + 1):
        playing.append(asyncio.create_task(player.take_part()))
        await asyncio.sleep(SECONDS_A_WAVE / 10)
        if number % 10 == 0:
            await asyncio.sleep(2)
            memory[number] = await asyncio.to_thread(megabytes, site)
    go.set()
    began, before = time.monotonic(), cpu_seconds(site)
    await asyncio.sleep(SECONDS_TOGETHER)
    busy = {name: s / SECONDS_TOGETHER for name, s in (cpu_seconds(site) - before).items()}
    at_the_end = await asyncio.to_thread(megabytes, site)
    in_browser = browser and await browser
    await asyncio.gather(*playing)

    print(
        f"{count} players at once for {SECONDS_TOGETHER} s took {sum(busy.values()):.0%} of a core"
    )
    print(f"  the environments {busy['environment']:.0%}, and the web process {busy['web']:.0%}")
    everyone = [np.array(each.pictures) for each in players]
    together = [
        each[(each[:, 0] > began) & (each[:, 0] < began + SECONDS_TOGETHER)] for each in everyone
    ]
    _, waits, _, sizes = np.concatenate(together).T
    print(f"  {len(sizes)} pictures of {sizes.mean() / 1000:.1f} kB on average")
    if real_time:
        # An episode's end and start are held for a moment, by the rules.
        gaps = [np.diff(each[:, 0])[np.diff(each[:, 2]) == 1] for each in together]
        rates = [1 / each.mean() for each in gaps]
        print(f"  steps a second: from {min(rates):.2f} to {max(rates):.2f}")
        print("  between two pictures:", spread(np.concatenate(gaps) * 1000))
    else:
        print("  key to picture, scripts:", spread(waits[~np.isnan(waits)] * 1000))
        drawn, on_screen = np.array(in_browser).T
        print(f"  key to picture, {len(drawn)} keys in Chromium:", spread(drawn))
        print("  and to the screen's next frame:", spread(on_screen))
    print("  memory:", ", ".join(f"{mb:.0f} MB with {n}" for n, mb in memory.items()), end="; ")
    print(f"{at_the_end:.0f} MB at the end")


def spread(milliseconds: Any) -> str:
    return "p50 {:.0f} ms, p95 {:.0f}, p99 {:.0f}, max {:.0f}".format(
        *np.percentile(milliseconds, [50, 95, 99, 100])
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("pace", choices=DEFAULTS)
    parser.add_argument("--game")
    parser.add_argument("--players", type=int, choices=range(2, 101), metavar="N")
    parser.add_argument("--cores", type=int, choices=(1, 2), default=1, help="for the site")
    options = parser.parse_args()
    origin, count = DEFAULTS[options.pace]
    origin, count = options.game or origin, options.players or count
    real_time = options.pace == "real-time"
    # Long enough that the first to come is still playing when the time together is over.
    seconds = SECONDS_TOGETHER + count // 10 * (SECONDS_A_WAVE + 2) + 8
    limits = {"LOOKALIKE_ENVIRONMENTS": str(count), "LOOKALIKE_REAL_TIME_ENVIRONMENTS": str(count)}
    os.environ.update(limits, LOOKALIKE_GAMES=origin)
    with stage.unstarted(postgres=False) as (site, _, _):
        site.env |= limits | {"LOOKALIKE_GAMES": origin}
        game = origin.rpartition(":")[2].lower()
        site.load(
            STUDY.format(
                game=game, pace=options.pace, seconds=seconds, rate=30 if real_time else 4
            ),
            opened=["play"],
        )
        os.sched_setaffinity(
            0, {stage.SERVER_CORE, stage.LOAD_CORE} if options.cores > 1 else {stage.SERVER_CORE}
        )
        with site.running("serve"):
            os.sched_setaffinity(0, {stage.LOAD_CORE})
            # A pause of this process would count as the server's.
            gc.disable()
            uvloop.run(crowd(site, count, real_time))
            stage.seconds_to_drain(site, "quick")
            runs = [run for run in site.export("crowd")["runs"] if run["state"] == "checked"]
            print(f"  {sum(not run['flags'] for run in runs)} of {len(runs)} whole runs verified")
            if real_time:
                print(f"  the worst run's lag: {max(float(run['lag_ms']) for run in runs):.0f} ms")
            print(site.output.partition("to stop.\n")[2][-3000:], end="")


if __name__ == "__main__":
    main()
