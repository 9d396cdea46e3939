"""Every version of the rules that a run may have been played by.

A released engine never changes how it plays. New rules are a subclass of `World` with the next
number, here and in `static/js/scavenge/versions.js`, and `RULES_VERSION` then moves to it.
"""

from scavenge.defence.world import DefenceWorld
from scavenge.setup import Setup
from scavenge.world import World

ENGINES: dict[int, type[World]] = {1: World}
DEFENCE_ENGINES: dict[int, type[World]] = {1: DefenceWorld}


class UnknownRules(LookupError):
    pass


def new_world(setup: Setup) -> World:
    engines = DEFENCE_ENGINES if setup.goal == "defend" else ENGINES
    if setup.rules_version not in engines:
        raise UnknownRules(f"rules version {setup.rules_version} needs a later Lookalike")
    return engines[setup.rules_version](setup)
