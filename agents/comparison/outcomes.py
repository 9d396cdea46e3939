"""What is compared of a run."""

from typing import Literal, NamedTuple

from scavenge.score import DefenceScore, score
from scavenge.world import World


class Outcome(NamedTuple):
    label: str
    # Of a run, a share is from 0 to 1, a rate is 0 or 1, and a count is never negative.
    kind: Literal["share", "rate", "count", "points"]


GATHERED, PREDICTABILITY = "gathered", "predictability"
OUTCOMES = {
    "collection": Outcome("collection", "share"),
    "completion": Outcome("completion", "rate"),
    "coverage": Outcome("coverage", "share"),
    "seconds": Outcome("seconds played", "count"),
    "times_spotted": Outcome("times spotted", "count"),
    "points": Outcome("points", "points"),
    "shelter_stood": Outcome("shelter survival", "rate"),
    "raiders_downed": Outcome("raiders downed", "count"),
    "falls": Outcome("falls", "count"),
    "bumps": Outcome("bumps", "count"),
    GATHERED: Outcome("time gathered", "share"),
    PREDICTABILITY: Outcome("predictability", "share"),
}


def outcomes_of(world: World) -> dict[str, float]:
    """Those of a finished game that its goal has, with the score first. Seats count together."""
    scored, goal = score(world), world.goal
    if isinstance(scored, DefenceScore):
        return {
            "points": scored.points,
            "shelter_stood": scored.completion,
            "raiders_downed": scored.raiders_downed,
            "falls": scored.falls,
            "bumps": scored.bumps,
        }
    happened = [event.kind for event in world.events]
    found = {"collection": scored.collection, "completion": scored.completion}
    # Where the goal is to see everything, that is the score already.
    if not goal.until_revealed:
        found["coverage"] = scored.coverage
    if world.quota or goal.until_revealed or goal.guarded:
        found["seconds"] = scored.seconds
    if goal.guarded:
        found["times_spotted"] = happened.count("spotted")
    return found | {"bumps": happened.count("bump")}
