"""Kinds of tile, and the marks that stand for them in a level file."""

# HEAVY and WALL block the way. Only walls block the player's sight; thickets also block that of
# guards. UNSEEN occurs only in a player's view.
UNSEEN, FLOOR, DOOR, SHELTER, CLUTTER, HEAVY, WALL, THICKET = range(8)

START, PLACE = "@", "*"
# Where raiders come in.
ENTRANCE = "!"
ROOM_MARKS = "123456789"
# A line of these is the patrol route of one guard.
ACROSS, DOWNWARDS = "-", "|"

HEAVY_FURNITURE = {
    "B": "bed",
    "C": "counter",
    "F": "sofa",
    "H": "bookshelf",
    "K": "sink",
    "L": "toilet",
    "O": "oven",
    "R": "fridge",
    "T": "table",
    "U": "bathtub",
    "V": "television",
    "W": "wardrobe",
    "M": "boulder",
    "Y": "tree",
}
LIGHT_FURNITURE = {
    "b": "box",
    "c": "chair",
    "l": "laundry",
    "p": "plant",
    "t": "toys",
    "g": "brush",
}
FURNITURE = HEAVY_FURNITURE | LIGHT_FURNITURE

MARKS = {
    "#": WALL,
    "+": DOOR,
    "S": SHELTER,
    "%": THICKET,
    **dict.fromkeys("." + START + PLACE + ENTRANCE + ROOM_MARKS + ACROSS + DOWNWARDS, FLOOR),
    **dict.fromkeys(HEAVY_FURNITURE, HEAVY),
    **dict.fromkeys(LIGHT_FURNITURE, CLUTTER),
}
