"""Participants of a live study who wait, are drawn and play."""

import json
import math
import socket
import threading
from contextlib import contextmanager
from datetime import timedelta

import uvicorn
from django.utils import timezone

from lookalike.asgi import application
from replays.live.conduct import Conduct
from replays.live.keeping import Progress
from scavenge import keys
from studies.live import draw, waiting
from studies.live.storing import Report, store
from studies.live.turns import current_turn, live_step
from tests.support.studies import Visitor

# Five seconds of walking, for each seat.
KEYS = [keys.encode(bytes([key] * 75 + [key * 2] * 75)) for key in (1, 4)]
FINE = Conduct(device="keyboard", fps=60, round_trip_ms=40)


def coin(monkeypatch, together):
    monkeypatch.setattr(draw, "toss", lambda: together)


@contextmanager
def serving(monkeypatch, countdown):
    """The site with its sockets, in this process, so that a test can say what the coin shows."""
    monkeypatch.setattr(draw, "COUNTDOWN", timedelta(seconds=countdown))
    # Beside the other tests a page may stall for seconds. Only one that never comes has left.
    for limit in "LEFT_AFTER_TICKS", "MOST_LATE_SHARE", "IDLE_SHARE":
        monkeypatch.setattr(f"replays.live.seat.{limit}", math.inf)
    for module in "replays.models", "studies.live.storing":
        monkeypatch.setattr(f"{module}.LEAST_FPS", 0)
    server = uvicorn.Server(uvicorn.Config(application, lifespan="off", log_config=None))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=server.run, args=[[listener]])
        thread.start()
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            server.should_exit = server.force_exit = True
            thread.join()


def arrive(study, **values):
    return Visitor(study, "play").consent(**values)


def turn_of(visitor):
    """What the page's script is given."""
    return json.loads(visitor.reload().soup.select_one("#game-data").text)


def wait(person, seconds=0, start=None):
    """Stays in view for so long. Gives the matches, if that ends in a draw."""
    start = start or timezone.now()
    assert waiting.enter(person, current_turn(person, live_step(person)).ordinal, start)
    for second in range(seconds + 1):
        now = start + timedelta(seconds=second)
        if drawn := waiting.try_draw(person, waiting.stay(person, now, in_view=True), now):
            return [each.match for each in drawn]
    return []


def meet(one, other):
    assert not wait(one)
    return wait(other)


def keep(match, state="over", conduct=(FINE, FINE), ticks=None):
    """As the referee would."""
    [erased] = store([Report(match.pk, Progress(state, [each[:ticks] for each in KEYS], conduct))])
    return erased
