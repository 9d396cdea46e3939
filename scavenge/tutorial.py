"""The small levels on which people learn to play. The lessons are in `static/js/game/tutorial/`."""

from dataclasses import replace
from typing import Any

from scavenge import art
from scavenge.challenges import CHALLENGES, levels_in
from scavenge.goals import GOALS
from scavenge.looks import looks_of
from scavenge.rules import DefenceRules
from scavenge.setup import Setup

# The engine always has a clock. This one cannot run out while anyone is still at the screen.
ENDLESS_SECONDS = 30 * 24 * 60 * 60
# By a goal, or else by its setting.
LEVELS = {
    "together": "semi",
    "house": "flat",
    "terrain": "meadow",
    "compound": "yard",
    "outpost": "post",
}


def setup_for(goal: str) -> Setup:
    """Moves and sees as the goal's own challenge does."""
    name = LEVELS.get(goal) or LEVELS[GOALS[goal].setting]
    level = next(level for level in levels_in("tutorial") if level.name == name)
    usual = next(challenge.rules for challenge in CHALLENGES.values() if challenge.goal == goal)
    rules = replace(usual, scouting_seconds=0, seconds=ENDLESS_SECONDS, targets_to_tag=2, clues=4)
    if isinstance(rules, DefenceRules):
        # One teammate, and two waves of two. The lessons hold each wave back until it is wanted.
        rules = replace(rules, defenders=2, waves=2, wave_seconds=1, extra_raiders=0, wave_growth=0)
    # A finished shopping list would end the run, perhaps before the bag was ever full.
    return Setup("scavenge" if goal == "shopping-list" else goal, level, rules, seed=1)


def for_browser(goal: str) -> dict[str, Any]:
    """What `runTutorial` in `static/js/game/tutorial/tutorial.js` takes."""
    setup = setup_for(goal)
    drawings = art.for_browser(setup.level, looks_of(setup))
    return {"goal": goal, "setup": setup.for_browser(), "art": drawings}
