from dataclasses import replace

import numpy as np
import pytest

from replays.games.scavenge.rendering import pictures, still
from replays.overlays import Overlays
from scavenge.challenges import CHALLENGES
from scavenge.keys import RIGHT, USE
from scavenge.level import Level
from scavenge.recording import record, replay
from scavenge.rules import ADVANTAGES
from scavenge.setup import Setup
from scavenge.versions import new_world
from scavenge.world import Event

LEVEL = Level("lane", "outpost", ("#" * 24, "#S..@" + "." * 17 + "!#", "#" * 24))
SETUP = Setup("defend", LEVEL, replace(CHALLENGES["defend"].rules, defenders=2), 1)
BARE = Overlays(timer=False, bag=False, score=False)


def besieged():
    """The first raider has just come in, far out of sight."""
    world = new_world(SETUP)
    while not world.raiders:
        world.step(0, 0)
    return world


def happen(kind):
    def change(world):
        (raider,) = world.raiders
        world.events.append(Event(world.tick, kind, raider.x, raider.y, (), 1))

    return change


def differs(change, overlays):
    changed = besieged()
    change(changed)
    return still(changed, overlays) != still(besieged(), overlays)


@pytest.mark.parametrize("change", [lambda world: world.raiders.clear(), happen("down")])
def test_the_fog_hides_raiders_and_what_allies_do_to_them(change):
    assert not differs(change, Overlays())
    assert differs(change, Overlays(fog=False))


@pytest.mark.parametrize(
    ("overlay", "change"),
    [
        ("bag", lambda world: setattr(world, "shelter_health", 3)),
        ("bag", lambda world: setattr(world.defenders[0], "health", 3)),
        ("bag", lambda world: setattr(world.defenders[1], "health", 3)),
        ("timer", lambda world: setattr(world, "wave", 2)),
        ("score", happen("fall")),
    ],
)
def test_health_wave_and_points_show_only_with_their_overlay(overlay, change):
    assert not differs(change, BARE)
    assert differs(change, replace(BARE, **{overlay: True}))


def test_a_fight_leaves_nothing_behind_in_later_frames():
    setup = replace(SETUP, rules=replace(SETUP.rules, **dict.fromkeys(ADVANTAGES, 1)))
    recording = record(setup, [bytes([RIGHT] * 80 + [RIGHT | USE] * 100)] * 2)
    overlays = Overlays(fog=False, score=True)
    *_, world = replay(recording)
    *_, patched = pictures(recording, 90, 181, overlays)
    assert {event.kind for event in world.events} >= {"down", "hit"}
    assert np.abs(patched.astype(int) - still(world, overlays)).max() <= 2


def test_a_fallen_ally_always_shows():
    assert differs(lambda world: setattr(world.defenders[1], "health", 0), BARE)
