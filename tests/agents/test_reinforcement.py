"""Policies are written by hand here. Real training needs the extra, and skips without it."""

import json
from dataclasses import replace

import numpy as np
import pytest
from django.core.management import CommandError, call_command

import agents
from agents import registry
from agents.builtin.catalogue import class_of
from agents.builtin.policies import network
from agents.builtin.policies.learners import LEARNERS
from agents.builtin.policies.model import pack
from agents.builtin.sneaking import observation
from agents.builtin.sneaking.learners import CARRY_ON, MOVES
from agents.playing import run
from agents.reinforcement import training
from agents.reinforcement.sneak_env import SneakEnv
from agents.saved import SavedAgent
from scavenge.challenges import CHALLENGES
from scavenge.keys import DOWN
from scavenge.score import score
from tests.support.site import Site

KINDS = LEARNERS["sneak"]
USUAL = CHALLENGES["sneak"].setup(0, 1)
SETUP = replace(USUAL, rules=replace(USUAL.rules, seconds=15))


def always(action, kind, inputs=observation.SIZE, outputs=None, strength=50):
    outputs = outputs or KINDS[kind].actions
    first = np.zeros((2, inputs), np.float32), np.ones(2, np.float32)
    last = np.zeros((outputs, 2), np.float32), np.zeros(outputs, np.float32)
    last[0][action] = strength
    return network.to_onnx([first, last], kind, {})


def saved(model):
    return registry.spec_of(SavedAgent("learned", "sneaker-v1", model=model))


def test_a_pure_policy_chooses_every_key_and_a_hybrid_only_those_near_guards():
    pure, hybrid = (
        registry.run_spec(saved(pack(always(0, kind))), SETUP, 1).recording().keys for kind in KINDS
    )
    assert not any(pure)
    assert all(hybrid[:10]) and not any(hybrid[-30:])


def test_the_onnx_file_plays_as_the_saved_agent_does(tmp_path):
    content = always(MOVES.index(DOWN), "hybrid", strength=1)
    (tmp_path / "mine.onnx").write_bytes(content)
    file = registry.find_for_operator(str(tmp_path / "mine.onnx"))
    one, same, other = (
        registry.run_spec(spec, SETUP, seed).recording()
        for spec, seed in ((saved(pack(content)), 1), (file, 1), (saved(pack(content)), 2))
    )
    assert one == same != other


@pytest.mark.parametrize(("kind", "action"), [("pure", MOVES.index(DOWN)), ("hybrid", CARRY_ON)])
def test_training_meets_the_same_game_as_play(kind, action):
    env, over = SneakEnv(KINDS[kind]), False
    observed, _ = env.reset(options={"setup": SETUP})
    while not over:
        assert observed in env.observation_space
        observed, _, over, _, info = env.step(action)
    played, _ = run(network.agent_of(always(action, kind)), SETUP, 1)
    assert env.unwrapped.recording() == played.recording()
    assert info["score"] == pytest.approx(score(played.world).full)


GOOD = always(0, "pure")


@pytest.mark.parametrize(
    ("model", "message"),
    [
        ({"weights": []}, "not a policy for sneak"),
        (pack(GOOD) | {"format": 2}, "format 2; expected 1"),
        (pack(GOOD) | {"onnx": pack(always(1, "pure"))["onnx"]}, "checksum"),
        (pack(GOOD) | {"onnx": "é"}, "checksum"),
        (pack(GOOD[:500]), "not an ONNX model"),
        (pack(GOOD.replace(b"Tanh", b"Loop")), "not made by reinforce"),
        (pack(GOOD.replace(b"senses\x12\x011", b"senses\x12\x010")), "observations of version 0"),
        (pack(always(0, "pure", inputs=5)), "does not take the"),
        (pack(always(0, "pure", outputs=3)), "9 finite scores"),
        (pack(always(0, "pure", strength=np.nan)), "9 finite scores"),
    ],
    ids=range(10),
)
def test_a_corrupt_or_mismatched_model_says_so(model, message):
    assert message in class_of(saved(model)).fault()


def test_with_an_unusable_policy_it_plays_as_sneaker_and_warns(caplog):
    brief = replace(USUAL, rules=replace(USUAL.rules, seconds=3))
    played = registry.run_spec(saved(pack(GOOD) | {"format": 3}), brief, 1).recording()
    assert played == agents.play("sneaker", brief, 1)
    assert "plays by its hand-written rules" in caplog.text


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("sneaker", "built-in"),
        ("mine --kind both", "expected pure or hybrid"),
        ("mine --steps 5", "steps must be from 2,048"),
        ("mine --seed -1", "seed must be from 0"),
        ("mine --challenge houses", "can learn sneak or defend"),
        ("mine --challenge defend --rule defenders=7", "defenders must be from 2 to 6"),
        ("mine", "needs the reinforcement extra"),
    ],
)
def test_a_request_is_refused_before_training(monkeypatch, arguments, message):
    monkeypatch.setattr(training, "find_spec", lambda name: None)
    with pytest.raises(CommandError, match=message):
        call_command("reinforce", *arguments.split())


@pytest.mark.extra("stable_baselines3")
def test_a_trained_policy_is_saved_with_what_it_was_trained_on(tmp_path):
    site = Site(tmp_path).with_tables()
    told = json.loads(site.manage("reinforce", "mine", "--steps=2048", "--out=a", "--json").stdout)
    assert (told["agent"], told["steps"], len(told["levels"])) == ("mine-v1", 2048, 3)
    reports = [
        json.loads(site.manage("runagent", name, "--challenge=sneak", "--runs=1", "--json").stdout)
        for name in ("mine", "a/mine-v1.json", "a/mine-v1.onnx")
    ]
    assert len({report["simulated_seconds"] for report in reports}) == 1
