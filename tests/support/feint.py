"""A match of `defend` whose end the first seat predicts, but which then goes on."""

from dataclasses import replace

from agents.builtin.defending.patroller import Patroller
from agents.playing import SeatedAgent
from scavenge.challenges import CHALLENGES
from scavenge.keys import USE
from scavenge.recording import Recorder

_USUAL = CHALLENGES["defend"].setup(0, seed=1)
SETUP = replace(_USUAL, rules=replace(_USUAL.rules, defenders=2, waves=1, extra_raiders=0))


def keys():
    """The second seat's keys. It holds use all the time, and lets go before the last strike."""
    recorder = Recorder(SETUP)
    fighter = SeatedAgent(Patroller, recorder.world, 1, 1)
    while not recorder.world.over:
        recorder.step(0, fighter.keys() | USE)
    held = recorder.recording().keys_by_seat[1][:-1]
    return held + bytes(45 - len(held) % 3)
