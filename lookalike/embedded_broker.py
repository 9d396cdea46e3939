"""Celery's SQLite transport, which needs no server."""

import sqlite3
from contextlib import closing
from datetime import datetime
from queue import Empty
from typing import Any

from django.conf import settings
from kombu.transport import sqlalchemy

_A_WAITING_MESSAGE = """
    SELECT 1 FROM kombu_message JOIN kombu_queue ON kombu_queue.id = queue_id
    WHERE visible AND name = ?
"""


class Channel(sqlalchemy.Channel):
    def _get(self, queue: str) -> Any:  # type: ignore[override]
        """Nearly every poll finds nothing, which takes kombu a write lock and 3 ms to learn."""
        if _is_empty(queue):
            raise Empty
        return super()._get(queue)


class Transport(sqlalchemy.Transport):
    Channel = Channel
    # The default is a second, and it rejects this as a transport option.
    polling_interval = 0.25


def forget_delivered(now: datetime) -> None:
    """The transport keeps every message, and reads past them all to find the next."""
    with _broker() as broker, broker:
        broker.execute("DELETE FROM kombu_message WHERE NOT visible")


def _is_empty(queue: str) -> bool:
    try:
        with _broker() as broker:
            return not broker.execute(_A_WAITING_MESSAGE, [queue]).fetchone()
    except sqlite3.Error:
        # Kombu makes the tables that are missing, and reports any other trouble.
        return False


def _broker() -> closing[sqlite3.Connection]:
    path = settings.CELERY_BROKER_URL.partition(":///")[2]
    return closing(sqlite3.connect(path, timeout=30))
