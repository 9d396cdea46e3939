"""The socket of a run that the server steps, and storing what is played over it."""

import asyncio
import json
import logging
import secrets
import time
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import Any
from uuid import UUID

from channels.db import database_sync_to_async
from django.db import transaction

from jobs.outages import is_outage
from jobs.queue import enqueue
from replays.footage import storing_films
from replays.games.registry import games
from replays.games.stage import NotKept, Progress, Socket, accepted
from replays.models import Run
from replays.runs import fill_in
from studies.playing.group_commit import GroupCommit
from studies.playing.hints import hint_at_change
from studies.playing.recording import CHECK, mark_simulated
from studies.playing.rounds import player_of

# The end of a run exists only in this process, so it sits out an outage for this long.
SECONDS_TO_STORE_AN_END = 300
MAX_TAB = 30

logger = logging.getLogger(__name__)
# By run, what can end the connection that plays it.
_connections: dict[UUID, asyncio.Timeout] = {}


async def stage_socket(scope: dict[str, Any], receive: Any, send: Any) -> None:
    await receive()
    try:
        found = await database_sync_to_async(_claim)(
            scope["cookies"], **scope["url_route"]["kwargs"]
        )
    except Exception as error:
        if not is_outage(error):
            raise
        found = None
    if not found:
        await send({"type": "websocket.close"})
        return
    run, is_ours, study_id = found
    async with accepted(receive, send) as socket:
        if not is_ours:
            await _tell(socket, refused=True)
        elif run.state != Run.State.OPEN:
            await _tell(socket, over=run.flags)
        else:
            await _host(run, socket)
            await hint_at_change(study_id)


@transaction.atomic
def _claim(cookies: dict[str, str], run_id: UUID, tab: str) -> tuple[Run, bool, int] | None:
    """From now on only this connection can add to the run. One that has begun stays in its tab."""
    player = player_of(run_id, cookies) if len(tab) <= MAX_TAB else None
    run = player and Run.objects.select_for_update(no_key=True).filter(pk=run_id).first()
    if not (player and run and getattr(games().get(run.game), "stage", None)):
        return None
    is_ours = not run.batches or run.tab.startswith(f"{tab}.")
    if is_ours and run.state == Run.State.OPEN:
        run.tab = f"{tab}.{secrets.token_hex(4)}"
        run.save(update_fields=["tab"])
    return run, is_ours, player.phase.study_id


async def _host(run: Run, socket: Socket) -> None:
    """A run has one connection at a time, so that nobody holds two places."""
    stage = games()[run.game].stage
    assert stage
    try:
        async with asyncio.timeout(None) as ours:
            if (earlier := _connections.get(run.pk)) and not earlier.expired():
                earlier.reschedule(0)
            _connections[run.pk] = ours
            await stage.host(run, socket, partial(_keep, run.pk, run.tab))
    except TimeoutError:
        await _tell(socket, refused=True)
    finally:
        if _connections.get(run.pk) is ours:
            del _connections[run.pk]


async def _tell(socket: Socket, **news: Any) -> None:
    with suppress(OSError):
        await socket.send({"type": "websocket.send", "text": json.dumps(news)})


async def _keep(run_id: UUID, connection: str, progress: Progress) -> bool:
    until = time.monotonic() + SECONDS_TO_STORE_AN_END * progress.over
    while True:
        try:
            if progress.inputs.film:
                # By itself, as storing a large file would hold up everyone's moves.
                store = database_sync_to_async(_store, thread_sensitive=False)
                [kept] = await store([(run_id, connection, progress)])
            else:
                kept = await _commits.submit((run_id, connection, progress))
            break
        except Exception as error:
            if not is_outage(error):
                raise
            logger.error("A run could not be committed: %s", type(error).__name__)
        if time.monotonic() >= until:
            return False
        await asyncio.sleep(1)
    if not kept:
        raise NotKept
    return True


def _store(deliveries: Sequence[tuple[UUID, str, Progress]]) -> list[bool]:
    with storing_films(each.inputs for *_, each in deliveries) as attach, transaction.atomic():
        rows = Run.objects.select_for_update(no_key=True).order_by("pk")
        runs = rows.only("tab", "state", "batches", "flags", "simulated").in_bulk(
            [run_id for run_id, *_ in deliveries]
        )
        kept = []
        for run_id, connection, progress in deliveries:
            run = runs.get(run_id)
            kept.append(bool(run and run.tab == connection and run.state == Run.State.OPEN))
            if run and kept[-1]:
                _apply(run, progress)
                attach(run, progress.inputs)
        return kept


def _apply(run: Run, progress: Progress) -> None:
    fill_in(run, progress.inputs)
    run.flag(*progress.flags)
    run.batches, run.device, run.problem = run.batches + 1, progress.device, progress.problem
    run.state = Run.State.ENDED if progress.over else Run.State.OPEN
    played = ("keys", "hashes", "log", "flags", "batches", "device", "problem", "state")
    run.save(update_fields=played)
    if progress.synthetic and not run.simulated:
        mark_simulated(run.round.participant)
    if progress.over:
        enqueue(CHECK, run.pk, run.round.participant.study.group)


_commits = GroupCommit(_store)
