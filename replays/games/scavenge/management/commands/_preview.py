"""A level for its author: numbered rows and columns, with its problems marked and listed."""

from collections.abc import Sequence
from textwrap import wrap

from PIL import Image, ImageDraw, ImageFont

from replays.games.scavenge.rendering.raster import rasterise
from scavenge import tiles
from scavenge.art import scenery
from scavenge.level import Level
from scavenge.level_file import places_named

TILE, MARGIN, LINE = 28, 36, 20
LEAST_WIDTH = 640
PAPER, INK, FAULT, ROUTE = "#faf7f0", "#26223a", "#d0021b", "#ffd84a"
MARKERS = {tiles.START: "#0072b2", tiles.PLACE: "#e69f00"}


def preview(level: Level, problems: Sequence[str]) -> Image.Image:
    width, height = level.width * TILE, level.height * TILE
    page_width = max(width + 2 * MARGIN, LEAST_WIDTH)
    lines = [line for problem in problems for line in wrap(problem, (page_width - MARGIN) // 8)]
    image = Image.new("RGB", (page_width, height + 2 * MARGIN + LINE * (len(lines) + 1)), PAPER)
    image.paste(rasterise(scenery(level), width, height), (MARGIN, MARGIN))
    pen = ImageDraw.Draw(image)
    font = ImageFont.load_default(14)

    for column in range(1, level.width + 1):
        pen.text((_middle(column), MARGIN - 12), str(column), INK, font, "mm")
    for row in range(1, level.height + 1):
        pen.text((MARGIN - 6, _middle(row)), str(row), INK, font, "rm")
    for cell, mark in enumerate(level.marks):
        if mark in MARKERS:
            at = _centre(cell, level)
            pen.circle(at, 10 if mark == tiles.START else 6, MARKERS[mark], "white", 2)
    for route in level.patrol_routes:
        ends = [_centre(cell, level) for cell in (route[0], route[-1])]
        pen.line(ends, ROUTE, 4)
        for at in ends:
            pen.circle(at, 5, ROUTE)
    for row, column in places_named(problems):
        at = _middle(column), _middle(row)
        pen.circle(at, TILE * 0.6 + 2, outline="white", width=7)
        pen.circle(at, TILE * 0.6, outline=FAULT, width=3)

    top = MARGIN + height + LINE // 2
    legend = f"Large blue dot: the start. {_marked(level)}. Red ring: a problem."
    pen.text((MARGIN, top), legend, INK, font)
    for number, line in enumerate(lines, 1):
        pen.text((MARGIN, top + number * LINE), line, FAULT, font)
    return image


def _marked(level: Level) -> str:
    if level.setting == "outpost":
        return "Tunnel: an entrance for raiders"
    if level.patrol_routes:
        return "Yellow line: a guard's patrol route"
    return "Small orange dot: an item place"


def _centre(cell: int, level: Level) -> tuple[int, int]:
    return _middle(cell % level.width + 1), _middle(cell // level.width + 1)


def _middle(number: int) -> int:
    return MARGIN + number * TILE - TILE // 2
