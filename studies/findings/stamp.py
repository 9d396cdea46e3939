"""Knowing whether a result is still what computing it again would give.

Nothing lists a result's inputs. Every query that is made while it is computed is noted, and its
stamp holds those queries with a hash of their answers. It stands while they answer the same.
"""

import hashlib
import json
import pickle
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from django.core import signing
from django.db import connection
from django.db.models import QuerySet
from psycopg import Binary

from studies.database.snapshot import snapshot
from studies.findings import software

ROWS_AT_ONCE = 500
# PostgreSQL's client would hold all the rows at once, and they may come in any order.
ASKED_AS = {
    "sqlite": "{}",
    "postgresql": "SELECT md5(answer::text) FROM ({}) answer ORDER BY 1",
}

# By query, the hashes of answers that were taken as they were read.
_hashed: ContextVar[dict[str, str]] = ContextVar("hashed")


def stamped(compute: Callable[[], Any]) -> tuple[Any, str]:
    """Gives the result and its stamp. `compute` must load all that it reads, and write nothing."""
    hashed: dict[str, str] = {}
    with snapshot():
        token = _hashed.set(hashed)
        try:
            with _noted() as queries:
                result = compute()
        finally:
            _hashed.reset(token)
        read = {query: hashed.get(query) or _hash_of_answer(query) for query in queries}
    return result, signing.dumps(read, salt=_salt(), compress=True)


def rows_of(query: QuerySet[Any, tuple[Any, ...]]) -> list[tuple[Any, ...]]:
    """Spares SQLite answering a slow query again for the stamp.

    Its values must be as the database gives them, so no dates, UUIDs or JSON. Otherwise the stamp
    never holds.
    """
    with _noted() as queries:
        rows = list(query)
    if connection.vendor == "sqlite":
        batches = (rows[at : at + ROWS_AT_ONCE] for at in range(0, len(rows), ROWS_AT_ONCE))
        _hashed.get({}).update(dict.fromkeys(queries, _hash_of(batches)))
    return rows


def holds(stamp: str) -> bool:
    read = _queries_in(stamp)
    return read is not None and all(_hash_of_answer(query) == was for query, was in read.items())


def is_of_this_software(stamp: str) -> bool:
    return _queries_in(stamp) is not None


@contextmanager
def _noted() -> Iterator[dict[str, None]]:
    queries: dict[str, None] = {}

    def note(execute: Callable[..., Any], sql: str, parameters: Any, *rest: Any) -> Any:
        queries[json.dumps([sql, parameters], default=_as_json)] = None
        return execute(sql, parameters, *rest)

    with connection.execute_wrapper(note):
        yield queries


def _queries_in(stamp: str) -> dict[str, str] | None:
    """The signature also ensures that no query is run but those which this very code has made."""
    try:
        return dict(signing.loads(stamp, salt=_salt()))
    except signing.BadSignature:
        return None


def _salt() -> str:
    return f"{software.fingerprint()} on {connection.vendor}"


def _hash_of_answer(query: str) -> str:
    sql, parameters = json.loads(query, object_hook=lambda blob: bytes.fromhex(blob["hex"]))
    with connection.cursor() as cursor:
        cursor.execute(ASKED_AS[connection.vendor].format(sql), parameters)
        return _hash_of(iter(lambda: cursor.fetchmany(ROWS_AT_ONCE), []))


def _hash_of(batches: Iterable[list[Any]]) -> str:
    digest = hashlib.sha256()
    for rows in batches:
        digest.update(pickle.dumps(rows))
    return digest.hexdigest()[:32]


def _as_json(parameter: Any) -> Any:
    """Both databases take ids and times as text."""
    if isinstance(parameter, memoryview | Binary):
        return {"hex": bytes(parameter.obj).hex()}
    return str(parameter)
