"""`patroller`, and squads under policies that are written by hand here."""

import json
from dataclasses import replace

import numpy as np
import pytest

import agents
from agents import registry
from agents.builtin.catalogue import class_of
from agents.builtin.defending.learners import MOVES, TACTICS
from agents.builtin.policies import network
from agents.builtin.policies.learners import LEARNERS
from agents.builtin.policies.model import pack
from agents.episodes import setups_of
from agents.playing import SeatedAgent
from agents.reinforcement.squad_env import SHAPING, SquadEnv
from agents.saved import SavedAgent
from agents.team import run_in_one_world
from scavenge.keys import LEFT, USE
from scavenge.recording import Recorder, replay, verify
from scavenge.rules import TILE
from scavenge.score import score
from tests.support.site import Site

KINDS = LEARNERS["defend"]
ONE_WAVE = setups_of("defend", rules={"waves": 1, "seconds": 25})


def always(action, kind):
    learner = KINDS[kind]
    biases = np.eye(learner.actions, dtype="f")[action] * 50
    layer = np.zeros((learner.actions, learner.inputs), "f"), biases
    return pack(network.to_onnx([layer], kind, {}, "defend"))


def squad(model, base="patroller-v1"):
    return registry.spec_of(SavedAgent("learned", base, model=model))


@pytest.mark.parametrize("setup", ONE_WAVE, ids=lambda setup: setup.level.name)
def test_patrollers_beat_a_wave(setup):
    assert verify(agents.play("patroller", setup, 1)).achieved


def test_patrollers_beat_it_over_a_network_too():
    assert verify(agents.play_team(["patroller+hands"] * 4, ONE_WAVE[0], 1)).achieved


def test_the_radius_keeps_a_patrol_near_the_shelter():
    def furthest(radius):
        quiet = replace(ONE_WAVE[0], rules=replace(ONE_WAVE[0].rules, guard_speed=1, seconds=8))
        worlds = replay(agents.play(f"patroller:radius={radius}", quiet, 1))
        return max(abs(seat.avatar.x / TILE - 17.5) for world in worlds for seat in world.seats)

    assert furthest(2) < 4 and furthest(30) > 8


def test_a_hybrid_that_always_fights_wins_and_a_pure_policy_presses_its_keys():
    setup = ONE_WAVE[0]
    fighting, pressing = (
        registry.run_spec(squad(always(*policy)), setup, 1).recording()
        for policy in ((TACTICS.index("fight"), "hybrid"), (MOVES.index(LEFT | USE), "pure"))
    )
    assert verify(fighting).achieved
    assert set(b"".join(pressing.keys_by_seat)) - {0} == {LEFT | USE}


@pytest.mark.parametrize("action", range(len(TACTICS)), ids=TACTICS)
def test_rewards_add_up_to_the_points_and_the_shaping(action):
    env, over, earned = SquadEnv(KINDS["hybrid"], ONE_WAVE, 1), False, 0
    assert env.reset().shape == (4, KINDS["hybrid"].inputs)
    while not over:
        observed, rewards, over = env.step([action, 0, 0, 0])
        assert np.abs(observed).max() <= 4
        earned += rewards[0]
    world = env.recorder.world
    shaping = sum(SHAPING.get(event.kind, 0) for event in world.events if event.seat == 0)
    expected = score(world).points + shaping + SHAPING["change"] * (action != 0)
    assert earned * 10 == pytest.approx(expected, abs=1e-3)


def test_training_meets_the_same_game_as_play():
    env, over, action = SquadEnv(KINDS["pure"], ONE_WAVE, 1), False, MOVES.index(LEFT | USE)
    seen_in_training, seen_in_play = [env.start(ONE_WAVE[0], 1)[0]], []
    while not over:
        observed, _, over = env.step([action] * 4)
        seen_in_training.append(observed[0])

    class Watched(KINDS["pure"]):
        def choose(self, observed):
            seen_in_play.extend([observed] * (self.briefing.seat == 0))
            return action

    recorder = Recorder(ONE_WAVE[0])
    run_in_one_world([SeatedAgent(Watched, recorder.world, seat, 1) for seat in range(4)], recorder)
    assert recorder.recording() == env.recorder.recording()
    assert np.array_equal(seen_in_play, seen_in_training[:-1])


def test_a_policy_for_one_challenge_does_not_steer_the_agent_of_another():
    fault = class_of(squad(always(0, "pure"), "sneaker-v1")).fault()
    assert "this is a policy for defend, not for sneak" in fault


@pytest.mark.extra("stable_baselines3")
def test_one_policy_is_trained_for_a_squad_under_the_rules_asked_for(tmp_path):
    site, game = Site(tmp_path).with_tables(), ("--challenge=defend", "--json", "--rule")
    rules = "defenders=3", "trails=1"
    told = json.loads(site.manage("reinforce", "mine", "--steps=2048", *game, *rules).stdout)
    assert (told["rules"]["defenders"], told["rules"]["trails"], told["steps"]) == (3, 1, 2040)
    report = json.loads(site.manage("runagent", "mine", "--runs=1", *game, "defenders=6").stdout)
    assert (report["runs"], report["rules"]) == (1, {"defenders": 6})
