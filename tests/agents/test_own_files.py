"""Classes named by file, in folders as researchers have them. Each case has its own process."""

import json
import os
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

import agents
from analysis.own_code import LoadError, load, namesakes

ROOT = Path(__file__).parents[2]
MINE = """\
from __future__ import annotations
import importlib, pickle, random
from dataclasses import dataclass

import agents.hands, analysis, helpers
from agents import Agent, Parameter
from agents.agent import Base
from agents.net import Net
from scavenge.keys import RIGHT

@dataclass
class Memory:
    net: Net

class Mine(Agent):
    name, version, goals = "mine", 3, ("explore",)

    def act(self, view):
        from agents import net
        assert net.Net is Net is helpers.Net is agents.net.Net and analysis.THEIRS
        return RIGHT

assert random.Random and agents.hands.with_hands and issubclass(Net, Base)
assert agents.Agent is Agent and agents.agent.Base is Base
assert type(pickle.loads(pickle.dumps(Memory(Net()))).net) is Net
# As weights that were saved outside Lookalike name it.
assert pickle.loads(b"cagents.net\\nNet\\n.") is importlib.import_module("agents.net").Net is Net
"""
PROJECT = {
    "agents/__init__.py": "from .agent import Base as Agent",
    "agents/agent.py": "class Base: pass",
    "agents/net.py": "from agents import Agent, layers\nclass Net(Agent): pass",
    "agents/layers.py": "from agents import net",
    "agents/random.py": "raise SystemExit('not the library')",
    "agents/mine.py": MINE,
    "mine.py": MINE,
    "analysis.py": "THEIRS = True",
    "helpers.py": "from agents.net import Net",
    "jobs.py": "raise SystemExit('a script of theirs')",
    "studies/notes.py": "",
    "scavenge/results.csv": "",
}


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def python(*arguments, cwd, **variables):
    env = os.environ | {"PYTHONPATH": str(ROOT), "LOOKALIKE_HOME": str(cwd / "home")} | variables
    env.pop("DJANGO_SETTINGS_MODULE", None)
    done = subprocess.run(
        [sys.executable, *arguments], cwd=cwd, env=env, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_an_agent_plays_from_a_folder_whose_names_are_also_ours(tmp_path):
    write(tmp_path, PROJECT)
    command = "runagent mine.py:Mine+hands:hold_ms=80 --challenge explore --runs 1 --json"
    path = os.pathsep.join([".", str(ROOT)])
    summary = json.loads(python("-m", "lookalike", *command.split(), cwd=tmp_path, PYTHONPATH=path))
    assert (summary["agent"], summary["runs"]) == ("mine-v3+hands:hold_ms=80", 1)


def test_a_listed_file_finds_its_own_folder_from_elsewhere(tmp_path):
    write(tmp_path / "my project", PROJECT)
    listed = f"{tmp_path}/my project/agents/mine.py:Mine"
    script = "import agents; print(agents.versioned_name('mine'))"
    assert python("-c", script, cwd=tmp_path, LOOKALIKE_AGENTS=listed) == "mine-v3\n"


def test_two_folders_keep_their_own_helpers_and_loading_is_light(tmp_path):
    for name in "ab":
        game = "import helpers\nclass Game:\n    name = helpers.NAME"
        write(tmp_path / name, {"game.py": game, "helpers.py": f"NAME = '{name}'"})
    script = """if True:
        import pickle, sys
        from analysis.own_code import load
        games = [load(f"{name}/game.py:Game") for name in "aba"]
        assert pickle.loads(pickle.dumps(games)) == games and games[0] is games[2]
        print(*(each.name for each in games), {"numpy", "scavenge", "django"} & {*sys.modules})
    """
    assert python("-c", script, cwd=tmp_path) == "a b a set()\n"
    # A child process is given its parent's path, and loads only one.
    path = os.pathsep.join([str(ROOT), str(tmp_path / "a")])
    script = "from analysis.own_code import load; print(load('b/game.py:Game').name)"
    assert python("-c", script, cwd=tmp_path, PYTHONPATH=path) == "b\n"


def test_what_cannot_work_names_its_cause(tmp_path):
    files = {
        "fine.py": "class Walker(dict): pass\nclass Helper: pass",
        "broken.py": "import helpers\nhelpers.fail()",
        "helpers.py": "def fail():\n    1 / 0",
        "hidden.py": "from json import Net",
        "json.py": "class Net: pass",
        "agents/agent.py": "class Mine: pass",
    }
    write(tmp_path, files)
    causes = {
        "fine.py": "name the class, as in fine.py:Walker",
        "fine.py:walker": "has no walker; it defines Walker",
        "broken.py:Mine": f"division by zero ({tmp_path}/helpers.py, line 2)",
        "hidden.py:Mine": "json.py is hidden by an installed module",
        "agents.agent.Mine": "name yours by file",
    }
    script = """if True:
        import sys
        from analysis.own_code import LoadError, load
        for origin in sys.argv[1:]:
            try: load(origin)
            except LoadError as error: print(error)
    """
    messages = python("-P", "-c", script, *causes, cwd=tmp_path).splitlines()
    for cause, message in zip(causes.values(), messages, strict=True):
        assert cause in message
    with pytest.raises(LoadError, match=f"there is no file {tmp_path}/gone.py"):
        load(f"{tmp_path}/gone.py:Mine")


def test_the_loader_knows_all_our_names():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())
    assert {*namesakes.OURS} == {*project["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"]}
    assert [*namesakes.PUBLIC] == agents.__all__
