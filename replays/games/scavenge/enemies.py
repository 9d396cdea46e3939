"""The rules of guards and raiders in a study file, named and bounded as `tune` has them."""

from collections.abc import Mapping
from typing import Any

from pydantic import Field, create_model

from replays.schema import Part
from scavenge.challenges import CHALLENGES
from scavenge.rules import TUNABLE, TUNABLE_RAIDERS

_MEANINGS = {
    "guard_speed": "On patrol; 30 is a tile a second.",
    "guard_sight": "900 is a tile.",
    "guard_angle": "The cone's width, in degrees.",
    "guard_fire_rate": "Shots a minute.",
    "shot_speed": "30 is a tile a second.",
    "alert_count": "The allies that a guard calls.",
    "alert_ticks": "Until it calls them; 30 is a second.",
    "search_ticks": "Spent looking about; 30 is a second.",
}
_OF_RAIDERS = _MEANINGS | {
    "guard_speed": "On the way to the shelter; 30 is a tile a second.",
    "alert_count": "The others that a raider calls.",
    "raider_health": "The strikes that it takes to down one.",
    "extra_raiders": "The first wave has these, and one for each defender.",
    "wave_growth": "Each wave has this many more than the last.",
    "wave_seconds": "From the start of one wave to that of the next.",
}


def _fields(
    challenge: str, bounds: Mapping[str, tuple[int, int]], meanings: Mapping[str, str]
) -> dict[str, Any]:
    fields = {}
    for name, (low, high) in bounds.items():
        usual = getattr(CHALLENGES[challenge].rules, name)
        advice = f"{meanings[name]} From {low} to {high}; empty for {usual}."
        fields[name] = int | None, Field(None, ge=low, le=high, title=name, description=advice)
    return fields


Guards = create_model("Guards", __base__=Part, **_fields("sneak", TUNABLE, _MEANINGS))
Raiders = create_model("Raiders", __base__=Part, **_fields("defend", TUNABLE_RAIDERS, _OF_RAIDERS))
