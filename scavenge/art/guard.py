"""A guard's figure, and a raider's. Square and helmeted, so that nobody takes it for a player's."""

from math import cos, sin, tau
from typing import NamedTuple

from scavenge.art.character import BOOTS, FORESHORTENING, SWINGS
from scavenge.art.look import INK
from scavenge.art.svg import inked, rect, tag
from scavenge.rules import HEADINGS

VISOR, BARREL, HORN = "#241f33", "#30354a", "#f7f1e3"


class Uniform(NamedTuple):
    armour: str
    helmet: str
    lamp: str
    horned: bool = False


GUARD = Uniform(armour="#4a4f8f", helmet="#dfe4ee", lamp="#ff6b62")
RAIDER = Uniform(armour="#3d2b38", helmet="#c9303a", lamp="#ffe45e", horned=True)


def heading_of(degrees: int) -> int:
    return (degrees * len(HEADINGS) + 180) // 360 % len(HEADINGS)


def figure(heading: int, pose: int, uniform: Uniform = GUARD, *, shadowed: bool = True) -> str:
    angle, swing = heading * tau / len(HEADINGS), SWINGS[pose]
    east, south = cos(angle), sin(angle)
    bob = abs(swing) * 0.6

    def at(ahead: float, right: float, up: float) -> tuple[float, float]:
        near = ahead * south + right * east
        return 16 + ahead * east - right * south, 27 + near * FORESHORTENING - up

    def box(place: tuple[float, float], width: float, height: float, fill: str, rx: float) -> str:
        return rect(place[0] - width / 2, place[1] - height / 2, width, height, fill, rx=rx)

    feet = [box(at(swing * side * 3, side * 2.8, 0.6), 4.6, 3.8, BOOTS, 1.5) for side in (-1, 1)]
    body = box(at(0, 0, 6.5 + bob), 12, 10, uniform.armour, 3)
    (x, y), (tip_x, tip_y) = at(3, 3, 6 + bob), at(12, 1.5, 6 + bob)
    gun = inked(BARREL, 3, tag("path", d=f"M{x:.1f} {y:.1f}L{tip_x:.1f} {tip_y:.1f}"))
    gun += tag("circle", cx=tip_x, cy=tip_y, r=1.7, fill=uniform.lamp)
    head = box(at(0, 0, 16 + bob), 13, 11.5, uniform.helmet, 4.5)
    if uniform.horned:
        horn = f"M11 {11 - bob:g}q-6-2-5-9q2 4 7 4z"
        mirrored = tag("path", d=horn, fill=HORN, transform="matrix(-1 0 0 1 32 0)")
        head = tag("path", d=horn, fill=HORN) + mirrored + head
    if south > -0.5:
        eye = 16 + 3.4 * east, 11.8 - bob + south
        head += box(eye, 6 + 4 * max(south, 0), 4, VISOR, 2) + box(eye, 4.4, 2.6, uniform.lamp, 1.3)
    shadow = tag("ellipse", cx=16, cy=27.5, rx=8, ry=3.6, fill=INK, opacity=0.3)
    parts = (body, head, gun) if south > -0.1 else (gun, body, head)
    return shadow * shadowed + inked(INK, 0.95, *feet, *parts)
