"""Everything that fixes a run before the first key is pressed."""

from dataclasses import asdict, dataclass
from typing import Any

from scavenge.cells import cells_of
from scavenge.goals import GOALS
from scavenge.items import STOCK, WEIGHTS
from scavenge.level import Level, a_setting
from scavenge.rules import RULES_VERSION, DefenceRules, Rules

MAX_SEED = 2**31 - 1


@dataclass(frozen=True)
class Setup:
    goal: str
    level: Level
    rules: Rules
    seed: int
    rules_version: int = RULES_VERSION

    @property
    def seats(self) -> int:
        return seats_of(self.goal, self.rules)

    def for_browser(self) -> dict[str, Any]:
        """What `newWorld(setup)` takes in `static/js/scavenge/versions.js`."""
        level = self.level
        return {
            "rules_version": self.rules_version,
            "goal": self.goal,
            "seed": self.seed,
            "seats": self.seats,
            "rules": asdict(self.rules),
            "weights": WEIGHTS,
            "stock": STOCK,
            "level": {
                "width": level.width,
                "height": level.height,
                "kinds": list(level.kinds),
                "start": level.start,
                "places": level.places,
                "entrances": level.entrances,
                "patrol_routes": level.patrol_routes,
                "fixed_items": level.fixed_items,
                "known_at_start": list(cells_of(level.known_at_start)),
                "reachable": list(cells_of(level.reachable)),
            },
        }


def seats_of(goal: str, rules: Rules) -> int:
    return rules.defenders if isinstance(rules, DefenceRules) else GOALS[goal].seats


def misfit(goal: str, level: Level, rules: Rules) -> str | None:
    """Why this goal cannot be played on this level, if it cannot."""
    setting, least = GOALS[goal].setting, GOALS[goal].least_places(rules)
    if level.setting != setting:
        needed, given = a_setting(setting), a_setting(level.setting)
        return f"{goal} is played on {needed}, and {level.name} is {given}"
    if type(rules) is not GOALS[goal].rules:
        return f"{goal} takes {GOALS[goal].rules.__name__}, not {type(rules).__name__}"
    if len(level.places) < least:
        return f"{goal} needs {least} places marked *, and {level.name} has {len(level.places)}"
    if setting in ("compound", "outpost") and rules.scouting_seconds:
        return f"{goal} has no time for scouting, so it takes no difficulty"
    return None
