from dataclasses import replace

import pytest

from agents import registry
from agents.episodes import draw_episodes, quietly
from agents.hands import PARAMETERS
from agents.training import timing
from agents.training.key_timing import statistics_of, timing_of
from agents.training.wording import sentences
from tests.agents.test_training import brief

HIDDEN = {
    "start_ms": 200,
    "reaction_ms": 380,
    "hold_ms": 160,
    "overshoot_ms": 80,
    "hesitation": 0.15,
    "pause_ms": 1000,
}


def play(settings, episode, base="reference"):
    agent = replace(registry.find(f"{base}+hands"), settings=settings)
    return registry.run_spec(agent, episode.setup, episode.seed).recording()


def runs_with(settings, count, base="reference", seconds=12):
    episodes = draw_episodes(brief(seconds=seconds), count, "hidden")
    return [play(settings, episode, base) for episode in episodes]


def test_the_hidden_hands_of_another_agent_are_found(monkeypatch):
    monkeypatch.setattr(timing, "ROUNDS", 4)
    found, rows = timing.fit_hands(runs_with(HIDDEN, 40, "greedy", seconds=20), play, 0, quietly)
    for name, value in HIDDEN.items():
        _, low, high = PARAMETERS[name]
        assert found[name] == pytest.approx(value, abs=(high - low) / 10), name
    assert [row["parameter"] for row in rows if row["unidentified"]] == ["margin"]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ({"spare_seconds": 1, "margin": 4}, {"spare_seconds": 5, "margin": 0}),
        ({"hesitation": 0, "pause_ms": 100}, {"hesitation": 0, "pause_ms": 2000}),
        ({"hold_ms": 0}, {"hold_ms": 15}),
    ],
)
def test_some_settings_give_the_very_same_runs(one, other):
    assert runs_with(one, 3) == runs_with(other, 3) != runs_with({}, 3)


def test_the_report_names_what_the_runs_cannot_show(monkeypatch):
    monkeypatch.setattr(timing, "ROUNDS", 1)
    target = runs_with({"hesitation": 0, "pause_ms": 2000, "hold_ms": 5}, 6)
    found, rows = timing.fit_hands(target, play, 0, quietly)
    assert found["pause_ms"] == PARAMETERS["pause_ms"].default
    report = {"levels": ["x"], "source": "s", "players": 6, "runs": 6, "runs_left_out": 0}
    told = sentences(report | {"held_out": {"behaviour": None, "item": None}, "hands": rows})
    named = [line.split()[2] for line in told if "cannot be told" in line]
    assert named == ["hold_ms", "pause_ms", "margin"]


def test_keeping_the_use_key_down_is_not_taken_for_a_slow_tap():
    run = timing_of(runs_with({"hold_ms": 60}, 1, seconds=40)[0])
    assert statistics_of([run._replace(uses=[20] * 10)])["hold_ms"].value < 150


def test_a_run_without_a_key_shows_only_its_start_and_its_end():
    run = runs_with({}, 1, seconds=1)[0]
    idle = timing_of(replace(run, keys=bytes(len(run.keys))))
    assert statistics_of([idle]).keys() == {"start_ms", "margin"}
