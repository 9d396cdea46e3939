"""Agents in the seats of one game. Each learns of the others' keys late, as a page does."""

from collections.abc import Sequence
from typing import Protocol

from agents.agent import Agent
from agents.playing import SeatedAgent
from scavenge.prediction import Prediction
from scavenge.recording import Recorder
from scavenge.setup import Setup

# As in a live match: how many ticks are sealed at once, and the lag at the default delay.
BATCH_TICKS, LAG_TICKS = 3, 7
MAX_LAG_TICKS = 90


class Member(Protocol):
    def play(self, sealed: Sequence[bytes], ticks: int) -> bytes:
        """Takes in each seat's newly sealed keys, and gives its own for its next `ticks` ticks."""


class PredictingAgent:
    """Plays in a prediction of the game, which is rolled back when the sealed keys differ."""

    def __init__(
        self, kind: type[Agent], setup: Setup, seat: int, seed: int, /, **settings: float
    ) -> None:
        self._prediction = Prediction(setup, seat)
        self._seated = SeatedAgent(kind, self._prediction.world, seat, seed, **settings)
        self._pressed = bytearray()

    def play(self, sealed: Sequence[bytes], ticks: int) -> bytes:
        prediction, first = self._prediction, len(self._pressed)
        prediction.confirm(sealed)
        # A predicted end has stopped the world, and a rollback may have taken that end back.
        for keys in self._pressed[prediction.world.tick :]:
            prediction.press(keys)
        for _ in range(ticks):
            self._pressed.append(0 if prediction.world.over else self._seated.keys())
            prediction.press(self._pressed[-1])
        return bytes(self._pressed[first:])


def usual_lag(setup: Setup) -> int | None:
    """For a team of agents alone. A squad has none, which spares every seat its rollbacks."""
    return None if setup.goal == "defend" else LAG_TICKS


def run_in_one_world(team: Sequence[SeatedAgent], recorder: Recorder) -> Recorder:
    """Without a network: each is seated in the recorder's own world."""
    while not recorder.world.over:
        recorder.step(*[each.keys() for each in team])
    return recorder


def run_team(members: Sequence[Member], setup: Setup, lag_ticks: int) -> Recorder:
    """Plays to the end on the timetable of a live match in which no key is late."""
    recorder = Recorder(setup)
    unsealed = sealed = [b""] * setup.seats
    while not recorder.world.over:
        ticks = lag_ticks + BATCH_TICKS - len(unsealed[0])
        unsealed = [
            keys + member.play(sealed, ticks)
            for keys, member in zip(unsealed, members, strict=True)
        ]
        sealed = [keys[:BATCH_TICKS] for keys in unsealed]
        unsealed = [keys[BATCH_TICKS:] for keys in unsealed]
        for keys in zip(*sealed, strict=True):
            if not recorder.world.over:
                recorder.step(*keys)
    return recorder
