import pytest

from scavenge.level_file import LevelError, format_level, parse_level, read_level

TEXT = """\
format: 1
setting: house
rooms: kitchen
items: map, radio

#########
#1*+@.+S#
#.*#..#S#
#########
"""
LEVEL = parse_level(TEXT, "flat")


def test_a_level_is_read_and_written():
    assert (LEVEL.width, LEVEL.height, LEVEL.start, LEVEL.places) == (9, 4, 13, (11, 20))
    assert [room.name for room in LEVEL.rooms] == ["kitchen", "hall", "shelter"]
    assert format_level(LEVEL) == TEXT


def test_the_hash_follows_the_content_and_not_the_name():
    assert parse_level(TEXT, "other").hash == LEVEL.hash
    assert parse_level(TEXT.replace("@.", ".@"), "flat").hash != LEVEL.hash


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + TEXT.replace("\n", "\r\n"),
        TEXT.replace("\n", " \t\n\n  "),
        "// A flat\n# by the sea\n" + TEXT.rstrip(),
        TEXT.replace("items: map, radio", "Items : Map; RADIO;"),
        TEXT.replace("format: 1\nsetting: house\n", ""),
    ],
)
def test_the_way_it_is_saved_makes_no_difference(text, tmp_path):
    path = tmp_path / "flat.txt"
    path.write_bytes(text.encode())
    assert read_level(path) == LEVEL


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (TEXT, "", "there is no map"),
        ("format: 1", "format: 2", "format 2 is unknown"),
        ("format: 1", "colour: red", "line 1: expected one of format"),
        ("format: 1", "rooms: attic", "line 3: 'rooms' is given a second time"),
        ("house", "castle", "expected house, terrain, compound or outpost, not 'castle'"),
        ("#.*#", "#.*", "row 3 has 8 columns, but row 1 has 9"),
        ("#.*#", "#?*#", "row 3, column 2: '?' is not a known mark"),
        ("#.*#", "# *#", "row 3, column 2: ' ' is not a known mark"),
        ("#.*#", "..*#", "row 3, column 1: the outer wall has a gap"),
        ("#.*#", "#@*#", "row 3, column 2: a second start"),
        ("#.*#", "#2*#", "row 3, column 2: room 2 has no name"),
        ("@", ".", "there is no start"),
        ("+@", "T@", "row 2, column 3: this item cannot be reached"),
        ("+S", "#S", "row 2, column 8: the shelter cannot be reached"),
        ("S", ".", "there is no shelter"),
        ("*", ".", "there is nothing to fetch"),
        ("radio", "piano", "'piano' is unknown"),
        (", radio", "", "1 are listed, but the map has 2 places"),
        ("#########", "#" * 97, "the limit is 96 columns"),
        pytest.param("#########", "#" * 20_000, "at most 20,000 characters", id="huge"),
    ],
)
def test_a_fault_is_named_with_its_place(old, new, message):
    with pytest.raises(LevelError) as raised:
        parse_level(TEXT.replace(old, new), "flat")
    assert message in str(raised.value)
