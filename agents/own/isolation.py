"""Puts a question to an agent in a child process, which may hang or die without harm."""

import json
import os
import pickle
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from agents.agent import AgentError, Parameter
from agents.spec import AgentInfo, AgentSpec
from analysis.own_code.nursery import NO_TELEMETRY
from scavenge.keys import decode
from scavenge.recording import Recorder
from scavenge.rules import TICKS_PER_SECOND
from scavenge.setup import Setup

LOAD_SECONDS = 60.0
TICK_SECONDS = 5.0
# Beyond loading, a run may take this many times the game's own time.
SLOWEST = 2.0

# The files through which parent and child talk.
QUESTION, ANSWER, STACK = "question", "answer", "stack"

_STANDARD_ERROR = 2
_IN_CHILD = "LOOKALIKE_INSIDE_AGENT"


class Question(NamedTuple):
    origin: str
    load_seconds: float
    tick_seconds: float
    # With no run to play, the question is who the agent is.
    run: tuple[AgentSpec, Setup, int] | None = None


def describe(origin: str) -> AgentInfo:
    answer = _ask(Question(origin, LOAD_SECONDS, TICK_SECONDS), origin, LOAD_SECONDS)
    name, version, goals, parameters, _ = answer["info"]
    bounded = {name: Parameter(*values) for name, values in parameters.items()}
    return AgentInfo(name, version, tuple(goals), bounded, origin)


def run(spec: AgentSpec, setup: Setup, seed: int) -> Recorder:
    """Only keys come back, so nothing that the agent does to its process can change the score."""
    question = Question(spec.info.origin, LOAD_SECONDS, TICK_SECONDS, (spec, setup, seed))
    seconds = LOAD_SECONDS + SLOWEST * setup.rules.last_tick / TICKS_PER_SECOND
    answer = _ask(question, f"{spec.name} on {setup.level.name}", seconds)
    recorder = Recorder(setup)
    for keys in decode(answer["keys"]):
        if not recorder.world.over:
            recorder.step(keys)
    if not recorder.world.over:
        raise AgentError(f"{spec.name} stopped before the end on {setup.level.name}")
    return recorder


def child_variables(who: str) -> dict[str, str]:
    # An agent that lists the agents as it loads would otherwise start itself without end.
    if _IN_CHILD in os.environ:
        raise AgentError(f"{who} cannot be started from within another added agent")
    # The current folder comes last, as a researcher's may hold an `agents` of its own.
    here = str(Path.cwd())
    path = os.pathsep.join([*(each for each in sys.path if each not in ("", here)), here])
    # A fixed order of sets keeps a run repeatable from its seed.
    return {"PYTHONPATH": path, "PYTHONHASHSEED": "0", _IN_CHILD: "1", **NO_TELEMETRY}


def innermost_call(dumped: str) -> str:
    """In brackets, of the stacks that `faulthandler` wrote. The main thread's is the last."""
    lines = dumped.splitlines()
    starts = [number for number, line in enumerate(lines[:-1]) if "most recent call" in line]
    return f" ({lines[starts[-1] + 1].strip()})" if starts else ""


def hung(where: str) -> str:
    return f"hung{where}: it has {TICK_SECONDS:g} s a tick and {LOAD_SECONDS:g} s to load"


def _ask(question: Question, who: str, seconds: float) -> dict[str, Any]:
    variables = child_variables(who)
    with TemporaryDirectory(prefix="lookalike-agent-", ignore_cleanup_errors=True) as name:
        folder = Path(name)
        (folder / QUESTION).write_bytes(pickle.dumps(question))
        try:
            status = subprocess.run(
                [sys.executable, "-u", "-P", "-m", "agents.own.child", folder],
                stdin=subprocess.DEVNULL,
                # What an agent prints must not get into a command's JSON.
                stdout=_STANDARD_ERROR,
                env=os.environ | variables,
                timeout=seconds,
            ).returncode
        except subprocess.TimeoutExpired:
            raise AgentError(f"{who} took longer than the limit of {seconds:.0f} s") from None
        if not (folder / ANSWER).exists():
            raise AgentError(f"{who} {_last_words(folder / STACK, status)}")
        answer: dict[str, Any] = json.loads((folder / ANSWER).read_bytes())
    if "error" in answer:
        raise AgentError(answer["error"])
    return answer


def _last_words(stack: Path, status: int) -> str:
    dumped = stack.read_text(errors="replace") if stack.exists() else ""
    where = innermost_call(dumped)
    if dumped.startswith("Timeout"):
        return hung(where)
    return f"ended its process with status {status}{where}"
