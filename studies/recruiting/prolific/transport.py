"""One request to Prolific, and what its outcome means. Only this module sends the token."""

import json
import re
import ssl
import time
from collections.abc import Iterator, Mapping
from contextlib import closing
from functools import cache
from typing import Any

import httpx
from django.conf import settings
from django.views.decorators.debug import sensitive_variables
from pydantic import SecretStr

from studies.recruiting.prolific.errors import (
    Away,
    BadToken,
    NotFound,
    ProlificError,
    Refused,
    Unknown,
)

MAX_REPLY_BYTES = 8 * 2**20
MAX_REASON = 300
PROLIFIC_ID = re.compile(r"\b[0-9a-fA-F]{24}\b")
NEVER_SENT = (
    *(httpx.ConnectError, httpx.ConnectTimeout, httpx.PoolTimeout, httpx.ProxyError),
    *(httpx.UnsupportedProtocol, httpx.LocalProtocolError),
)


def send(
    token: SecretStr, method: str, path: str, query: Mapping[str, str], body: Any, seconds: float
) -> Any:
    """The reply's JSON, or None if it has none. It sends once, and follows no redirect."""
    outcome = _exchange(token, method, path, query, body, seconds)
    # Raised here, so that no traceback has a frame or a cause that holds the request's headers.
    if isinstance(outcome, ProlificError):
        raise outcome
    return outcome


def unclear(method: str, reason: str) -> ProlificError:
    """A read changes nothing, whatever became of it."""
    return Away(reason) if method == "GET" else Unknown(reason)


def http_client() -> httpx.Client:
    """A new connection each time: when a kept one fails, nobody knows whether the call arrived."""
    # A proxy from the environment gets only a TLS tunnel, which hides the token from it.
    return httpx.Client(
        verify=_certificates(), trust_env=settings.PROLIFIC_API.startswith("https:")
    )


@cache
def _certificates() -> ssl.SSLContext:
    return httpx.create_ssl_context()


@sensitive_variables()
def _exchange(
    token: SecretStr, method: str, path: str, query: Mapping[str, str], body: Any, seconds: float
) -> Any:
    try:
        client = http_client()
    except (ImportError, OSError, ValueError, httpx.InvalidURL):
        return Away("This server's settings for a proxy or for certificates cannot be used.")
    deadline = time.monotonic() + seconds
    headers = {
        "Authorization": f"Token {token.get_secret_value()}",
        "Accept": "application/json",
        # A compressed reply could grow past any limit.
        "Accept-Encoding": "identity",
    }
    url = settings.PROLIFIC_API + path
    content = bytearray()
    try:
        request = client.build_request(
            method, url, params=query, json=body, headers=headers, timeout=seconds
        )
        # Not `client.stream`, whose arguments a debug page would show despite the decorator.
        with client, closing(client.send(request, stream=True)) as reply:
            for chunk in reply.iter_raw():
                content += chunk
                if len(content) > MAX_REPLY_BYTES or time.monotonic() > deadline:
                    return unclear(method, "Prolific's reply was too long or too slow.")
    except NEVER_SENT:
        return Away("Prolific could not be reached.")
    except httpx.TimeoutException:
        return unclear(method, "Prolific did not answer in time.")
    except (httpx.HTTPError, httpx.InvalidURL, OSError):
        return unclear(method, "The connection to Prolific broke before it had answered.")
    said = _parsed(content)
    return said if reply.is_success else _failure(method, reply, said, token)


def _parsed(content: bytearray) -> Any:
    try:
        return json.loads(content)
    except (ValueError, RecursionError):
        return None


def _failure(method: str, reply: httpx.Response, said: Any, token: SecretStr) -> ProlificError:
    status = reply.status_code
    if status == httpx.codes.TOO_MANY_REQUESTS:
        wait = re.fullmatch("[0-9]{1,5}", reply.headers.get("Retry-After", ""))
        return Away("Prolific asked for fewer calls.", int(wait[0]) if wait else None)
    if not reply.is_client_error or status == httpx.codes.REQUEST_TIMEOUT:
        return unclear(method, f"Prolific answered with an error (HTTP {status}).")
    if not isinstance(said, dict):
        # A firewall's page says nothing about the token, or about what was asked for.
        return Away(f"The call was turned away before it reached Prolific (HTTP {status}).")
    if status == httpx.codes.UNAUTHORIZED:
        return BadToken("Prolific does not accept the token.")
    error = said["error"] if isinstance(said.get("error"), dict) else said
    reason = " ".join(_words(error.get("detail") or error.get("title") or error))
    reason = reason.replace(token.get_secret_value(), "…")
    # The text is stored, where erasing a participant would not reach their id.
    shown = "".join(filter(str.isprintable, PROLIFIC_ID.sub("…", reason)[:MAX_REASON]))
    # Prolific's OpenAPI file gives 400 for whatever is wrong with a read.
    is_missing = status == httpx.codes.NOT_FOUND or (method, status) == ("GET", 400)
    kind = NotFound if is_missing else Refused
    return kind(f"Prolific refused: {shown or f'HTTP {status}'}")


def _words(detail: object, depth: int = 5) -> Iterator[str]:
    """A reason is a text, a list of texts, or such lists by field."""
    if isinstance(detail, str):
        yield from detail.split()
    elif depth and isinstance(detail, list):
        for each in detail:
            yield from _words(each, depth - 1)
    elif depth and isinstance(detail, dict):
        for field, each in detail.items():
            yield f"{field}:"
            yield from _words(each, depth - 1)
