"""A script that goes through the real pages and sockets, as a browser would."""

import asyncio
import json
import random
import secrets
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from itertools import count, islice
from typing import Any

import httpx
from bs4 import BeautifulSoup, Tag
from channels.db import database_sync_to_async
from websockets import WebSocketException
from websockets.asyncio.client import ClientConnection, connect

from replays.games.interface import Inputs
from replays.games.registry import game_named
from replays.live import scripted
from replays.models import Run
from replays.runs import from_browser
from studies.design.pool import Pool
from studies.models import Note
from studies.rehearsal.answers import Expected, fill
from studies.rehearsal.matches import keys_for, wait_for_match
from studies.rehearsal.opinions import likeness_at, likeness_of_partner
from studies.rehearsal.uplink import (
    OUTAGE_SECONDS,
    Batch,
    RehearsalError,
    Uplink,
    batches,
    open_socket,
    pause_before_retry,
)

PATIENCE_SECONDS = 600
AWAY = (httpx.codes.BAD_GATEWAY, httpx.codes.SERVICE_UNAVAILABLE)

_certificates = cache(httpx.create_ssl_context)


async def rehearse_phase(
    url: str,
    token: str,
    expected: Expected,
    size: int,
    finished: Callable[[], Any],
    pool: Pool | None = None,
) -> None:
    scripts = [
        asyncio.create_task(Script(url, expected, pool).take_part(token)) for _ in range(size)
    ]
    try:
        for script in asyncio.as_completed(scripts):
            await script
            finished()
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        raise RehearsalError(f"Could not go through {url}: {error!r}") from None
    finally:
        # The first failure has been reported. Each of the others would print a traceback.
        for task in scripts:
            task.cancel()
        await asyncio.gather(*scripts, return_exceptions=True)


class ClipGone(Exception):
    """It was withdrawn or lost, and the page will have another."""


