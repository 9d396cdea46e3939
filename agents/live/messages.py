"""What passes between the site and a seat's process.

The site sends pickles: a `Seating`, and then the arguments of each call of `play`. The process
answers in lines of text, so that a stack which it dumps as it dies can come the same way.
"""

from typing import NamedTuple

from agents.spec import AgentSpec
from scavenge.setup import Setup

# The first line, once the agent's code is loaded.
LOADED = b"loaded\n"
# How the other lines begin.
KEYS, ERROR = b"keys ", b"error "


class Seating(NamedTuple):
    spec: AgentSpec
    setup: Setup
    seat: int
    seed: int
    load_seconds: float
    tick_seconds: float
