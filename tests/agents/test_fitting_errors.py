from dataclasses import replace

import pytest

from agents.episodes import draw_episodes, quietly, setups_of
from agents.errors import PARAMETERS
from agents.registry import find, run_spec
from agents.training.erring import CONFOUNDED, TOO_RARE, TOO_WEAK, fit_errors
from agents.training.slips import slips_of
from agents.training.wording import sentences
from scavenge.recording import Recorder

BRIEF = [
    replace(setup, rules=replace(setup.rules, scouting_seconds=0, seconds=15))
    for setup in setups_of("houses")[:2]
]
NONE = dict.fromkeys(PARAMETERS, 0.0)


def play(settings, episode):
    agent = replace(find("nearest+errors"), settings=NONE | settings)
    return run_spec(agent, episode.setup, episode.seed).recording()


def test_it_finds_hidden_errors_and_names_what_short_runs_cannot_show():
    hidden = {"drift": 0.9, "walk_in": 0.3}
    target = [play(hidden, episode) for episode in draw_episodes(BRIEF, 24, "target")]
    found, rows = fit_errors(target, play, 0, quietly)
    assert found["bag_error"] == 0 and found["drift"] > 0.65
    assert found["walk_in"] == pytest.approx(0.3, abs=0.25)
    doubts = {row["parameter"]: row["unidentified"] for row in rows}
    assert doubts["forgetting"] == TOO_WEAK and not doubts["walk_in"]
    assert doubts["time_error"] == CONFOUNDED


def test_runs_in_which_nothing_is_done_show_no_errors():
    recorder = Recorder(BRIEF[0])
    while not recorder.world.over:
        recorder.step(0)
    idle = recorder.recording()
    assert slips_of(idle).time_in_hand < 0
    found, rows = fit_errors([idle] * 6, lambda settings, episode: idle, 0, quietly)
    assert found == NONE and rows[0]["unidentified"] == TOO_RARE
    report = {"levels": [], "source": "", "players": 3, "runs": 6, "runs_left_out": 0}
    report |= {"held_out": {"behaviour": None, "item": None}, "errors": rows}
    told = f"The setting bag_error cannot be told from these runs: {TOO_RARE}."
    assert f"{told} The agent plays with 0." in sentences(report)
