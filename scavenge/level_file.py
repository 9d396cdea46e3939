"""Levels as text: a few `name: value` lines, then the map. See docs/levels.md."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import cast, get_args

from scavenge import tiles
from scavenge.items import WEIGHTS
from scavenge.level import Level, Setting, a_setting

FORMAT = 1
MAX_COLUMNS, MAX_ROWS = 96, 48
MAX_CHARACTERS = 20_000
HEADERS = ("format", "setting", "rooms", "items")
MAX_PROBLEMS = 30
MAX_GUARDS = 24


class LevelError(ValueError):
    """Each problem names its place. `level` is set when there is a map that can be drawn."""

    def __init__(self, *problems: str, level: Level | None = None) -> None:
        if (more := len(problems) - MAX_PROBLEMS) > 1:
            problems = (*problems[:MAX_PROBLEMS], f"and {more:,} more problems")
        super().__init__("\n".join(problems))
        self.problems = problems
        self.level = level


def read_level(path: Path) -> Level:
    """From UTF-8. The commands take other encodings too, through `agents.game_files`."""
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        return parse_level(file.read(MAX_CHARACTERS + 1), path.stem)


def parse_level(text: str, name: str) -> Level:
    if len(text) > MAX_CHARACTERS:
        raise LevelError(f"a level file may have at most {MAX_CHARACTERS:,} characters")
    headers, rows = _split(text)
    if headers.get("format", str(FORMAT)) != str(FORMAT):
        raise LevelError(f"level format {headers['format']} is unknown: expected {FORMAT}")
    setting = headers.get("setting", "house")
    if setting not in get_args(Setting):
        raise LevelError(f"setting: expected house, terrain, compound or outpost, not '{setting}'")
    _check_size(rows)
    level = Level(
        name,
        cast(Setting, setting),
        _mended(rows),
        _listed(headers, "rooms"),
        _listed(headers, "items"),
    )
    if problems := list(_map_problems(rows)) or list(_play_problems(level)):
        raise LevelError(*problems, level=level)
    return level


def format_level(level: Level) -> str:
    values = (str(FORMAT), level.setting, ", ".join(level.room_names), ", ".join(level.fixed_items))
    headers = [f"{name}: {value}" for name, value in zip(HEADERS, values, strict=True) if value]
    return "\n".join([*headers, "", *level.rows, ""])


def places_named(problems: Iterable[str]) -> list[tuple[int, int]]:
    """The row and column of each problem that has them."""
    found = (re.match(r"row (\d+), column (\d+)", problem) for problem in problems)
    return [(int(place[1]), int(place[2])) for place in found if place]


def _split(text: str) -> tuple[dict[str, str], tuple[str, ...]]:
    headers: dict[str, str] = {}
    rows: list[str] = []
    for number, raw in enumerate(text.splitlines(), 1):
        line = raw.strip()
        name, colon, value = line.lower().partition(":")
        # Within the map, "# " is a wall and a stray space, which must not make the row vanish.
        if not line or line.startswith("//") or (line.startswith("# ") and not rows):
            continue
        if rows or line.startswith("#"):
            rows.append(line)
        elif name.strip() in headers:
            raise LevelError(f"line {number}: '{name.strip()}' is given a second time")
        elif colon and name.strip() in HEADERS:
            headers[name.strip()] = value.strip()
        else:
            raise LevelError(
                f"line {number}: expected one of {', '.join(HEADERS)} and a colon, "
                "a comment that starts with //, or the map's top wall of #"
            )
    return headers, tuple(rows)


def _listed(headers: dict[str, str], name: str) -> tuple[str, ...]:
    values = headers.get(name, "").replace(";", ",").split(",")
    return tuple(value.strip() for value in values if value.strip())


def _check_size(rows: tuple[str, ...]) -> None:
    if not rows:
        raise LevelError("there is no map: draw one below the header, with # for walls")
    width, height = len(rows[0]), len(rows)
    if width > MAX_COLUMNS or height > MAX_ROWS:
        raise LevelError(
            f"the map has {width} columns and {height} rows: "
            f"the limit is {MAX_COLUMNS} columns and {MAX_ROWS} rows"
        )


def _mended(rows: tuple[str, ...]) -> tuple[str, ...]:
    """A sound map as it is; a faulty one as a walled rectangle, so that it can still be drawn."""
    width, height = len(rows[0]), len(rows)

    def mark(row: int, column: int) -> str:
        if not (0 < row < height - 1 and 0 < column < min(width - 1, len(rows[row]))):
            return "#"
        return rows[row][column] if rows[row][column] in tiles.MARKS else "."

    return tuple("".join(mark(row, column) for column in range(width)) for row in range(height))


def _map_problems(rows: tuple[str, ...]) -> Iterator[str]:
    width, height = len(rows[0]), len(rows)
    for row, line in enumerate(rows, 1):
        if len(line) != width:
            yield f"row {row} has {len(line)} columns, but row 1 has {width}"
            continue
        for column, mark in enumerate(line, 1):
            if mark not in tiles.MARKS:
                yield f"row {row}, column {column}: {mark!r} is not a known mark"
            elif mark != "#" and (row in (1, height) or column in (1, width)):
                yield f"row {row}, column {column}: the outer wall has a gap"


def _play_problems(level: Level) -> Iterator[str]:
    def at(cell: int) -> str:
        return f"row {cell // level.width + 1}, column {cell % level.width + 1}"

    setting = a_setting(level.setting)
    if tiles.START not in level.marks:
        yield f"there is no start: mark one tile with {tiles.START}"
        return
    for cell, mark in enumerate(level.marks):
        if mark == tiles.START and cell != level.start:
            yield f"{at(cell)}: a second start; the first is at {at(level.start)}"
        elif mark in tiles.ROOM_MARKS[len(level.room_names) :]:
            yield f"{at(cell)}: room {mark} has no name in the 'rooms:' line"
        elif mark == tiles.PLACE and not level.reachable >> cell & 1:
            yield f"{at(cell)}: this item cannot be reached from the start"
        elif mark == tiles.ENTRANCE and level.setting != "outpost":
            yield f"{at(cell)}: only an outpost has entrances, and this is {setting}"
        elif mark == tiles.ENTRANCE and not level.reachable >> cell & 1:
            yield f"{at(cell)}: this entrance is walled off from the start"
    if level.setting == "outpost" and not level.entrances:
        yield f"raiders have no way in: mark their entrances with {tiles.ENTRANCE}"
    if level.setting in ("house", "outpost") and not level.shelter:
        yield "there is no shelter: mark its floor with S"
    elif level.setting == "compound" and not level.shelter:
        yield "there is no exit: mark its floor with S"
    elif level.shelter and not level.shelter & level.reachable:
        goal = "exit" if level.setting == "compound" else "shelter"
        yield f"{at(level.marks.index('S'))}: the {goal} cannot be reached from the start"
    elif level.setting == "outpost" and (cut_off := level.shelter & ~level.reachable):
        yield f"{at(cut_off.bit_length() - 1)}: this part of the shelter cannot be reached"
    for route in level.patrol_routes:
        if level.setting != "compound":
            yield f"{at(route[0])}: only a compound has guards, and this is {setting}"
        elif len(route) == 1:
            yield f"{at(route[0])}: a patrol route needs two or more - in a row, or | in a column"
    if len(level.patrol_routes) > MAX_GUARDS:
        yield f"there are {len(level.patrol_routes)} guards: the limit is {MAX_GUARDS}"
    for kind in sorted(set(level.fixed_items) - set(WEIGHTS)):
        yield f"items: '{kind}' is unknown; expected one of {', '.join(WEIGHTS)}"
    if level.fixed_items and len(level.fixed_items) != len(level.places):
        yield (
            f"items: {len(level.fixed_items)} are listed, "
            f"but the map has {len(level.places)} places marked {tiles.PLACE}"
        )
    if level.setting == "house" and not level.places:
        yield f"there is nothing to fetch: mark item places with {tiles.PLACE}"
