"""The sockets of the waiting room and of a match. The protocols are in docs/architecture.md."""

import asyncio
import json
import time
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from datetime import datetime
from functools import partial
from typing import Any, NamedTuple, TypeVar
from uuid import UUID

from channels.db import database_sync_to_async
from django.db import Error as DatabaseError
from django.db.models import Q, QuerySet
from django.utils import timezone, translation

from replays.games.stage import Socket
from replays.live.attending import attend
from studies.identity.browsers import browser_in
from studies.languages.choice import language_of
from studies.live import waiting
from studies.live.draw import TOLD_AFTER
from studies.live.hosting import Hosted, warm_agents
from studies.live.pages import match_data
from studies.live.storing import look
from studies.live.turns import live_step, seat_at
from studies.models import Participant
from studies.playing.hints import hint_at_change
from studies.playing.yielding import yielding_threads

HERE = "here"
# A page asks once a second, and when it comes into view or leaves it.
LEAST_SECONDS_BETWEEN = 0.25

T = TypeVar("T")
# A page that comes back to a running match must not queue behind the waiting room.
_for_a_match = partial(
    database_sync_to_async, thread_sensitive=False, executor=yielding_threads(1, "seating")
)
_for_the_room = partial(
    database_sync_to_async, thread_sensitive=False, executor=yielding_threads(1, "room")
)


class News(NamedTuple):
    message: dict[str, Any]
    # For the last one, which tells of the match.
    due_at: datetime | None = None
    to_host: Sequence[Hosted] = ()


async def room_socket(scope: dict[str, Any], receive: Any, send: Any) -> None:
    if not (participant := await _admit(scope, receive, send, _for_the_room(_entered))):
        return
    try:
        # The server raises the last two once the page has gone.
        with suppress(DatabaseError, OSError, RuntimeError):
            await _wait(participant, scope["url_route"]["kwargs"]["index"], Socket(receive, send))
    finally:
        with suppress(DatabaseError):
            await _for_the_room(waiting.stay)(participant, timezone.now(), in_view=False)
    with suppress(OSError, RuntimeError):
        await send({"type": "websocket.close"})


async def match_socket(scope: dict[str, Any], receive: Any, send: Any) -> None:
    if seated := await _admit(scope, receive, send, _for_a_match(_seated)):
        match_id, number = seated
        stored = partial(_for_a_match(look), match_id)
        await attend(Socket(receive, send), str(match_id), number, stored)


async def _admit(
    scope: dict[str, Any], receive: Any, send: Any, find: Callable[..., Awaitable[T | None]]
) -> T | None:
    """Accepts the socket if `find` has something for this browser and this address."""
    await receive()
    try:
        found = await find(scope["cookies"], **scope["url_route"]["kwargs"])
    except DatabaseError:
        found = None
    await send({"type": "websocket.accept" if found else "websocket.close"})
    return found


def _players(cookies: dict[str, str], slug: str) -> QuerySet[Participant]:
    if not (browser := browser_in(slug, cookies)):
        return Participant.objects.none()
    players = Participant.objects.filter(phase__study__slug=slug, phase__kind="play")
    return players.filter(Q(browser=browser) | Q(second_browser=browser))


def _entered(cookies: dict[str, str], slug: str, whose: str, index: int) -> Participant | None:
    found = _players(cookies, slug).select_related("phase__study", "version").first()
    is_theirs = found and str(found) == whose
    return found if found and is_theirs and waiting.enter(found, index, timezone.now()) else None


def _seated(cookies: dict[str, str], slug: str, whose: str, index: int) -> tuple[UUID, int] | None:
    """One small query, as a whole crowd may connect again at once."""
    seats = _players(cookies, slug).order_by("seats")
    rows = seats.values_list("pk", "seats__match", "seats__number")
    theirs = [(match, number) for pk, match, number in rows if match and pk.hex[:8] == whose]
    return dict(enumerate(theirs, 1)).get(index)


async def _wait(participant: Participant, index: int, socket: Socket) -> None:
    await warm_agents(live_step(participant))
    await hint_at_change(participant.phase.study_id)
    while (event := await socket.receive())["type"] == "websocket.receive":
        asked_at, in_view = time.monotonic(), event.get("text") == HERE
        # Once they are drawn their countdown runs, so they must not queue behind a crowd's draws.
        news = await _for_a_match(_of_their_match)(participant, index)
        if not (news := news or await _for_the_room(_news)(participant, index, in_view)):
            return
        for match in news.to_host:
            match.begin()
        if news.due_at:
            await hint_at_change(participant.phase.study_id)
            await asyncio.sleep((news.due_at - timezone.now()).total_seconds())
        await socket.send({"type": "websocket.send", "text": json.dumps(news.message)})
        if news.due_at:
            return
        await asyncio.sleep(asked_at + LEAST_SECONDS_BETWEEN - time.monotonic())


def _news(participant: Participant, index: int, in_view: bool) -> News | None:
    """None if they wait no longer, and their page must look where they are."""
    now = timezone.now()
    wait = waiting.stay(participant, now, in_view)
    drawn = waiting.try_draw(participant, wait, now) if wait and in_view else []
    # Asked last, as an answer that had waited for someone else's draw would give away its length.
    if news := _of_their_match(participant, index):
        return news._replace(to_host=[Hosted(each) for each in drawn])
    return News(waiting.room_of(participant, wait, now)._asdict()) if wait else None


def _of_their_match(participant: Participant, index: int) -> News | None:
    if not (seat := seat_at(participant, index)):
        return None
    with translation.override(language_of(participant)):
        message = {"match": match_data(participant, seat, index)}
    return News(message, seat.match.drawn_at + TOLD_AFTER)
