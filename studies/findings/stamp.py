"""Knowing whether a result is still what computing it again would give.

Nothing lists a result's inputs. Every query that is made while it is computed is noted, and its
stamp holds those queries with a hash of their answers. It stands while they answer the same.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from django.core import signing
from django.db import connection
from django.db.models import QuerySet

from studies.database.snapshot import snapshot
from studies.findings import software
from studies.findings.answers import Answers, Rows, as_query

# By query: the hash of its answer, and whether `rows_of` asked it.
Read = dict[str, tuple[str, bool]]
# Of values that the ORM leaves as the database gives them, so no dates, UUIDs or JSON.
PlainQuery = QuerySet[Any, tuple[Any, ...]]

_answers: ContextVar[Answers] = ContextVar("answers")


def renewed(stamp: str, compute: Callable[[], Any]) -> tuple[Any, str] | None:
    """Gives the result and its stamp, unless the old stamp holds.

    `compute` must load all that it reads, and write nothing.
    """
    answers, before = Answers(), _queries_in(stamp) or {}
    with snapshot():
        alike = (answers.hash_of(query, keep) == was for query, (was, keep) in before.items())
        if before and all(alike):
            return None
        token = _answers.set(answers)
        try:
            with _noted() as queries:
                result = compute()
        finally:
            _answers.reset(token)
        read = {query: (answers.hash_of(query), query in answers.kept) for query in queries}
    return result, signing.dumps(read, salt=_salt(), compress=True)


def rows_of(query: PlainQuery) -> Rows:
    """SQLite answers a slow query once for all three: the old stamp, the result and the new one."""
    if connection.vendor != "sqlite":
        return list(query)
    return _answers.get(Answers()).rows(_unasked(query))


def stream_of(query: PlainQuery) -> Iterator[tuple[Any, ...]]:
    """For an answer too large to hold. SQLite gives it once for the result and its stamp."""
    if connection.vendor != "sqlite":
        return query.iterator()
    return _answers.get(Answers()).stream(_unasked(query))


def holds(stamp: str) -> bool:
    read, answers = _queries_in(stamp), Answers()
    return read is not None and all(answers.hash_of(each) == was for each, (was, _) in read.items())


def is_of_this_software(stamp: str) -> bool:
    return _queries_in(stamp) is not None


@contextmanager
def _noted(ending: str = "") -> Iterator[dict[str, None]]:
    queries: dict[str, None] = {}

    def note(execute: Callable[..., Any], sql: str, parameters: Any, *rest: Any) -> Any:
        queries[as_query(sql, parameters)] = None
        return execute(sql + ending, parameters, *rest)

    with connection.execute_wrapper(note):
        yield queries


def _unasked(query: PlainQuery) -> str:
    """Has the ORM write it. It is noted, but the database is spared the work."""
    with _noted(ending=" LIMIT 0") as queries:
        list(query.all())
    [written] = queries
    return written


def _queries_in(stamp: str) -> Read | None:
    """The signature also ensures that no query is run but those which this very code has made."""
    try:
        return dict(signing.loads(stamp, salt=_salt()))
    except signing.BadSignature:
        return None


def _salt() -> str:
    return f"{software.fingerprint()} on {connection.vendor}"
