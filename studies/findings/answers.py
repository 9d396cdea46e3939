"""The database's answers to noted queries, and the hashes by which a stamp knows them."""

import hashlib
import json
import pickle
from collections.abc import Iterator
from itertools import chain
from typing import Any

from django.db import connection
from psycopg import Binary

from studies.database.memory_map import memory_mapped

Rows = list[tuple[Any, ...]]

ROWS_AT_ONCE = 500
# PostgreSQL's client would hold all the rows at once, and they may come in any order.
ASKED_AS = {
    "sqlite": "{}",
    "postgresql": "SELECT md5(answer::text) FROM ({}) answer ORDER BY 1",
}


def as_query(sql: str, parameters: Any) -> str:
    return json.dumps([sql, parameters], default=_as_json)


class Answers:
    """Those of one snapshot, in which an answer cannot change."""

    def __init__(self) -> None:
        self._hashes: dict[str, str] = {}
        self.kept: dict[str, Rows] = {}

    def hash_of(self, query: str, keep: bool = False) -> str:
        if keep:
            self.rows(query)
        elif query not in self._hashes:
            for _ in self._batches(query):
                pass
        return self._hashes[query]

    def rows(self, query: str) -> Rows:
        """On SQLite."""
        if query not in self.kept:
            self.kept[query] = list(self.stream(query))
        return self.kept[query]

    def stream(self, query: str) -> Iterator[tuple[Any, ...]]:
        """On SQLite."""
        with memory_mapped():
            yield from chain.from_iterable(self._batches(query))

    def _batches(self, query: str) -> Iterator[Rows]:
        sql, parameters = json.loads(query, object_hook=lambda blob: bytes.fromhex(blob["hex"]))
        digest = hashlib.sha256()
        with connection.cursor() as cursor:
            cursor.execute(ASKED_AS[connection.vendor].format(sql), parameters)
            while rows := cursor.fetchmany(ROWS_AT_ONCE):
                digest.update(pickle.dumps(rows))
                yield rows
        self._hashes[query] = digest.hexdigest()[:32]


def _as_json(parameter: Any) -> Any:
    """Both databases take ids and times as text."""
    if isinstance(parameter, memoryview | Binary):
        return {"hex": bytes(parameter.obj).hex()}
    return str(parameter)
