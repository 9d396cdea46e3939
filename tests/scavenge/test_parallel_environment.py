from functools import partial

import gymnasium
import pytest
from pettingzoo.test import parallel_api_test, parallel_seed_test

from scavenge.challenges import CHALLENGES
from scavenge.keys import LEFT, RIGHT, USE
from scavenge.parallel_environment import parallel_env
from scavenge.recording import verify
from scavenge.score import score
from tests.scavenge.sandbox import world_of

ROOM = world_of("S.@*.", items=["radio"], goal="together", seconds=1).setup


@pytest.mark.filterwarnings("error", "ignore:the only option is 'setup'")
@pytest.mark.parametrize("name", ["together", "sneak", "defend"])
def test_it_passes_pettingzoos_tests(name):
    # Short enough for the tests to see the end of a run.
    short = partial(parallel_env, name, rules={"seconds": 2})
    parallel_api_test(short(), num_cycles=100)
    parallel_seed_test(short, num_cycles=20)


def test_a_defender_also_sees_the_siege_and_its_allies_trails():
    env = parallel_env("defend", rules={"defenders": 2, "trails": 1})
    env.reset(seed=1)
    for _ in range(20):
        seen = env.step({"player_0": 0, "player_1": RIGHT})[0]
    assert seen["player_0"] in env.observation_space("player_0")
    assert seen["player_0"]["siege"].tolist() == [1, 0, 0, 1]
    assert [each["trails"].sum() for each in seen.values()] == [3, 1]
    with pytest.raises(ValueError, match="together has other observations than defend"):
        env.reset(options={"setup": ROOM})


def test_each_agent_sees_its_partner_and_earns_the_teams_score():
    env = parallel_env(render_mode="rgb_array")
    env.reset(options={"setup": ROOM})
    steps = [env.step({"player_1": RIGHT, "player_0": LEFT}) for _ in range(5)]
    while env.agents:
        steps.append(env.step({"player_1": USE, "player_0": LEFT}))
    seen = steps[-1][0]
    assert all(step[0][name] in env.observation_space(name) for step in steps for name in seen)
    assert seen["player_0"]["partners"][0, 0] == -seen["player_1"]["partners"][0, 0] > 0
    assert [seen[name]["partners"][0, -1] for name in seen] == [0.5, 0]
    full = score(verify(env.recording())).full
    assert [sum(step[1][name] for step in steps) for name in seen] == [full, full] == [0.25, 0.25]
    assert env.render().shape == (2 * 3 * 12, 7 * 12, 3)
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.step({})


def test_bad_requests_are_refused():
    env = parallel_env()
    with pytest.raises(ValueError, match="for 2 seats, and scavenge has 1"):
        env.reset(options={"setup": CHALLENGES["houses"].setup(0, 1)})
    with pytest.warns(UserWarning, match="not 'set_up'"):
        env.reset(options={"set_up": ROOM})
    with pytest.raises(ValueError, match="an action for each of"):
        env.step({"player_0": 0})
    with pytest.raises(ValueError, match="from 0 to 31, not 32"):
        env.step({"player_0": 0, "player_1": 32})
    assert env.recording().keys_by_seat == (b"", b"")


def test_the_gymnasium_environment_points_here():
    with pytest.raises(ValueError, match=r"together has 2 seats.*PettingZoo"):
        gymnasium.make("scavenge:Scavenge-v1", challenge="together")
    with pytest.raises(ValueError, match="together has 2 seats"):
        gymnasium.make("scavenge:Scavenge-v1").reset(options={"setup": ROOM})
