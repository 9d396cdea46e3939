"""Which rules each goal has, and the values that they may take."""

import reprlib
from collections.abc import Mapping

from scavenge.goals import GOALS
from scavenge.level_file import MAX_GUARDS
from scavenge.rules import ADVANTAGES, TICKS_PER_SECOND, TILE, DefenceRules, Rules

# Within these a replay is quick, and no step is long enough to pass through a wall.
_SPEED = (1, TILE // 2)
_BOUNDS = {
    "scouting_seconds": (0, 300),
    "seconds": (1, 300),
    "start_speed": (0, TILE // 2),
    "acceleration": (0, TILE // 2),
    "top_speed": _SPEED,
    "turning_speed": _SPEED,
    "scouting_speed": _SPEED,
    "clutter_speed": _SPEED,
    "turn_rate": (1, 8),
    "sight_range": (1, 16),
    "sight_around": (0, 16),
    "sight_cosine": (0, 100),
    "reach": (0, 8 * TILE),
    "bag_weight": (1, 100),
    "pickup_ticks": (0, 10 * TICKS_PER_SECOND),
    "delivery_ticks": (0, 10 * TICKS_PER_SECOND),
    "list_length": (1, 21),
    "targets": (1, 200),
    "targets_to_tag": (1, 200),
    "clues": (0, 100),
}
_OF_GUARDS = {
    "health": (1, 100),
    "guard_speed": _SPEED,
    "guard_sight": (0, 16 * TILE),
    "guard_angle": (1, 360),
    "guard_fire_rate": (0, 60 * TICKS_PER_SECOND),
    "shot_speed": (TILE // 10, TILE // 2),
    "shot_damage": (1, 100),
    "alert_count": (0, MAX_GUARDS),
    "alert_ticks": (0, 60 * TICKS_PER_SECOND),
    "search_ticks": (0, 60 * TICKS_PER_SECOND),
}
_OF_DEFENCE = {
    "defenders": (2, 6),
    "strike_ticks": (1, 10 * TICKS_PER_SECOND),
    "striking_speed": _SPEED,
    "fallen_ticks": (1, 300 * TICKS_PER_SECOND),
    "shelter_health": (1, 1000),
    "waves": (1, 8),
    "wave_seconds": (1, 300),
    "extra_raiders": (0, 10),
    "wave_growth": (0, 5),
    "raider_health": (1, 100),
    **dict.fromkeys(ADVANTAGES, (0, 1)),
    "ally_distance": (0, 16 * TILE),
    "further_tiles": (0, 8),
    "trail_tiles": (1, 100),
}
RULE_BOUNDS = _BOUNDS | _OF_GUARDS | _OF_DEFENCE


def names_in_files(goal: str) -> list[str]:
    """A file holds the rules of guards only if its goal has any."""
    if GOALS[goal].rules is DefenceRules:
        return [*RULE_BOUNDS]
    return [*_BOUNDS, *(_OF_GUARDS if GOALS[goal].guarded else ())]


def rules_from(values: Mapping[str, int]) -> Rules:
    """The reverse of `asdict`."""
    return (DefenceRules if "defenders" in values else Rules)(**values)


def rules_problem(goal: str, values: Mapping[str, int]) -> str | None:
    """Why this goal cannot take these values, if it cannot."""
    for name, value in values.items():
        if name not in RULE_BOUNDS:
            return f"rule {reprlib.repr(name)} is unknown"
        if name in _OF_DEFENCE and GOALS[goal].rules is not DefenceRules:
            return f"{name} is a rule of defend, and {goal} does not have it"
        low, high = RULE_BOUNDS[name]
        if not low <= value <= high:
            return f"{name} must be from {low} to {high}, not {reprlib.repr(value)}"
    return None
