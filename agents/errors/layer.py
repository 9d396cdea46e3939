"""Puts the mistakes around an agent."""

from copy import copy
from functools import lru_cache
from random import Random

from agents.agent import Agent, Parameter, are_keys
from agents.errors.bag import MisjudgedBag
from agents.errors.clock import MisjudgedTime
from agents.errors.drift import Drift
from agents.errors.forgetting import Forgetting
from agents.errors.mistake import Mistake
from agents.errors.walking_in import WalkingIn
from agents.errors.wavering import Wavering
from scavenge.view import Briefing, View

PARAMETERS = {
    # The chance, at each pick-up, of taking the bag to be lighter than it is.
    "bag_error": Parameter(0.15, 0.0, 1.0),
    # How often an item that is out of sight is forgotten, in times a minute.
    "forgetting": Parameter(1.0, 0.0, 6.0),
    # How often it gives up what it is walking towards, in times a minute.
    "wavering": Parameter(1.0, 0.0, 8.0),
    # The chance that it mistimes a turn, and that it veers from a straight walk.
    "drift": Parameter(0.5, 0.0, 1.0),
    # The mean distance that it walks on before it delivers, in tiles.
    "walk_in": Parameter(1.0, 0.0, 3.0),
    # The standard deviation of its belief about the time limit, in seconds.
    "time_error": Parameter(1.5, 0.0, 8.0),
}

# Each sees what those before it have left. Drift comes late, as the others need the true place.
_MISTAKES: dict[str, type[Mistake]] = {
    "bag_error": MisjudgedBag,
    "forgetting": Forgetting,
    "wavering": Wavering,
    "drift": Drift,
    "walk_in": WalkingIn,
    "time_error": MisjudgedTime,
}
# Outside the houses, where all of them have occasions.
_OCCASIONS = {
    "hunt": ("forgetting", "wavering", "drift"),
    "search": ("forgetting", "drift"),
    **dict.fromkeys(("explore", "sneak", "defend"), ("drift",)),
}


def applying_to(goal: str) -> tuple[str, ...]:
    return _OCCASIONS.get(goal, tuple(PARAMETERS))


@lru_cache(maxsize=64)
def with_errors(kind: type[Agent]) -> type[Agent]:
    """The same agent with errors, whose parameters it declares beside its own."""

    class Erring(Agent):
        name, version, goals = kind.name, kind.version, kind.goals
        parameters = {**kind.parameters, **PARAMETERS}

        def __init__(self, briefing: Briefing, random: Random, **settings: float) -> None:
            super().__init__(briefing, random, **settings)
            # Drawn from a copy, so that the agent's own stream is as it would be without errors.
            seed = copy(random).getrandbits(64)
            self.mistakes = [
                mistake(size, briefing, Random(f"{name}/{seed}"))
                for name, mistake in _MISTAKES.items()
                if (size := self.settings[name])
            ]
            for each in self.mistakes:
                briefing = each.brief(briefing)
            own = {name: self.settings[name] for name in kind.parameters}
            self.inner = kind(briefing, random, **own)

        @classmethod
        def versioned_name(cls) -> str:
            return f"{kind.versioned_name()}+errors"

        def act(self, view: View) -> int:
            believed = view
            for each in self.mistakes:
                believed = each.see(believed)
            keys = self.inner.act(believed)
            # Nonsense is handed on as it is, to fail the run as it would without errors.
            if are_keys(keys):
                for each in self.mistakes:
                    keys = each.press(int(keys), view)
            return keys

    return Erring
