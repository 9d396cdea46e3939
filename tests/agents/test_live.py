"""An agent in a seat of a running match."""

import asyncio
import os
import subprocess
import sys
from pathlib import Path

import pytest

import agents
from agents.builtin.guided.agent import SHIPPED
from agents.builtin.reference import Reference
from agents.live import standby
from agents.live.remote import LivePlayer
from agents.own import isolation
from agents.registry import find_for_operator, run_specs, spec_of
from agents.saved import SavedAgent
from agents.spec import AgentInfo, AgentSpec
from agents.team import PredictingAgent
from replays.games.scavenge.game import Scavenge
from scavenge.challenges import CHALLENGES
from scavenge.keys import decode, encode
from tests.agents.teams import SETUP, run_of
from tests.support.waiting import wait_for

MODULE = """\
import itertools, os, subprocess, sys, threading, time
from pathlib import Path
from agents import Agent, Parameter

with Path(__file__).with_suffix(".loads").open("a") as loads:
    print(os.getpid(), file=loads)
{at_import}

def hang_with_a_child():
    child = subprocess.Popen(["sleep", "60"])
    pids = f"{{os.getppid()}} {{os.getpid()}} {{child.pid}}"
    Path(__file__).with_suffix(".pids").write_text(pids)
    time.sleep(60)

class Mine(Agent):
    name, version, goals = "mine", 3, ("scavenge",)
    parameters = {{"fault": Parameter(0, 0, 9)}}
    ticks = itertools.count()

    def act(self, view):
        print("keys 000")
        if view.tick == 12:
            match self.settings["fault"]:
                case 1: 1 / 0
                case 2: os._exit(0)
                case 3: os.abort()
                case 4: sum(itertools.repeat(0))
                case 5: hang_with_a_child()
        return next(self.ticks) % 16
"""
NOTHING = ["", ""]


def written(folder, at_import=""):
    (file := folder / "mine.py").write_text(MODULE.format(at_import=at_import))
    parameters = {"fault": agents.Parameter(0, 0, 9)}
    return AgentInfo("mine", 3, ("scavenge",), parameters, f"{file}:Mine")


@pytest.fixture(scope="module")
def mine(tmp_path_factory):
    return written(tmp_path_factory.mktemp("agent"))


def played(player, *calls):
    async def play():
        try:
            return [await player.play(*call) for call in calls]
        finally:
            player.close()

    return asyncio.run(play())


def is_running(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", pid], capture_output=True, text=True).stdout
    return bool(state) and "Z" not in state


def test_it_plays_in_its_process_as_it_would_in_this_one_also_when_its_keys_came_late():
    calls = [(NOTHING, 10), (["888", "444"], 3), (["1" * 300, "2" * 300], 3)]
    here = PredictingAgent(Reference, SETUP, 1, 4, curiosity=1)
    expected = [encode(here.play([*map(decode, sealed)], ticks)) for sealed, ticks in calls]
    Scavenge().warm("reference")
    player = Scavenge().player("reference:curiosity=1", run_of(SETUP, seat=1), 4)
    assert played(player, *calls) == expected
    assert expected[0].strip("0") and expected[2] == "000"


def test_a_saved_agent_takes_its_model_along():
    shipped = SavedAgent.read(SHIPPED).model
    contrary = shipped | {"item": {name: -weight for name, weight in shipped["item"].items()}}
    keys = [
        played(LivePlayer(spec_of(saved), CHALLENGES["together"].setup(0, 0), 0, 1), (NOTHING, 600))
        for model in (shipped, contrary)
        for saved in [SavedAgent("saved", "context-guided-v1", True, model=model)]
    ]
    assert keys[0] != keys[1]


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        (1, "raised ZeroDivisionError.* at tick 12"),
        (2, "ended its process"),
        (3, r"ended its process \(.* in act"),
        (4, r"hung \(.*mine.py.* in act\): it has 0.3 s"),
    ],
)
def test_a_failing_agent_says_why_and_costs_only_its_match(mine, monkeypatch, fault, message):
    monkeypatch.setattr(isolation, "TICK_SECONDS", 0.3)
    bad, good = (LivePlayer(AgentSpec(mine, False, {"fault": n}), SETUP, 0, 1) for n in (fault, 0))

    async def play():
        assert await bad.play(NOTHING, 10) == await good.play(NOTHING, 10) == "0123456789"
        for _ in range(2):
            with pytest.raises(agents.AgentError, match=f"mine-v3.* {message}"):
                await bad.play(NOTHING, 3)
        assert await good.play(NOTHING, 3) == "abc"
        bad.close(), good.close()

    asyncio.run(play())


def test_two_seats_of_an_own_agent_share_nothing(mine):
    recording = run_specs([AgentSpec(mine)] * 2, SETUP, 1, 7).recording()
    assert recording.keys[:20] == recording.others[0][:20] == bytes(n % 16 for n in range(20))
    with pytest.raises(agents.AgentError, match="ZeroDivisionError"):
        run_specs([find_for_operator("greedy"), AgentSpec(mine, True, {"fault": 1})], SETUP, 1, 7)


def test_one_that_cannot_be_forked_is_loaded_before_it_is_needed(tmp_path):
    thread = "threading.Thread(target=time.sleep, args=[60], daemon=True).start()"
    spec = AgentSpec(written(tmp_path, thread))
    standby.standby_for(spec).warm(1)
    spare = (tmp_path / "mine.loads").read_text().split()[-1]
    assert os.getpriority(os.PRIO_PROCESS, int(spare)) >= min(os.nice(0) + standby.NICENESS, 19)
    (tmp_path / "mine.py").write_text("import nowhere")
    assert played(LivePlayer(spec, SETUP, 0, 1), (NOTHING, 3)) == ["012"]
    wait_for(lambda: not is_running(spare))
    with pytest.raises(agents.AgentError, match=r"cannot be loaded.*nowhere"):
        standby.standby_for(spec).warm(1)


def test_no_process_outlives_a_killed_site(tmp_path):
    script = f"""
from agents import Parameter
from agents.own import isolation
from agents.registry import run_specs
from agents.spec import AgentInfo, AgentSpec
from scavenge.challenges import CHALLENGES
# Or its own timer would end it.
isolation.TICK_SECONDS = 3600
spec = AgentSpec({written(tmp_path)!r}, False, dict(fault=5))
run_specs([spec, spec], CHALLENGES["together"].setup(0, 0), 1, 7)
"""
    pids = tmp_path / "mine.pids"
    with subprocess.Popen([sys.executable, "-c", script], cwd=Path(__file__).parents[2]) as site:
        try:
            wait_for(lambda: pids.exists() and pids.read_text())
            assert all(map(is_running, pids.read_text().split()))
        finally:
            site.kill()
    wait_for(lambda: not any(map(is_running, pids.read_text().split())))
