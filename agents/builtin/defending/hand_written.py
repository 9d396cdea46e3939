"""The hand-written behaviour of `patroller`, which is the baseline of `defend`."""

from random import Random

from agents.agent import Agent, Parameter
from agents.builtin.defending.tactics import Tactics
from scavenge.rules import TICKS_PER_SECOND
from scavenge.view import Briefing, View

# While the shelter is under fire, it keeps within this many tiles of it.
HOME_RADIUS = 3


class HandWritten(Agent):
    """Patrols between random points, chases the nearest raider that it sees, and fights it."""

    name = "patroller"
    version = 1
    goals = ("defend",)
    parameters = {
        # Its points lie within this many tiles' walk of the shelter.
        "radius": Parameter(12.0, 1.0, 40.0),
        # It rests about this long at each.
        "rest_seconds": Parameter(0.5, 0.0, 5.0),
        # After a hit on the shelter, it patrols close to it for this long.
        "recall_seconds": Parameter(3.0, 0.0, 20.0),
    }

    def __init__(self, briefing: Briefing, random: Random, **settings: float) -> None:
        super().__init__(briefing, random, **settings)
        self.tactics = Tactics(briefing, random)

    def act(self, view: View) -> int:
        self.tactics.notice(view)
        return 0 if view.held_for else self.by_hand(view)

    def by_hand(self, view: View) -> int:
        tactics, settings = self.tactics, self.settings
        if tactics.quarry:
            return tactics.fight(tactics.quarry)
        recall_ticks, hit_at = settings["recall_seconds"] * TICKS_PER_SECOND, tactics.breached_at
        if hit_at is not None and view.tick - hit_at < recall_ticks:
            return tactics.patrol(min(HOME_RADIUS, settings["radius"]), 0)
        return tactics.patrol(settings["radius"], settings["rest_seconds"])
