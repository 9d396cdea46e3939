"""A level, and what follows from its map."""

import hashlib
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

from scavenge import tiles
from scavenge.cells import around, cells_of, flood, mask_of

Setting = Literal["house", "terrain", "compound", "outpost"]


def a_setting(setting: Setting) -> str:
    return "an outpost" if setting == "outpost" else f"a {setting}"


class Room(NamedTuple):
    name: str
    cells: int


@dataclass(frozen=True)
class Level:
    name: str = field(compare=False)
    setting: Setting
    rows: tuple[str, ...]
    # The names of the rooms marked 1, 2, ... on the map.
    room_names: tuple[str, ...] = ()
    # The kind at each item place, in reading order. If empty, the seed lays out the items.
    fixed_items: tuple[str, ...] = ()

    @cached_property
    def width(self) -> int:
        return len(self.rows[0])

    @cached_property
    def height(self) -> int:
        return len(self.rows)

    @cached_property
    def marks(self) -> str:
        return "".join(self.rows)

    @cached_property
    def kinds(self) -> bytes:
        return bytes(tiles.MARKS[mark] for mark in self.marks)

    @cached_property
    def start(self) -> int:
        return self.marks.index(tiles.START)

    @cached_property
    def places(self) -> tuple[int, ...]:
        return tuple(cell for cell, mark in enumerate(self.marks) if mark == tiles.PLACE)

    @cached_property
    def entrances(self) -> tuple[int, ...]:
        return tuple(cell for cell, mark in enumerate(self.marks) if mark == tiles.ENTRANCE)

    @cached_property
    def patrol_routes(self) -> tuple[tuple[int, ...], ...]:
        """For each guard, the cells that it walks to and fro on."""
        marks, strides = self.marks, {tiles.ACROSS: 1, tiles.DOWNWARDS: self.width}
        routes: list[tuple[int, ...]] = []
        for cell, mark in enumerate(marks):
            if mark in strides and marks[cell - strides[mark]] != mark:
                line = marks[cell :: strides[mark]]
                length = len(line) - len(line.lstrip(mark))
                routes.append(tuple(cell + step * strides[mark] for step in range(length)))
        return tuple(routes)

    @cached_property
    def walls(self) -> int:
        return self.cells(tiles.WALL)

    @cached_property
    def shelter(self) -> int:
        return self.cells(tiles.SHELTER)

    @cached_property
    def known_at_start(self) -> int:
        """Defenders know their own ground."""
        everything = (1 << len(self.marks)) - 1
        return everything if self.setting == "outpost" else around(self.shelter, self.width)

    @cached_property
    def reachable(self) -> int:
        walkable = self.cells(tiles.FLOOR, tiles.DOOR, tiles.SHELTER, tiles.CLUTTER, tiles.THICKET)
        return flood(1 << self.start, walkable, self.width)

    @cached_property
    def rooms(self) -> tuple[Room, ...]:
        """The areas between walls and doorways, in reading order. On a terrain, its regions."""
        rooms: list[Room] = []
        left = self.cells(tiles.FLOOR, tiles.SHELTER, tiles.CLUTTER, tiles.HEAVY, tiles.THICKET)
        while left:
            area = flood(left & -left, left, self.width)
            rooms.append(Room(self._name_of(area) or f"area {len(rooms) + 1}", area))
            left ^= area
        return tuple(rooms)

    @cached_property
    def hash(self) -> str:
        """Identifies the content, whatever the file's name, comments or line endings."""
        parts = (self.setting, ",".join(self.room_names), ",".join(self.fixed_items), *self.rows)
        return hashlib.sha256("\n".join(parts).encode()).hexdigest()[:16]

    def cells(self, *kinds: int) -> int:
        return mask_of(cell for cell, kind in enumerate(self.kinds) if kind in kinds)

    def _name_of(self, area: int) -> str | None:
        marks = {self.marks[cell] for cell in cells_of(area)}
        for mark, name in zip(tiles.ROOM_MARKS, self.room_names, strict=False):
            if mark in marks:
                return name
        if self.setting == "house" and tiles.START in marks:
            return "hall"
        is_a_room = self.setting in ("house", "terrain")
        return "shelter" if area & self.shelter and is_a_room else None
