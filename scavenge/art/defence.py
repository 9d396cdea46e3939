"""The sprites of `defend`, and the measures by which the browser and the clips place them."""

from dataclasses import dataclass
from functools import cache
from math import cos, sin, tau

from scavenge.art import character, guard
from scavenge.art.look import COLOURS, INK
from scavenge.art.svg import inked, rect, sheet, tag
from scavenge.rules import HEADINGS


@dataclass(frozen=True)
class Defence:
    """Lengths are in tiles, before the zoom."""

    # Bars and dials have a sprite for each of this many steps, and one for none.
    steps: int = 12
    bar: float = 1.1
    shelter_bar: float = 2.6
    # From a figure's place. A defender's bar or dial is below it, as the mark's arrow is above.
    raider_bar_lift: float = 1.15
    defender_bar_drop: float = 0.72
    badge: float = 0.62
    # For each tick of a swing, the headings by which the bat is past the defender's own, and its
    # opacity.
    swing: tuple[tuple[int, float], ...] = ((-1, 1), (1, 1), (2, 1), (3, 1), (4, 0.7), (4, 0.3))
    link: float = 0.2
    link_gap: float = 0.45
    # From the shelter's middle. One more burns for each share of its health that it has lost.
    flames: tuple[tuple[float, float], ...] = ((0.6, -0.6), (-0.7, -0.1), (0.4, 0.5))


DEFENCE = Defence()


@cache
def drawings() -> dict[str, str]:
    found = {name: inked(INK, 1.2, drawing) for name, drawing in sheet("defence").items()}
    for heading in range(len(HEADINGS)):
        found[f"swing-{heading}"] = _swing(heading, "#fff")
        found[f"double-swing-{heading}"] = _swing(heading, COLOURS["half"])
        for pose in range(len(character.SWINGS)):
            found[f"raider-{heading}-{pose}"] = guard.figure(heading, pose, guard.RAIDER)
    for step in range(DEFENCE.steps + 1):
        share = step / DEFENCE.steps
        found[f"friend-bar-{step}"] = _bar(share, COLOURS["plenty"])
        found[f"foe-bar-{step}"] = _bar(share, COLOURS["text"])
        found[f"dial-{step}"] = _dial(share)
    found["raider-down"] = _lying(guard.figure(4, 0, guard.RAIDER, shadowed=False))
    for number, look in enumerate(character.LOOKS):
        found[f"fallen-{number}"] = _lying(character.figure(look, 4, 0, shadowed=False))
    return found


def _lying(figure: str) -> str:
    shadow = tag("ellipse", cx=16, cy=25, rx=14, ry=4.5, fill=INK, opacity=0.3)
    return shadow + tag("g", figure, transform="translate(0 5) rotate(-90 16 16)")


def _swing(heading: int, colour: str) -> str:
    """A bat, and the streak behind it. The sprite's side is twice the reach."""
    streak = tag("path", d="M31 16A15 15 0 0 0 13 1.3Q23 6 23.5 16z", fill=colour, opacity=0.85)
    bat = tag("path", d="M19.5 15.6L29.6 14.7a1.3 1.3 0 0 1 0 2.6L19.5 16.4z", fill="#e0aa62")
    turned = f"rotate({heading * 360 / len(HEADINGS):g} 16 16)"
    return tag("g", streak, inked(INK, 0.5, bat), transform=turned)


def _bar(share: float, colour: str) -> str:
    filled = rect(2.2, 14.2, 27.6 * share, 3.6, colour, rx=1.2) if share else ""
    return rect(1, 13, 30, 6, INK, rx=2.4) + rect(2.2, 14.2, 27.6, 3.6, "#5d5775", rx=1.2) + filled


def _dial(share: float) -> str:
    """A ring that closes round a heart, clockwise."""
    angle = min(share, 0.999) * tau
    end = f"{16 + 12 * sin(angle):.2f} {16 - 12 * cos(angle):.2f}"
    arc = tag("path", d=f"M16 4A12 12 0 {int(share > 0.5)} 1 {end}", fill="none")
    heart = tag("g", sheet("icons")["heart"], transform="translate(8 8.5) scale(.5)")
    disc = tag("circle", cx=16, cy=16, r=15.5, fill=INK)
    return disc + inked(COLOURS["text"], 4, arc) + heart
