"""The built-in challenges: a goal, its rules, and the levels it is played on."""

from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from scavenge.level import Level
from scavenge.level_file import read_level
from scavenge.rules import SCOUTING_SECONDS, DefenceRules, Rules
from scavenge.setup import Setup

LEVELS = Path(__file__).parent / "levels"


@dataclass(frozen=True)
class Challenge:
    goal: str
    # A folder of `levels/`.
    folder: str
    rules: Rules = field(default_factory=Rules)

    @property
    def levels(self) -> tuple[Level, ...]:
        return levels_in(self.folder)

    def setup(self, number: int, seed: int) -> Setup:
        """Goes through the levels in turn as `number` grows."""
        return Setup(self.goal, self.levels[number % len(self.levels)], self.rules, seed)


@cache
def levels_in(folder: str) -> tuple[Level, ...]:
    return tuple(read_level(path) for path in sorted((LEVELS / folder).glob("*.txt")))


# With a house's sight and speed, almost any way of walking would reveal a whole terrain in time.
_OUTDOORS = Rules(scouting_seconds=0, seconds=90, sight_range=3, top_speed=135)
# The player sees all round, and further than a guard, so that being spotted is never bad luck.
_GUARDED = Rules(scouting_seconds=0, sight_range=9, sight_around=9, top_speed=150)
# Sight is short, so that raiders have to be looked for. They soon give up a chase and call nobody,
# or the defenders would only need to be seen to keep the shelter safe.
_DEFENDED = DefenceRules(
    scouting_seconds=0,
    sight_range=6,
    sight_around=3,
    top_speed=150,
    reach=1350,
    health=15,
    guard_speed=70,
    guard_fire_rate=120,
    alert_count=0,
    search_ticks=15,
)

CHALLENGES = {
    "houses": Challenge("scavenge", "houses"),
    "evaluation": Challenge(
        "scavenge", "evaluation", Rules(scouting_seconds=SCOUTING_SECONDS["evaluation"])
    ),
    "shopping-list": Challenge("shopping-list", "houses", Rules(scouting_seconds=0, seconds=90)),
    "explore": Challenge("explore", "terrains", _OUTDOORS),
    "hunt": Challenge("hunt", "terrains", _OUTDOORS),
    "search": Challenge("search", "terrains", _OUTDOORS),
    "sneak": Challenge("sneak", "compounds", _GUARDED),
    "together": Challenge("together", "houses", Rules(scouting_seconds=0, seconds=40)),
    "defend": Challenge("defend", "outposts", _DEFENDED),
}
