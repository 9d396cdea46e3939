"""`patroller`: hand-written, or steered by the policy of a saved agent."""

from agents.builtin.defending.hand_written import HandWritten
from agents.builtin.policies.steerable import Steerable


class Patroller(HandWritten, Steerable):
    pass
