"""Everything that moves or comes and goes, each as a square SVG of its own."""

from functools import cache

from scavenge.art import character, defence, guard
from scavenge.art.look import INK
from scavenge.art.svg import UNIT, document, inked, sheet, tag
from scavenge.rules import HEADINGS


@cache
def sprites() -> dict[str, str]:
    """By name: an item's kind, an icon's id, a `character.sprite_name`, `guard-…`, or that of one
    of `defence.drawings`."""
    drawings = {kind: _sticker(kind, drawing) for kind, drawing in sheet("items").items()}
    drawings |= {name: inked(INK, 1.2, drawing) for name, drawing in sheet("icons").items()}
    for heading in range(len(HEADINGS)):
        for pose in range(len(character.SWINGS)):
            for number, look in enumerate(character.LOOKS):
                name = character.sprite_name(number, heading, pose)
                drawings[name] = character.figure(look, heading, pose)
            drawings[f"guard-{heading}-{pose}"] = guard.figure(heading, pose)
    drawings |= defence.drawings()
    return {name: document(UNIT, UNIT, drawing) for name, drawing in drawings.items()}


def _sticker(kind: str, drawing: str) -> str:
    """A white rim says "this can be picked up". No furniture has one."""
    shadow = tag("g", inked(INK, 5, tag("use", href=f"#{kind}", y=1.4)), opacity=0.35)
    rim = inked("#fff", 4.6, tag("use", href=f"#{kind}"))
    return tag(
        "g", shadow, rim, inked(INK, 1.3, drawing), transform="translate(2.2 1.8) scale(.86)"
    )
