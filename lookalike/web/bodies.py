"""Reading a request's body, within limits on its size, its time and the memory that it takes."""

import asyncio
import logging
from contextlib import suppress
from importlib import import_module
from tempfile import SpooledTemporaryFile
from typing import IO

from channels.db import database_sync_to_async
from django.conf import settings
from django.contrib.auth import get_user
from django.core.exceptions import RequestAborted
from django.http import HttpRequest, HttpResponse
from django.urls import Resolver404, resolve

from console.running.uploads import MAX_IMPORT_BYTES
from lookalike.web.types import Message, Receive
from studies.teams.roles import may_reach, role_in, studies_of

logger = logging.getLogger(__name__)

# A piece of a participant's audio, with the form around it.
MAX_BYTES = 6_000_000
# These take more, from a researcher who may use them.
TAKE_FILES = (
    *("console:add-uploads", "console:media", "console:design-import", "console:new-study"),
    *("console:add-build", "console:add-agent-film"),
)
# A longer body waits in a temporary file that has no name.
MAX_BYTES_IN_MEMORY = 64_000
# A body may fall this far behind the slowest rate. Being ahead of it earns no time.
PATIENCE_SECONDS = 60
MIN_BYTES_A_SECOND = 500


class BodyRefused(Exception):
    def __init__(self, status: int, reason: str) -> None:
        # The rest of the body will not be read, so the connection can carry nothing else.
        headers = {"Connection": "close", "Content-Length": len(reason) + 1}
        self.response = HttpResponse(f"{reason}\n", "text/plain", status, headers=headers)


async def read_body(scope: Message, receive: Receive) -> IO[bytes]:
    """Raises `RequestAborted` if the browser hangs up. The caller closes the file."""
    limit = await _limit_for(scope)
    body = SpooledTemporaryFile(MAX_BYTES_IN_MEMORY)  # noqa: SIM115
    try:
        await _fill(body, receive, limit)
    except BaseException:
        # On a full disk, closing fails as the write did.
        with suppress(OSError):
            body.close()
        raise
    return body


async def _fill(body: IO[bytes], receive: Receive, limit: int) -> None:
    now = asyncio.get_running_loop().time
    deadline, more = now() + PATIENCE_SECONDS, True
    try:
        while more:
            async with asyncio.timeout_at(deadline):
                length, more = _store(await receive(), body)
            # A body that is sent in chunks declares no length.
            if body.tell() > limit:
                raise _too_large(limit)
            deadline = min(deadline + length / MIN_BYTES_A_SECOND, now() + PATIENCE_SECONDS)
        body.seek(0)
    except TimeoutError:
        raise BodyRefused(408, "This request stopped arriving. Please send it again.") from None
    except OSError as error:
        logger.error("A request could not be kept in the temporary folder: %s", error.strerror)
        raise BodyRefused(503, "There is no room for this request. Please try later.") from None


def _store(message: Message, body: IO[bytes]) -> tuple[int, bool]:
    """A function of its own, so that no variable holds a chunk while the next is awaited."""
    if message["type"] == "http.disconnect":
        raise RequestAborted
    return body.write(message.get("body", b"")), message.get("more_body", False)


async def _limit_for(scope: Message) -> int:
    length = dict(scope["headers"]).get(b"content-length", b"")
    declared = int(length) if length.isdigit() else 0
    limit = MAX_BYTES
    if declared > limit and await database_sync_to_async(_may_import)(scope):
        limit = MAX_IMPORT_BYTES
    if declared > limit:
        raise _too_large(limit)
    return limit


def _too_large(limit: int) -> BodyRefused:
    return BodyRefused(413, f"This request is larger than the limit of {limit // 10**6} MB.")


def _may_import(scope: Message) -> bool:
    try:
        match = resolve(scope["path"])
    except Resolver404:
        return False
    if match.view_name not in TAKE_FILES:
        return False
    request, cookie = HttpRequest(), scope["cookies"].get(settings.SESSION_COOKIE_NAME)
    request.session = import_module(settings.SESSION_ENGINE).SessionStore(cookie)
    request.user = get_user(request)
    if "slug" not in match.kwargs:
        return request.user.is_authenticated
    study = studies_of(request.user).filter(slug=match.kwargs["slug"]).first()
    return bool(study and may_reach(role_in(study, request.user), match.url_name))
