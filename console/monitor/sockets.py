"""The monitor's sockets. They read the database on a timer, and sooner on a hint."""

import asyncio
import json
import logging
import time
from contextlib import suppress
from typing import Any, ClassVar

from channels.db import database_sync_to_async
from channels.generic.websocket import AsyncWebsocketConsumer
from django.core.exceptions import ObjectDoesNotExist, PermissionDenied
from django.urls import path
from django.utils import timezone
from redis.exceptions import RedisError

from console.monitor.panels import panels
from console.stages import play_preview, study_for, watch_run
from replays.models import Run
from studies.models import Study
from studies.playing.hints import watchers_of

FAILED, REFUSED = 1011, 4403
# However large the study, a socket rests this many times as long as it reads.
REST = 9

logger = logging.getLogger(__name__)


class Feed(AsyncWebsocketConsumer):
    """Sends `news` for as long as the researcher may reach the page called `route`."""

    route: ClassVar[str]
    seconds: ClassVar[float]
    timer: asyncio.Task[None] | None = None

    def news(self, study: Study) -> dict[str, Any]:
        """What has changed since the last call."""
        raise NotImplementedError

    async def connect(self) -> None:
        self.hinted = asyncio.Event()
        self.timer = asyncio.create_task(self._follow())

    async def disconnect(self, code: int) -> None:
        if self.timer:
            self.timer.cancel()

    async def changed(self, hint: dict[str, Any]) -> None:
        self.hinted.set()

    async def _follow(self) -> None:
        # Not in the one thread that the sockets share, where players are let in.
        read = database_sync_to_async(lambda: self.news(self._study()), thread_sensitive=False)
        try:
            began, news = time.monotonic(), await read()
            await self._listen_for_hints()
            await self.accept()
            while True:
                rest = REST * (time.monotonic() - began)
                if news:
                    await self.send(json.dumps(news))
                await asyncio.sleep(rest)
                with suppress(TimeoutError):
                    async with asyncio.timeout(self.seconds - rest):
                        await self.hinted.wait()
                self.hinted.clear()
                began, news = time.monotonic(), await read()
        except (PermissionDenied, ObjectDoesNotExist):
            await self.close(REFUSED)
        except Exception:
            # Left open, the page would go on calling old figures live.
            logger.exception("The monitor could not be read")
            await self.close(FAILED)

    async def _listen_for_hints(self) -> None:
        # Channels leaves these groups when the socket closes.
        self.groups = [watchers_of(self.study_id)]
        with suppress(RedisError):
            await self.channel_layer.group_add(self.groups[0], self.channel_name)

    def _study(self) -> Study:
        study = study_for(self.scope, self.route)
        self.study_id = study.pk
        return study


class PanelFeed(Feed):
    route, seconds = "monitor", 2
    sent: dict[str, str] = {}

    def news(self, study: Study) -> dict[str, Any]:
        before, self.sent = self.sent, panels(study, timezone.now())
        return {name: html for name, html in self.sent.items() if html != before.get(name)}


class KeyFeed(Feed):
    route, seconds = "run", 0.5
    sent: tuple[int, bool] | None = None

    def news(self, study: Study) -> dict[str, Any]:
        runs = Run.objects.filter(round__participant__phase__study=study).only("keys", "state")
        run = runs.get(pk=self.scope["url_route"]["kwargs"]["run_id"])
        over = run.state != Run.State.OPEN
        before, self.sent = self.sent, (len(run.keys), over)
        start = before[0] if before else 0
        if self.sent == before:
            return {}
        # Read second, so that they are never behind. The page takes them whole.
        partners = Run.objects.filter(match_seat__match__seats__run=run).exclude(pk=run.pk)
        others = list(partners.order_by("seat").values_list("keys", flat=True))
        news = {"from": start, "keys": run.keys[start:], "over": over}
        return news | {"others": others} if others else news


# Each is at the address of its page, or below it.
sockets = [
    path("console/studies/<slug:slug>/monitor/", PanelFeed.as_asgi()),  # type: ignore[arg-type]
    path("console/studies/<slug:slug>/runs/<uuid:run_id>/", KeyFeed.as_asgi()),  # type: ignore[arg-type]
    path("console/studies/<slug:slug>/runs/<uuid:run_id>/stage/", watch_run),  # type: ignore[arg-type]
    path(
        "console/studies/<slug:slug>/design/preview/<str:kind>/<int:number>/stage/<slug:tab>/",
        play_preview,  # type: ignore[arg-type]
    ),
]
