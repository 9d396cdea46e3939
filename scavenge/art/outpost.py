"""What only an outpost has: a shelter behind sandbags, and the tunnels from which raiders come."""

from collections.abc import Iterator
from math import atan2, degrees

from scavenge.art.landmarks import landmarks, middle
from scavenge.art.look import INK
from scavenge.art.shapes import area
from scavenge.art.svg import UNIT, inked, rect, sheet, tag
from scavenge.cells import cells_of
from scavenge.level import Level


def shelter(level: Level) -> str:
    if not level.shelter:
        return ""
    x, y = (tiles * UNIT for tiles in landmarks(level).shelter)
    scale = min(2.4, level.shelter.bit_count() ** 0.5 * 0.72)
    place = f"translate({x:.1f} {y:.1f}) scale({scale:.2f}) translate(-16 -16)"
    shadow = tag("ellipse", cx=16, cy=28.5, rx=14, ry=2.6, fill=INK, opacity=0.3)
    hut = tag("g", shadow, inked(INK, 0.8, sheet("defence")["hut"]), transform=place)
    return area(level, level.shelter, "url(#steel)") + inked("#6b5a3c", 1, *_sandbags(level)) + hut


def entrances(level: Level) -> str:
    return "".join(_tunnel(level, cell) for cell in level.entrances)


def _sandbags(level: Level) -> Iterator[str]:
    """Two on each outer edge of a tile."""
    inside = set(cells_of(level.shelter))
    for cell in sorted(inside):
        for turn, step in enumerate((-level.width, 1, level.width, -1)):
            if cell + step not in inside:
                bags = (rect(left, -19, 16, 7.5, "#e6d5a8", rx=3.6) for left in (-16, 0))
                yield tag("g", *bags, transform=f"{_to(level, cell)} rotate({turn * 90})")


def _tunnel(level: Level, cell: int) -> str:
    """Its arrows point at the shelter."""
    mouth = (
        tag("ellipse", rx=21, ry=18, fill="#6e553c", stroke="#4d3b2b", stroke_width=1.5)
        + tag("ellipse", cy=1, rx=16, ry=13, fill="#17131f")
        + inked("#b58a5a", 2, tag("path", d="M-5-12V7M5-12V7M-5-8H5M-5-2H5M-5 4H5", fill="none"))
    )
    arrows = ""
    if level.shelter:
        (x, y), (to_x, to_y) = middle(cell, level.width), landmarks(level).shelter
        turned = f"rotate({degrees(atan2(to_y - y, to_x - x)):.0f})"
        chevrons = tag("path", d="M28-9l9 9l-9 9M42-9l9 9l-9 9", fill="none", transform=turned)
        arrows = inked("#f7f1e3", 8, chevrons) + inked("#d92f3a", 5, chevrons)
    return tag("g", mouth, arrows, transform=_to(level, cell))


def _to(level: Level, cell: int) -> str:
    x, y = middle(cell, level.width)
    return f"translate({x * UNIT:g} {y * UNIT:g})"
