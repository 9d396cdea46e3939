"""`sneaker`: hand-written, or steered by the policy of a saved agent."""

from agents.builtin.policies.steerable import Steerable
from agents.builtin.sneaking.hand_written import HandWritten


class Sneaker(HandWritten, Steerable):
    pass
