import json
import re
from io import BytesIO
from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pytest
import resvg_py
from PIL import Image

from scavenge import art, tiles
from scavenge.art.character import LOOKS, sprite_name
from scavenge.art.effects import EFFECTS
from scavenge.art.landmarks import landmarks
from scavenge.art.pieces import Piece, pieces
from scavenge.art.sprite_sheet import sprites
from scavenge.challenges import CHALLENGES
from scavenge.items import BASE, CLUE, TARGET, WEIGHTS
from scavenge.level import Level
from scavenge.rule_bounds import RULE_BOUNDS

HOUSE = CHALLENGES["houses"].levels[0]
OUTPOST = CHALLENGES["defend"].levels[0]


def room(*rows, setting="house", names=()):
    wall = "#" * (len(rows[0]) + 2)
    return Level("room", setting, (wall, *(f"#{row}#" for row in rows), wall), names)


def pixels(svg, width=None):
    png = resvg_py.svg_to_bytes(svg_string=svg, width=width, skip_system_fonts=True)
    return np.asarray(Image.open(BytesIO(png)).convert("RGBA")).astype(int)


@pytest.mark.parametrize("level", [HOUSE, OUTPOST, room("@.Y", "g+M", setting="terrain")])
def test_scenery_covers_exactly_the_level_and_needs_nothing_else(level):
    svg = art.scenery(level)
    _, _, width, height = map(int, ElementTree.fromstring(svg).get("viewBox").split())
    assert width * level.height == height * level.width
    assert pixels(svg)[..., 3].min() == 255
    references = re.findall(r'(?:href="|url\()([^")]+)', svg)
    assert references
    assert all(f'id="{reference.removeprefix("#")}"' in svg for reference in references)


@pytest.mark.parametrize("mark", tiles.FURNITURE)
def test_every_piece_of_furniture_shows_on_its_tile(mark):
    bare, furnished = (pixels(art.scenery(room(f"@.{middle}."))) for middle in (".", mark))
    assert (bare != furnished).any(axis=2)[32:64, 96:128].mean() > 0.2


def test_each_room_has_its_own_floor_and_unknown_rooms_share_one():
    def floor(name):
        return pixels(art.scenery(room("@1", "..", names=(name,))))[64:96, 64:96].tobytes()

    assert len({floor(name) for name in (*HOUSE.room_names, "hall", "attic")}) == 8
    assert floor("attic") == floor("<cellar>")


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        (("@BB.", ".BB.", "...."), [Piece("bed", 2, 1, 2, 2, 0)]),
        (("@...", "..BB", "...."), [Piece("bed", 3, 2, 2, 1, 1)]),
        (("@....", ".FFF."), [Piece("sofa", 2, 2, 3, 1, 2)]),
        (("CCC", "C.@"), [Piece("counter", 1, 1, 3, 1, 0), Piece("counter", 1, 2, 1, 1, 3)]),
        (("@...", ".cT.", "...."), [Piece("chair", 2, 2, 1, 1, 3), Piece("table", 3, 2, 1, 1, 0)]),
    ],
)
def test_marks_join_into_pieces_that_turn_to_their_wall(rows, expected):
    assert list(pieces(room(*rows))) == expected


def test_no_two_items_look_alike_at_30_pixels():
    drawn = {kind: pixels(sprites()[kind], 30) for kind in (*WEIGHTS, TARGET, CLUE, BASE)}
    for one, other in combinations(drawn, 2):
        different = np.abs(drawn[one] - drawn[other]).max(axis=2) > 60
        assert different.mean() > 0.25, (one, other)


def test_the_character_differs_for_every_heading_and_pose():
    names = [name for name in sprites() if name.startswith("character-")]
    assert len({pixels(sprites()[name]).tobytes() for name in names}) == 16 * 3


# Machado, Oliveira and Fernandes's matrices at full severity, and lightness alone.
EYES = {
    "protanopia": [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    "deuteranopia": [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    "tritanopia": [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
    "no colour": [[0.213, 0.715, 0.072]] * 3,
}


@pytest.mark.parametrize("eye", EYES)
def test_no_two_looks_are_alike_to_the_colour_blind(eye):
    def seen(look, heading):
        drawn = pixels(sprites()[sprite_name(look, heading, 0)], 30)
        light = ((drawn[..., :3] / 255) ** 2.2 @ np.transpose(EYES[eye])).clip(0, 1)
        return light ** (1 / 2.2), drawn[..., 3] > 200

    for heading in (0, 4, 12):
        drawn = [seen(look, heading) for look in range(len(LOOKS))]
        for (one, solid), (other, also_solid) in combinations(drawn, 2):
            different = (np.abs(one - other).max(axis=2) > 0.15) | (solid != also_solid)
            assert different[solid | also_solid].mean() > 0.25


def test_effects_use_only_sprites_that_exist():
    assert {part.sprite for parts in EFFECTS.values() for part in parts} <= {"item", *sprites()}


def test_gates_are_the_shelter_tiles_that_can_be_walked_into():
    assert landmarks(room("@+SS", ".#SS")).gates == ((3.5, 1.5),)


def test_the_browser_gets_the_same_art_as_json():
    compound, outpost = (
        json.loads(json.dumps(art.for_browser(level, tuple(range(len(LOOKS))))))
        for level in (CHALLENGES["sneak"].levels[0], OUTPOST)
    )
    assert outpost["scenery"] == art.scenery(OUTPOST)
    assert compound["sprites"] | outpost["sprites"] == sprites()
    assert "raider-0-0" not in compound["sprites"]
    assert "guard-0-0" not in outpost["sprites"]


@pytest.mark.parametrize("row", ["@.!.S", "@.!..", "..!.S"])
def test_an_entrance_shows_even_in_an_outpost_that_is_not_finished(row):
    bare, dug = (
        pixels(art.scenery(room(each, setting="outpost"))) for each in (row.replace("!", "."), row)
    )
    assert (bare != dug).any(axis=2)[32:64, 96:128].mean() > 0.9


def test_no_two_looks_have_the_same_hat():
    assert len({look.hat for look in LOOKS}) == len(LOOKS) == RULE_BOUNDS["defenders"][1]


def test_a_page_gets_only_the_looks_that_were_dealt():
    sent = art.for_browser(HOUSE, (3, 1))["sprites"]
    assert [sprite_name(look, 4, 0) in sent for look in range(4)] == [False, True, False, True]
