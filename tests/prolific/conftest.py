import pytest

from tests.support.paying import Clock, Published


@pytest.fixture
def published(db, prolific, monkeypatch):
    return Published(prolific, Clock(monkeypatch))
