"""The socket that a run's keys stream over. The protocol is in docs/architecture.md."""

import json
import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from uuid import UUID

from channels.db import database_sync_to_async
from django.db import Error as DatabaseError
from django.db import connection
from django.utils import timezone
from pydantic import ValidationError

from replays.batches import MAX_MESSAGE_BYTES, Batch
from studies.playing.group_commit import GroupCommit
from studies.playing.hints import hint_at_change
from studies.playing.recording import Delivery, take_batches
from studies.playing.rounds import player_of

TOO_FAST, TOO_BIG, TRY_LATER = 1008, 1009, 1013
# An honest page is refused a few times at most, so a flood of refusals ends the connection.
MAX_REFUSALS = 20
# A page sends two a second, and after an outage may owe the longest run's 640 at once.
MESSAGES_AT_ONCE, MESSAGES_A_SECOND = 1000, 10

logger = logging.getLogger(__name__)
_commits = GroupCommit(take_batches)
_turn = threading.Lock()


def let_keys_go_first() -> None:
    """For a page's thread. SQLite's writers keep no queue, so a crowd's pages could take the lock
    again and again while a commit of keys sleeps."""
    if connection.vendor == "sqlite":
        _commits.at_rest.wait(0.1)


@contextmanager
def turn_to_write() -> Iterator[None]:
    """Around a transaction that a whole crowd makes. Pages queue here instead of polling SQLite's
    lock, so a commit of keys waits for one of them at most."""
    # If the database is stuck, they should not wait out its timeout one after another.
    has_turn = connection.vendor == "sqlite" and _turn.acquire(timeout=1)
    try:
        let_keys_go_first()
        yield
    finally:
        if has_turn:
            _turn.release()


async def run_socket(scope: dict[str, Any], receive: Any, send: Any) -> None:
    """Plain ASGI, as a consumer of Channels changes thread at every message."""
    await receive()
    run_id = scope["url_route"]["kwargs"]["run_id"]
    try:
        player = await database_sync_to_async(player_of)(run_id, scope["cookies"])
    except DatabaseError:
        player = None
    if not player:
        await send({"type": "websocket.close"})
        return
    await send({"type": "websocket.accept"})
    if code := await _take_keys(run_id, player.phase.study_id, receive, send):
        await send({"type": "websocket.close", "code": code})


async def _take_keys(run_id: UUID, study_id: int, receive: Any, send: Any) -> int | None:
    """Until the page hangs up, or there is a code to close the socket with."""
    opened_at, messages, refusals = time.monotonic(), 0, 0
    while (event := await receive())["type"] == "websocket.receive":
        message = event.get("text") or event.get("bytes") or ""
        messages += 1
        if len(message) > MAX_MESSAGE_BYTES:
            return TOO_BIG
        if messages > MESSAGES_AT_ONCE + MESSAGES_A_SECOND * (time.monotonic() - opened_at):
            return TOO_FAST
        try:
            batch = Batch.model_validate_json(message)
            refusal = await _commits.submit(Delivery(run_id, batch, timezone.now()))
        except ValidationError:
            refusal = "malformed"
        except DatabaseError as error:
            # The page keeps the batch, and connects again.
            logger.error("A batch could not be committed: %s", type(error).__name__)
            return TRY_LATER
        reply = {"refused": refusal} if refusal else {"ack": batch.number}
        await send({"type": "websocket.send", "text": json.dumps(reply)})
        refusals += bool(refusal)
        if refusals == MAX_REFUSALS:
            return TOO_FAST
        if not refusal and batch.end:
            await hint_at_change(study_id)
    return None
