"""What the embedded broker assumes of kombu's tables."""

import sqlite3
from contextlib import closing

import pytest
from django.utils import timezone
from kombu import Connection

from lookalike.embedded_broker import Transport, forget_delivered


def test_delivered_messages_are_forgotten_and_waiting_ones_are_kept(settings, tmp_path):
    file = tmp_path / "broker.sqlite3"
    settings.CELERY_BROKER_URL = f"sqlite:///{file}"
    broker = Connection(settings.CELERY_BROKER_URL, transport=Transport)
    with broker, broker.SimpleQueue("quick") as queue:
        queue.put("delivered")
        queue.put("waiting")
        queue.get_nowait().ack()
        forget_delivered(timezone.now())
        with closing(sqlite3.connect(file)) as tables:
            assert tables.execute("SELECT count(*) FROM kombu_message").fetchone() == (1,)
        message = queue.get_nowait()
        message.ack()
    assert message.payload == "waiting"


def test_an_idle_worker_takes_no_write_lock(settings, tmp_path):
    file = tmp_path / "broker.sqlite3"
    settings.CELERY_BROKER_URL = f"sqlite:///{file}"
    broker = Connection(settings.CELERY_BROKER_URL, transport=Transport)
    with broker, broker.SimpleQueue("quick") as idle, broker.SimpleQueue("video") as busy:
        busy.put("for another worker")
        with closing(sqlite3.connect(file)) as writer:
            writer.execute("BEGIN IMMEDIATE")
            with pytest.raises(idle.Empty):
                idle.get_nowait()
