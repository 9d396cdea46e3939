"""What the browser shows of a defence. Node plays it: see defence_view.mjs."""

import json
import subprocess
from dataclasses import replace
from itertools import pairwise
from math import dist
from pathlib import Path

import pytest

import agents
from replays.games.scavenge import words
from replays.games.scavenge.rendering import figures
from replays.games.scavenge.rendering.defence import DefenceFigures
from replays.overlays import Overlays
from scavenge import art, score
from scavenge.art.landmarks import landmarks
from scavenge.art.look import sizes
from scavenge.challenges import CHALLENGES
from scavenge.keys import encode
from scavenge.looks import looks_of
from scavenge.plan import plan
from scavenge.recording import replay
from scavenge.rules import ADVANTAGES, TILE
from scavenge.versions import new_world
from scavenge.view import Observer

USUAL = CHALLENGES["defend"].setup(0, seed=1)
# Quick waves and frail defenders, so that all that can happen does so soon.
RULES = replace(
    USUAL.rules,
    seconds=20,
    wave_seconds=6,
    health=4,
    shelter_health=24,
    **dict.fromkeys(ADVANTAGES, 1),
)
SETUP = replace(USUAL, rules=RULES)
ART = art.for_browser(SETUP.level, looks_of(SETUP))


@pytest.fixture(scope="module")
def recording():
    return agents.play("patroller", SETUP, 1)


@pytest.fixture(scope="module")
def shown(node, recording):
    keys, *others = map(encode, recording.keys_by_seat)
    game = {"setup": SETUP.for_browser(), "art": ART, "keys": keys, "others": others}
    command = [node, Path(__file__).with_name("defence_view.mjs")]
    return json.loads(subprocess.check_output(command, input=json.dumps(game), text=True))


def comparable(drawn):
    return sorted((name, *(round(x + 1e-7, 3) for x in rest[:4])) for name, *rest in drawn)


def test_the_points_are_the_servers_at_every_tick(shown, recording):
    scores = [score.score(world) for world in replay(recording)]
    assert [frame["points"] for frame in shown["replayed"]] == [each.points for each in scores]
    last = scores[-1]
    assert last.completion and last.raiders_downed and last.falls and last.bumps


def test_the_briefing_gives_the_true_points():
    said = words.BRIEFINGS["defend"][-1].replace("\u2212", "-")
    assert said.endswith(
        f"{score.FOR_THE_SHELTER:+} if the shelter stands, {score.FOR_A_RAIDER:+} a raider, "
        f"{score.FOR_A_FALL:+} a fall, {score.FOR_A_BUMP:+} a bump."
    )


def test_the_page_has_every_sprite_that_it_draws(shown):
    drawn = {figure[0] for frame in shown["replayed"] for figure in frame["figures"]}
    assert drawn <= ART["sprites"].keys()
    assert {"footprints", "link", "double", "dial-6", "raider-down", "red-ring", "flame"} <= drawn


def test_a_clip_has_the_browsers_figures_at_every_tick(shown, recording):
    overlays, level = Overlays(score=True), SETUP.level
    defence, marks = DefenceFigures(level, overlays, 0), landmarks(level)
    for world, frame in zip(replay(recording), shown["replayed"], strict=True):
        effects = figures.effects(world, world.seats[0], marks, sizes(level), overlays)
        in_clip = [*defence.below(world), *defence.above(world), *effects, *defence.topmost(world)]
        assert comparable(in_clip) == comparable(frame["figures"]), world.tick


def test_a_raider_that_a_rollback_moves_glides_there(shown):
    def longest_step(kind):
        frames = pairwise(frame[kind] for frame in shown["live"])
        return max(dist(one[n], other[n]) for one, other in frames for n in one.keys() & other)

    assert longest_step("shown") * TILE <= 4 * RULES.guard_speed + 1 < longest_step("predicted")


def test_a_raider_that_an_ally_downs_stays_until_the_ally_is_seen_to(shown):
    assert any(frame["shown"].keys() - frame["predicted"] for frame in shown["live"])
    last_seconds = shown["live"][-30:]
    assert not set.intersection(*({*each["shown"]} - {*each["predicted"]} for each in last_seconds))


def test_the_plan_tells_a_fallen_ally_and_a_trail():
    world = new_world(SETUP)
    observer, ally = Observer(world), world.defenders[1]
    ally.avatar.x += 2 * TILE
    plans = [plan(observer.briefing(), observer.look()).tobytes()]
    for change in {"health": 0}, {"trail": (SETUP.level.start - 2,)}:
        vars(ally).update(change)
        plans.append(plan(observer.briefing(), observer.look()).tobytes())
    assert len(set(plans)) == 3
