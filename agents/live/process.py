"""The nursery that has an agent loaded, and the child that it forks for each seat."""

import faulthandler
import json
import os
import random
import select
import signal
import socket
import sys
import threading
from contextlib import suppress
from functools import cache, partial
from typing import BinaryIO

import numpy as np

from agents.agent import Agent, AgentError
from agents.builtin import catalogue
from agents.live.messages import ERROR, KEYS, LOADED, Seating
from agents.own.isolation import LOAD_SECONDS
from agents.own.loading import check_unchanged, load
from agents.team import PredictingAgent
from analysis.own_code.forking import give_way, hatch, within
from analysis.own_code.lines import read_from
from scavenge.keys import encode


def main(origin: str, arrivals: socket.socket) -> None:
    """The built-in agents have no origin."""
    hatch("agent", arrivals, [partial(_loaded, origin)], LOAD_SECONDS, partial(_serve, origin))


@cache
def _loaded(origin: str) -> type[Agent] | None:
    return load(origin) if origin else None


def _serve(origin: str, line: socket.socket) -> None:
    give_way()
    threading.Thread(target=_end_with, args=[line], daemon=True).start()
    faulthandler.enable(line, all_threads=False)
    faulthandler.register(signal.SIGALRM, line, all_threads=False, chain=True)
    with line.makefile("rb") as calls, suppress(EOFError, ConnectionError):
        try:
            _play(origin, calls, line)
        except AgentError as error:
            line.sendall(ERROR + json.dumps(str(error)).encode() + b"\n")


def _play(origin: str, calls: BinaryIO, line: socket.socket) -> None:
    with within(LOAD_SECONDS):
        kind = _loaded(origin)
    line.sendall(LOADED)
    seating: Seating = read_from(calls)
    with within(seating.load_seconds):
        agent = _seated(kind, seating)
    while True:
        sealed, ticks = read_from(calls)
        with within(seating.tick_seconds):
            keys = agent.play(sealed, ticks)
        line.sendall(KEYS + encode(keys).encode() + b"\n")


def _seated(own: type[Agent] | None, seating: Seating) -> PredictingAgent:
    plain = seating.spec.resolved()
    if own:
        check_unchanged(own, plain)
        # Or an agent that draws from these would draw the same in every child of the nursery.
        random.seed(seating.seed)
        np.random.seed(seating.seed % 2**32)
    kind = plain.wrapped(own or catalogue.class_of(seating.spec))
    return PredictingAgent(kind, seating.setup, seating.seat, seating.seed, **plain.settings)


def _end_with(line: socket.socket) -> None:
    """Also while the agent loads or hangs, and with any process that it has started."""
    hang_up = select.poll()
    hang_up.register(line, select.POLLHUP)
    hang_up.poll()
    os.killpg(0, signal.SIGKILL)


if __name__ == "__main__":
    main(sys.argv[1], socket.socket(fileno=int(sys.argv[2])))
