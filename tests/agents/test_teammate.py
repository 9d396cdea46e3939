"""How `teammate` reads a partner."""

from random import Random

import pytest

from agents.builtin.teammate import Teammate
from agents.navigation.path_follower import NavGoal
from scavenge.cells import centre
from scavenge.items import Item
from scavenge.level import Level
from scavenge.rules import Rules
from scavenge.setup import Setup
from scavenge.view import Observer
from scavenge.world import World
from tests.scavenge.sandbox import walled

# It stands between a near room and a far one, and its partner is near the first.
ROWS = walled(
    [
        "*.*+......@........+.*",
        "##########+###########",
        "##########S###########",
    ]
)
LEVEL = Level("flat", "house", ROWS, fixed_items=("grandpa", "generator", "grandpa"))
NEAR, BEHIND_IT, FAR = (LEVEL.width + column for column in (3, 1, 22))


def choice(columns, bag=(), still_for=0, **settings):
    """What it fetches once it has watched its partner walk over these columns, and then stand."""
    observer = Observer(World(Setup("together", LEVEL, Rules(0, 40), 1)))
    agent, view = Teammate(observer.briefing(), Random(1), **settings), observer.look()
    items = tuple(Item("grandpa", cell) for cell in (BEHIND_IT, NEAR, FAR))
    view = view._replace(tiles=LEVEL.kinds, seen=2 ** len(LEVEL.kinds) - 1, items=items)
    steps = [(11, 0), *((column, 200) for column in columns), *[(columns[-1], 0)] * still_for]
    for tick, (column, speed) in enumerate(steps, 1):
        cell = LEVEL.width + column
        x, y = centre(cell, LEVEL.width)
        partner = view.partners[0]._replace(x=x, y=y, cell=cell, speed=speed, bag=bag)
        view = view._replace(tick=tick, partners=(partner,))
        agent.act(view)
    return agent.decide(view)


def test_it_leaves_the_room_that_its_partner_heads_for():
    assert choice([10, 9, 8, 7], commitment=0) == NavGoal("fetch", FAR)


def test_without_courtesy_it_leaves_only_the_item():
    assert choice([10, 9, 8, 7], courtesy=0) == NavGoal("fetch", BEHIND_IT)


@pytest.mark.parametrize(
    ("columns", "more"),
    [
        pytest.param([4, 5, 6, 7], {}, id="walks away"),
        pytest.param([10, 9, 8, 7], {"bag": (Item("radio", 0),)}, id="cannot carry it"),
        pytest.param([10, 9, 8, 7], {"still_for": 120, "commitment": 0}, id="has stopped"),
        pytest.param([10, 9, 8, 7], {"patience": 0}, id="is ignored"),
    ],
)
def test_it_takes_the_nearest_item_if_its_partner(columns, more):
    assert choice(columns, **more) == NavGoal("fetch", NEAR)
