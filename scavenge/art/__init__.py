"""The game's look, as SVG and numbers. The browser and the clip renderer both draw from here."""

from dataclasses import asdict
from functools import lru_cache
from typing import Any

from scavenge.art import character, defence, look
from scavenge.art.effects import BEATEN, effects_on
from scavenge.art.landmarks import landmarks
from scavenge.art.scene import scenery
from scavenge.art.sprite_sheet import sprites
from scavenge.level import Level

__all__ = ["for_browser", "scenery"]


@lru_cache(maxsize=64)
def for_browser(level: Level, looks: tuple[int, ...] = (0,)) -> dict[str, Any]:
    """What `playRun` in `static/js/game/play.js` takes as `art`. Callers share it.

    `looks` has each seat's, as an index of `character.LOOKS`.
    """
    # Each figure adds half to the size of a page, so only those that will show are sent.
    figures = [character.sprite_prefix(look) for look in looks]
    figures += ["guard-"] * bool(level.patrol_routes)
    needed = (
        name
        for name in sprites()
        if name.startswith(tuple(figures)) or not name.startswith(("character", "guard-"))
        if level.setting == "outpost" or name not in defence.drawings()
    )
    return {
        "scenery": scenery(level),
        "sprites": {name: sprites()[name] for name in needed},
        "looks": [
            {
                "sprite": character.sprite_prefix(look),
                "fallen": f"fallen-{look}",
                "colour": character.LOOKS[look].crown,
            }
            for look in looks
        ],
        "colours": look.COLOURS,
        "fog": asdict(look.FOG),
        "guards": asdict(look.GUARDS),
        "defence": asdict(defence.DEFENCE),
        "sizes": asdict(look.sizes(level)),
        "walk": {"poses": character.WALK, "ticks": character.POSE_TICKS},
        "hurry_seconds": look.HURRY_SECONDS,
        "landmarks": asdict(landmarks(level)),
        "effects": {
            kind: [asdict(part) for part in parts]
            for kind, parts in [*effects_on(level).items(), ("beaten", BEATEN)]
        },
    }
