"""A whole level, without anything that moves."""

import zlib
from collections.abc import Iterator
from typing import NamedTuple

from scavenge import tiles
from scavenge.art import furniture, outpost
from scavenge.art.landmarks import landmarks
from scavenge.art.look import INK
from scavenge.art.pieces import pieces
from scavenge.art.shapes import area, blocks
from scavenge.art.svg import UNIT, document, inked, rect, sheet, tag
from scavenge.cells import beside, cells_of
from scavenge.level import Level


class Decor(NamedTuple):
    floor: str
    wallpaper: str


DECOR = {
    "hall": Decor("boards", "#dccaa6"),
    "kitchen": Decor("chequer", "#a9c4b4"),
    "living room": Decor("parquet", "#c9cfae"),
    "bedroom": Decor("carpet", "#dcc3cf"),
    "bathroom": Decor("blue-tiles", "#dcebee"),
    "toilet": Decor("mint-tiles", "#e3e6cf"),
    "children's room": Decor("play-mat", "#a9c6de"),
    "shelter": Decor("steel", "#8d9b9c"),
}
PLAIN = Decor("lino", "#d6cfc2")
# How much of a wall's tile shows its front rather than its top.
FACE = 15


def scenery(level: Level) -> str:
    """One self-contained SVG, in which every tile is a square of the same size."""
    styles = {"house": _house, "terrain": _terrain, "compound": _compound, "outpost": _outpost}
    ground, walls = styles[level.setting](level)
    thickets = _scatter(level, level.cells(tiles.THICKET), 1, "thicket")
    furnishings = inked(furniture.OUTLINE, 1.1, *map(furniture.draw, pieces(level)))
    definitions = tag("defs", *sheet("floors").values(), *sheet("fittings").values())
    size = level.width * UNIT, level.height * UNIT
    shelter = outpost.shelter(level) if level.setting == "outpost" else _shelter(level)
    return document(*size, definitions, ground, shelter, walls, thickets, furnishings)


def _house(level: Level) -> tuple[str, str]:
    rooms = [(DECOR.get(room.name, PLAIN), room.cells) for room in level.rooms]
    floors = [area(level, cells, f"url(#{decor.floor})") for decor, cells in rooms]
    faces = level.walls & ~level.walls >> level.width
    papered = [area(level, faces & cells >> level.width, decor.wallpaper) for decor, cells in rooms]
    skirting = [
        rect(x, y + UNIT - 2.5, UNIT, 2.5, INK, opacity=0.3) for x, y in _corners(level, faces)
    ]
    indoors = faces & level.cells(tiles.FLOOR, tiles.CLUTTER) >> level.width
    top_row = (1 << level.width) - 1
    hangings = _scatter(level, indoors & top_row, 3, "window")
    hangings += _scatter(level, indoors & ~top_row, 5, "picture")
    ground = _backdrop(level, "url(#boards)") + "".join(floors) + "".join(_doorways(level))
    return ground, (
        _wall_shadow(level, 0)
        + area(level, level.walls, "#7d6a6c")
        + "".join(papered + skirting)
        + hangings
        + _slab(blocks(level, level.walls, 0, FACE), "#5d5775", "#37324b")
    )


def _terrain(level: Level) -> tuple[str, str]:
    paths = blocks(level, level.cells(tiles.DOOR), 9)
    ground = (
        _backdrop(level, "url(#grass)")
        + tag("path", d=paths, fill="#c4b583", stroke="#adb877", stroke_width=6)
        + _scatter(level, level.cells(tiles.FLOOR), 4, "tuft", "tuft", "flowers", "pebbles")
    )
    return ground, (
        _wall_shadow(level, 8)
        + _slab(blocks(level, level.walls, 8), "#524842", "#3a3332")
        + _slab(blocks(level, level.walls, 8, 11), "url(#crags)", "#524842")
    )


def _compound(level: Level) -> tuple[str, str]:
    """Cool and dim, so that the guards' cones stand out."""
    return _backdrop(level, "url(#paving)") + "".join(_doorways(level)), (
        _wall_shadow(level, 0)
        + area(level, level.walls, "#333a52")
        + _slab(blocks(level, level.walls, 0, 10), "#4c5573", "#262b3f")
    )


def _outpost(level: Level) -> tuple[str, str]:
    ground = (
        _backdrop(level, "url(#earth)")
        + _scatter(level, level.cells(tiles.FLOOR), 7, "tuft", "tuft", "pebbles")
        + "".join(_doorways(level))
        + outpost.entrances(level)
    )
    return ground, (
        _wall_shadow(level, 0)
        + area(level, level.walls, "#544d4b")
        + _slab(blocks(level, level.walls, 0, 10), "url(#masonry)", "#3f3a3b")
    )


def _backdrop(level: Level, fill: str) -> str:
    return rect(0, 0, level.width * UNIT, level.height * UNIT, fill)


def _slab(outline: str, fill: str, edge: str) -> str:
    """Stroked first and filled after, which hides the edges where its boxes overlap."""
    return tag("path", d=outline, fill=fill, stroke=edge, stroke_width=3, paint_order="stroke")


def _wall_shadow(level: Level, radius: int) -> str:
    outline = blocks(level, level.walls, radius)
    return tag("path", d=outline, fill=INK, opacity=0.17, transform="translate(4 5)")


def _doorways(level: Level) -> Iterator[str]:
    doors = level.cells(tiles.DOOR)
    to_shelter = doors & beside(level.shelter, level.width)
    yield area(level, to_shelter, "url(#hazard)")
    sill = blocks(level, doors & ~to_shelter, 0)
    yield _slab(sill, "#b58a5a", "#94693f")


def _shelter(level: Level) -> str:
    if not level.shelter:
        return ""
    x, y = (tiles_in * UNIT for tiles_in in landmarks(level).shelter)
    scale = min(2.4, level.shelter.bit_count() ** 0.5 * 0.55)
    emblem = tag(
        "g",
        tag("circle", cx=16, cy=16.5, r=20, fill="none", stroke="#9fe8c4", stroke_width=1.6),
        inked("#9fe8c4", 1, sheet("icons")["exit" if level.setting == "compound" else "shelter"]),
        transform=f"translate({x:.1f} {y:.1f}) scale({scale:.2f}) translate(-16 -16)",
        opacity=0.75,
    )
    return area(level, level.shelter, "url(#steel)") + emblem


def _corners(level: Level, cells: int) -> list[tuple[int, int]]:
    return [(cell % level.width * UNIT, cell // level.width * UNIT) for cell in cells_of(cells)]


def _scatter(level: Level, cells: int, one_in: int, *names: str) -> str:
    """Decorates some of the cells: always the same ones, but in no pattern that shows."""
    lots = ((zlib.crc32(f"{x},{y}".encode()) >> 8, x, y) for x, y in _corners(level, cells))
    chosen = (
        tag("use", href=f"#{names[lot // one_in % len(names)]}", x=x, y=y)
        for lot, x, y in lots
        if lot % one_in == 0
    )
    return inked(furniture.OUTLINE, 1.3, *chosen)
