"""The player's figure: a few round shapes placed in space, then seen from above and in front."""

from math import cos, sin, tau
from typing import Literal, NamedTuple

from scavenge.art.look import INK
from scavenge.art.svg import inked, rect, tag
from scavenge.rules import HEADINGS

# How far the limbs swing in each pose, and the poses of one stride. Pose 0 stands still.
SWINGS = (0, 1, -1)
WALK = (1, 0, 2, 0)
POSE_TICKS = 3

SKIN, HAIR, BOOTS = "#f6c79e", "#5a3420", "#34406b"
FORESHORTENING = 0.55


class Look(NamedTuple):
    """Looks differ in the outline of the hat and in lightness, so that hue is never needed."""

    hat: Literal["cap", "bobble", "brim", "ears", "pointed", "tall"]
    crown: str
    trim: str
    coat: str
    backpack: str


# Whoever plays alone has the first.
LOOKS = (
    Look("cap", crown="#f0452f", trim="#c22d24", coat="#ffc21a", backpack="#27b0b0"),
    Look("bobble", crown="#3d9bff", trim="#ffffff", coat="#2272e0", backpack="#ffc21a"),
    Look("brim", crown="#ffffff", trim="#e9edf5", coat="#f7f1e3", backpack="#1fae70"),
    Look("ears", crown="#5b2f91", trim="#ff9ad5", coat="#4a2578", backpack="#ff9ad5"),
    Look("pointed", crown="#b4f58c", trim="#14523a", coat="#2fae5f", backpack="#f7f1e3"),
    Look("tall", crown="#7ff0e6", trim="#34406b", coat="#e8761c", backpack="#34406b"),
)


def sprite_prefix(look: int) -> str:
    return f"character{look or ''}-"


def sprite_name(look: int, heading: int, pose: int) -> str:
    return f"{sprite_prefix(look)}{heading}-{pose}"


def pose_at(tick: int, speed: int) -> int:
    return WALK[tick // POSE_TICKS % len(WALK)] if speed else 0


def figure(look: Look, heading: int, pose: int, *, shadowed: bool = True) -> str:
    angle, swing = heading * tau / len(HEADINGS), SWINGS[pose]
    east, south = cos(angle), sin(angle)
    bob = abs(swing) * 0.7

    def blob(
        ahead: float, right: float, up: float, rx: float, ry: float, fill: str, **more: str
    ) -> tuple[float, str]:
        """Its nearness to the viewer, and its shape."""
        x, near = ahead * east - right * south, ahead * south + right * east
        y = 27 + near * FORESHORTENING - up
        return near, tag("ellipse", cx=16 + x, cy=y, rx=rx, ry=ry, fill=fill, **more)

    def far_first(*blobs: tuple[float, str]) -> str:
        return "".join(shape for _, shape in sorted(blobs))

    sides = (-1, 1)
    feet = far_first(*(blob(swing * side * 3.4, side * 2.5, 0.6, 2.4, 2, BOOTS) for side in sides))
    body = far_first(
        blob(0, 0, 6 + bob, 4.9, 4.9, look.coat),
        blob(-4.6, 0, 7 + bob, 3.2 + abs(south), 4.2, look.backpack),
        *(blob(-swing * side * 3.6, side * 5.6, 6 + bob, 1.8, 1.8, SKIN) for side in sides),
    )
    eyes = [
        blob(4.6, side * 2.5, 15.4 + bob + max(0, south - 0.6), 0.85, 1.2, INK, stroke="none")
        for side in sides
    ]
    _, head = blob(0, 0, 15.5 + bob, 6.6, 6.1, HAIR if south < -0.5 else SKIN)
    _, hair = blob(-3.6, 0, 14.8 + bob, 2.6, 3.4, HAIR, stroke="none")
    face = "".join(shape for near, shape in eyes if near > 0)
    brow = 11 - bob
    crown = tag("path", d=f"M9.3 {brow:g}a6.7 7 0 0 1 13.4 0q-6.7 1.4-13.4 0z", fill=look.crown)
    match look.hat:
        case "cap":
            _, peak = blob(5.8, 0, 17.6 + bob + south * 3.2, 4 + abs(south), 1.5, look.trim)
            hat = crown + peak if south > -0.1 else peak + crown
        case "bobble":
            cuff = rect(8.9, brow - 2, 14.2, 2.8, look.trim, rx=1.4)
            hat = crown + cuff + tag("circle", cx=16, cy=brow - 7.2, r=2.5, fill=look.trim)
        case "brim":
            brim = tag("ellipse", cx=16, cy=brow - 1.8, rx=10.6, ry=2.6, fill=look.trim)
            top = f"M11 {brow - 2.4:g}q0-6.4 5-6.4t5 6.4q-5 1.8-10 0z"
            hat = brim + tag("path", d=top, fill=look.crown)
        case "ears":
            apart = 2.4 + 2.8 * abs(south)
            ears = (
                tag("ellipse", cx=16 + side * apart, cy=brow - 6.4, rx=2.5, ry=3.2, fill=look.trim)
                for side in sides
            )
            hat = "".join(ears) + crown
        case "pointed":
            tip = f"{16 - 4 * east:.1f} {brow - 9.6:g}"
            cone = tag("path", d=f"M8.4 {brow:g}L{tip}L23.6 {brow:g}z", fill=look.crown)
            hat = crown + cone + rect(8, brow - 1.2, 16, 2.2, look.trim, rx=1.1)
        case "tall":
            tube = rect(10.8, brow - 9.6, 10.4, 9, look.crown, rx=1)
            band = rect(10.8, brow - 4.2, 10.4, 3, look.trim)
            hat = tube + band + rect(7.6, brow - 1.6, 16.8, 2.2, look.crown, rx=1.1)
    shadow = tag("ellipse", cx=16, cy=27.5, rx=8, ry=3.6, fill=INK, opacity=0.3)
    return shadow * shadowed + inked(
        INK, 0.95, feet, body, head, hair if abs(south) < 0.5 else "", face, hat
    )