class Script:
    """One participant. Once they have seen a page, they sit out an outage, as a person would."""

    has_seen_the_site = False

    def __init__(
        self, url: str, expected: Expected | None = None, pool: Pool | None = None
    ) -> None:
        """With the study's `pool`, what they say of a clip depends on who played it."""
        self.pool = pool
        self.url, self.expected, self.rng = httpx.URL(url), expected or {}, random.Random()
        self.origin = f"{self.url.scheme}://{self.url.netloc.decode()}"
        self.client = httpx.AsyncClient(
            headers={"Origin": self.origin},
            follow_redirects=True,
            timeout=120,
            verify=_certificates(),
        )

    async def take_part(self, token: str | None = None, leave_after: int | None = None) -> None:
        """They may drop out after so many pages."""
        async with self.client:
            response = await self.request(
                "GET", self.url, params={"rehearsal": token} if token else None
            )
            previous = None
            for _ in islice(count(), leave_after):
                page = await self.when_ready(response)
                if page["data-page"] in ("debrief", "turned-away"):
                    return
                try:
                    answers = await self.answers_to(page)
                except ClipGone:
                    await pause_before_retry()
                    response = await self.request("GET", response.url)
                    continue
                # A consent page has no place. It comes again if it was amended meanwhile.
                place = answers.get("place", answers.get("version"))
                if place == previous:
                    raise RehearsalError(f"The step '{page['data-step']}' did not take an answer.")
                previous = place
                response = await self.request("POST", response.url, data=answers)

    async def request(self, method: str, url: httpx.URL, **content: Any) -> httpx.Response:
        deadline = time.monotonic() + OUTAGE_SECONDS
        while time.monotonic() < deadline:
            try:
                response = await self.client.request(method, url, **content)
                self.has_seen_the_site = True
                if response.status_code not in AWAY:
                    return response
            except httpx.TransportError:
                if not self.has_seen_the_site:
                    raise
            await pause_before_retry()
        raise RehearsalError(f"The site has not answered for {OUTAGE_SECONDS} seconds.")

    async def when_ready(self, response: httpx.Response) -> Tag:
        for _ in range(PATIENCE_SECONDS):
            if (page := _read(response))["data-page"] != "waiting":
                return page
            await asyncio.sleep(1)
            response = await self.request("GET", self.url)
        raise RehearsalError("No clips came. See the study's jobs in the console.")

    async def answers_to(self, page: Tag) -> dict[str, str]:
        """Plays or watches what the page has, and fills in its form."""
        if page["data-page"] == "play":
            await self.play(json.loads(page.select("#game-data")[0].text))
        if page["data-page"] == "live":
            await self.play_live(json.loads(page.select("#game-data")[0].text))
        for player in page.select(".player"):
            together = player.select("video[data-notes]")
            longest = max(together, key=_seconds_of, default=None)
            for video in together:
                await self.watch(video, wait=video is longest)
        addresses = [str(video["src"]) for video in page.select("video[data-notes]")]
        likeness = []
        if self.pool and addresses:
            likeness = await database_sync_to_async(likeness_at)(self.pool, addresses)
        if page["data-page"] == "partner":
            cookies = {**self.client.cookies}
            likeness = await database_sync_to_async(likeness_of_partner)(self.url.path, cookies)
        answers = fill(page, self.expected, self.rng, likeness)
        if page["data-page"] == "consent":
            answers["automated"] = "true"
        return answers

    async def play(self, game: dict[str, Any]) -> None:
        if game["staged"]:
            return await self.play_on_stage(from_browser(game), game["socket"])
        inputs = await self.record(from_browser(game))
        uplink = Uplink(batches(inputs), partial(self.stored, game["socket"]))
        await uplink.deliver(self.dialler(game["socket"]))

    def dialler(self, path: str) -> Callable[[], connect]:
        return partial(open_socket, self.origin, path, {**self.client.cookies})

    async def play_live(self, turn: dict[str, Any]) -> None:
        await self.play_match(turn["match"] or await wait_for_match(self.dialler(turn["room"])))

    async def play_match(self, match: dict[str, Any]) -> None:
        keys = await keys_for(from_browser(match["game"]), self.rng)

        async def opened() -> ClientConnection:
            return await self.dialler(match["socket"])()

        if (await scripted.play(opened, keys)).word == "lost":
            raise RehearsalError("The server did not let a match be played: no connection.")

    async def play_on_stage(self, run: Run, socket: str) -> None:
        stage, path = game_named(run.game).stage, f"{socket}stage/{secrets.token_hex(8)}/"
        assert stage
        outage_ends = time.monotonic() + OUTAGE_SECONDS
        while time.monotonic() < outage_ends:
            with suppress(WebSocketException, OSError):
                async with open_socket(self.origin, path, {**self.client.cookies}) as opened:
                    try:
                        last_word = await stage.rehearse(run, opened)
                    finally:
                        outage_ends = time.monotonic() + OUTAGE_SECONDS
                if Run.Flag.FAILED in last_word.get("over", []):
                    raise RehearsalError("The game broke down. The console gives the cause.")
                if "over" in last_word or "refused" in last_word:
                    return
            await pause_before_retry()
        raise RehearsalError("The server did not let a run be played: no connection.")

    async def record(self, run: Run) -> Inputs:
        return await asyncio.to_thread(game_named(run.game).stand_in, run, self.rng.getrandbits(31))

    def stored(self, socket: str, batch: Batch, seconds_late: float) -> None:
        """For those who keep count of what the server has acknowledged."""

    async def watch(self, video: Tag, remark: str = "A simulated note.", wait: bool = True) -> None:
        _check_found(await self.request("GET", self.url.join(str(video["src"]))))
        seconds = _seconds_of(video)
        await asyncio.sleep(seconds * wait)
        start, seems = self.rng.uniform(0, seconds), self.rng.choice(Note.Seems.values)
        note = {"key": "1", "start": start, "text": remark, "seems": seems}
        sent = await self.request(
            "POST",
            self.url.join(str(video["data-notes"])),
            json=[note],
            headers={"X-CSRFToken": self.client.cookies["csrftoken"]},
        )
        _check_found(sent)


def _seconds_of(video: Tag) -> float:
    return float(str(video["data-seconds"]))


def _check_found(response: httpx.Response) -> None:
    if response.status_code == httpx.codes.NOT_FOUND:
        raise ClipGone
    response.raise_for_status()


def _read(response: httpx.Response) -> Tag:
    soup = BeautifulSoup(response.text, "html.parser")
    page = soup.select_one("main[data-page]")
    if page is None:
        raise RehearsalError(f"{response.url.path} is no study page (HTTP {response.status_code}).")
    if problem := page.select_one(".errorlist, .refusal"):
        raise RehearsalError(" ".join(problem.text.split()))
    return page
