"""What every kind of mistake is."""

from random import Random

from scavenge.rules import TICKS_PER_SECOND
from scavenge.view import Briefing, View


class Mistake:
    """Stands between an agent and the game, and knows no more than the agent is shown."""

    def __init__(self, size: float, briefing: Briefing, random: Random) -> None:
        """`size` is the value of its parameter, and above 0."""
        self.size, self.briefing, self.random = float(size), briefing, random

    def brief(self, briefing: Briefing) -> Briefing:
        """The briefing as the agent understands it."""
        return briefing

    def see(self, view: View) -> View:
        """The view as the agent believes it to be."""
        return view

    def press(self, keys: int, view: View) -> int:
        """What becomes of the keys that the agent wants. This view is the true one."""
        return keys

    def ticks_to_next(self) -> float:
        """For a mistake that happens at random, `size` times a minute."""
        return self.random.expovariate(1) / self.size * 60 * TICKS_PER_SECOND
