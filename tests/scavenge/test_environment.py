import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

import agents
from scavenge.challenges import CHALLENGES
from scavenge.observation import RADIUS, WANTED, WEIGHT
from scavenge.recording import verify
from scavenge.recording_file import dumps_setup, loads
from scavenge.score import score
from tests.scavenge.sandbox import world_of

ID = "scavenge:Scavenge-v1"
SETUP = CHALLENGES["houses"].setup(3, 5)


def first_observation(*rows, items):
    setup = world_of(*rows, items=items).setup
    return gymnasium.make(ID).reset(options={"setup": setup})[0]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "challenge", [name for name in CHALLENGES if name not in ("together", "defend")]
)
def test_it_passes_the_checker(challenge):
    check_env(gymnasium.make(ID, challenge=challenge, render_mode="rgb_array").unwrapped)


def test_the_same_keys_give_the_same_run_and_rewards_add_up_to_its_score():
    recording, env = agents.play("greedy", SETUP, 1), gymnasium.make(ID)
    env.reset(options={"setup": SETUP})
    steps = [env.step(keys) for keys in recording.keys]
    assert all(step[0] in env.observation_space for step in steps)
    assert [step[2] for step in steps].index(True) == len(steps) - 1
    assert sum(step[1] for step in steps) == pytest.approx(score(verify(recording)).full)
    assert env.unwrapped.recording() == recording
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.step(0)


def test_the_map_is_centred_on_the_avatar():
    seen = first_observation("S.@.", "...*", items=["radio"])
    assert np.argwhere(seen["map"][WANTED]).tolist() == [[RADIUS + 1, RADIUS + 1]]
    assert seen["map"][WEIGHT].sum() == pytest.approx(2 / 3)
    assert seen["status"][-4:] == pytest.approx([-2 / 6, 0, 1 / 6, 1 / 6])


def test_what_is_behind_a_wall_is_not_observed():
    one = first_observation("S.@.#*.", "....#.T", items=["radio"])
    other = first_observation("S.@.#b.", "....#*.", items=["map"])
    assert all(np.array_equal(one[name], other[name]) for name in one)


def test_bad_requests_are_refused():
    with pytest.raises(ValueError, match="no challenge 'castles'"):
        gymnasium.make(ID, challenge="castles")
    env = gymnasium.make(ID).unwrapped
    with pytest.raises(ValueError, match="hunt is played on a terrain"):
        env.reset(options={"setup": replace(SETUP, goal="hunt")})
    env.reset()
    with pytest.raises(ValueError, match="from 0 to 31, not 32"):
        env.step(32)


def test_the_example_plays_a_setup_without_django(tmp_path):
    (tmp_path / "setup.json").write_text(dumps_setup(SETUP))
    example = "runpy.run_path('examples/play_setup.py')"
    script = f"import runpy, sys; sys.modules['django'] = None; {example}"
    command = [sys.executable, "-c", script, tmp_path / "setup.json", tmp_path / "run.json"]
    subprocess.run(command, cwd=Path(__file__).parents[2], check=True)
    recording = loads((tmp_path / "run.json").read_bytes(), [SETUP.level])
    assert verify(recording).setup == SETUP
