"""Small worlds drawn in the tests themselves, and keys to play them with."""

from scavenge.keys import DOWN, LEFT, RIGHT, UP, USE
from scavenge.level import Level
from scavenge.rules import Rules
from scavenge.setup import Setup
from scavenge.world import World

WAYS = [UP, DOWN, LEFT, RIGHT, UP | LEFT, UP | RIGHT, DOWN | LEFT, DOWN | RIGHT]


def random_keys(random, ticks):
    """Mostly a held direction with taps of the use key, and now and then any keys at all."""
    keys = bytearray()
    while len(keys) < ticks:
        way = random.choice(WAYS) if random.random() < 0.9 else random.randrange(32)
        for _ in range(random.randint(1, 3)):
            keys += bytes([way]) * random.randint(0, 12) + bytes([way | USE]) * random.randint(1, 6)
    return bytes(keys[:ticks])


def walled(rows):
    edge = "#" * (len(rows[0]) + 2)
    return (edge, *(f"#{row}#" for row in rows), edge)


def world_of(*rows, items=(), goal="scavenge", **rules):
    """The outer wall is added, and there is no scouting unless it is asked for."""
    level = Level("sandbox", "house", walled(rows), fixed_items=tuple(items))
    return World(Setup(goal, level, Rules(**{"scouting_seconds": 0} | rules), seed=1))


def hold(world, keys, ticks):
    for _ in range(ticks):
        world.step(keys)


def logged(world, kind):
    return [event for event in world.events if event.kind == kind]
