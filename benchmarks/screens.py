"""What two players see under lag: real Chromium pages in one match, behind a delaying proxy.

A script in each page presses keys between frames, and every frame's drawn places are logged.
"""

import argparse
import asyncio
import base64
import io
import shutil
import socket
from datetime import timedelta
from pathlib import Path

import numpy as np
import uvicorn
from django.utils import timezone
from PIL import Image, ImageDraw
from playwright.async_api import async_playwright

import benchmarks.stage  # noqa: F401
from lookalike.web.routing import application
from replays.games.stage import Socket
from replays.live.attending import attend
from replays.live.hosting import host
from replays.live.keeping import Stored
from replays.live.terms import Terms
from scavenge.challenges import CHALLENGES
from scavenge.keys import ALPHABET, decode
from scavenge.recording import record
from tests.support.proxy import Network, Proxy
from tests.support.site import ROOT

PLAYER = ROOT / "tests/support/match_player.js"
SCREEN = {"width": 800, "height": 520}
COUNTDOWN_SECONDS, STALL_AT_SECONDS, STALL_SECONDS = 6, 8, 1
SHOTS_AT_SECONDS = (0.1, 3, 7.9, 8.9, 9.3, 10, 20)


async def site(scope, receive, send):
    """The whole site, and a socket for each seat that needs no study."""
    if scope["type"] != "websocket":
        return await application(scope, receive, send)
    await receive()
    await send({"type": "websocket.accept"})
    _, name, seat = scope["path"].split("/")
    await attend(Socket(receive, send), name, int(seat), still_playing)


async def still_playing():
    return Stored("playing")


async def keep_nothing(progress):
    return ()


async def play(browser, proxies, seed, strip):
    """Gives each page's log, and whether all hashes agreed. The first page's line stalls."""
    setup, name = CHALLENGES["together"].setup(0, seed), f"match-{seed}"
    pages = [await browser.new_page(viewport=SCREEN) for _ in proxies]
    for page, proxy in zip(pages, proxies, strict=True):
        # Its own script would ask for a match with an agent.
        await page.route("**/arcade/play.js", lambda route: route.abort())
        await page.add_init_script(path=PLAYER)
        await page.goto(f"{proxy.url}/play/together/?seed={seed}", timeout=0)
        await page.evaluate("loadMatch()")
    start = timezone.now() + timedelta(seconds=COUNTDOWN_SECONDS)
    match = host(name, Terms(2, setup.rules.last_tick, ALPHABET), start, {}, keep_nothing)
    stall_in = COUNTDOWN_SECONDS + STALL_AT_SECONDS
    asyncio.get_running_loop().call_later(stall_in, proxies[0].stall, STALL_SECONDS)
    seats = ([f"/{name}/{seat}", seat, SHOTS_AT_SECONDS * bool(strip)] for seat in (0, 1))
    playing = (page.evaluate("all => playSeat(...all)", next(seats)) for page in pages)
    logs, played = await asyncio.gather(*playing), await match
    if strip:
        save_strip([log["shots"] for log in logs], strip)
    for page in pages:
        await page.close()
    hashes = list(record(setup, [*map(decode, played.keys)]).hashes)
    if unheard := sum(len(hashes) - len(seat.hashes) for seat in played.conduct):
        print(f"{unheard} hashes did not reach the referee before it ended the match")
    return logs, all(log["hashes"] == hashes for log in logs)


def save_strip(shots_by_seat, path):
    maps = [
        [Image.open(io.BytesIO(base64.b64decode(each))) for each in shots]
        for shots in shots_by_seat
    ]
    width, height = maps[0][0].size
    strip = Image.new("RGB", (len(maps) * width, len(SHOTS_AT_SECONDS) * height))
    for seat, pictures in enumerate(maps):
        for row, (seconds, picture) in enumerate(zip(SHOTS_AT_SECONDS, pictures, strict=True)):
            stalled = not seat and 0 <= seconds - STALL_AT_SECONDS < STALL_SECONDS
            label = f"seat {seat}, {seconds} s" + ", stalled" * stalled
            ImageDraw.Draw(picture).text((6, 4), label, "white", font_size=14)
            strip.paste(picture, (seat * width, row * height))
    strip.save(path)


def report(logs):
    """A step is scaled to a 60th of a second, so that a dropped frame is not taken for a jump."""
    waits = np.concatenate([log["framesToMove"] for log in logs])
    print(f"From key to movement: the next frame in {(waits == 1).sum()} of {len(waits)} starts")
    gaps = np.concatenate([np.diff([frame["at"] for frame in log["frames"]]) for log in logs])
    print(f"Frames: {1000 / gaps.mean():.0f} a second, the longest {gaps.max():.0f} ms")
    print("Tiles a frame, 99th percentile and largest (running is 0.117):")
    for whose in ("own", "ownUnsmoothed", "teammate", "teammatePredicted"):
        places = [[frame[whose] for frame in log["frames"]] for log in logs]
        steps = np.concatenate([np.linalg.norm(np.diff(each, axis=0), axis=1) for each in places])
        steps /= np.maximum(1, gaps * 60 / 1000)
        print(f"  {whose:18} {np.percentile(steps, 99):5.2f} {steps.max():5.2f}")
    behind = np.concatenate([[frame["behindMs"] for frame in log["frames"]] for log in logs])
    print(f"The teammate is shown {np.median(behind):.0f} ms late (median)")


async def main(matches, strip):
    listener = socket.create_server(("127.0.0.1", 0))
    port = listener.getsockname()[1]
    server = uvicorn.Server(uvicorn.Config(site, lifespan="off", log_level="warning"))
    serving = asyncio.create_task(server.serve([listener]))
    program = shutil.which("chromium-headless-shell") or shutil.which("chromium")
    async with (
        Proxy(port, Network(), seed=0) as stalling,
        Proxy(port, Network(), seed=1) as steady,
        async_playwright() as playwright,
    ):
        browser = await playwright.chromium.launch(executable_path=program, args=["--disable-gpu"])
        seeds = range(1, matches + 1)
        played = [await play(browser, [stalling, steady], seed, strip) for seed in seeds]
        await browser.close()
    server.should_exit = True
    await serving
    print(f"Both pages and the server agree in {sum(same for _, same in played)} of {matches}")
    report([log for logs, _ in played for log in logs])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--matches", type=int, choices=(1, 2, 3), default=3)
    parser.add_argument("--strip", type=Path, help="a picture of both maps, at several moments")
    asyncio.run(main(**vars(parser.parse_args())))
