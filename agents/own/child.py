"""The process in which a researcher's agent is loaded and plays. `isolation` starts it."""

import faulthandler
import json
import os
import pickle
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from agents.agent import AgentError
from agents.own.isolation import ANSWER, QUESTION, STACK, Question
from agents.own.loading import check_unchanged, load
from agents.playing import run
from agents.spec import AgentInfo
from scavenge.keys import encode


def main(folder: Path) -> None:
    question: Question = pickle.loads((folder / QUESTION).read_bytes())
    with (folder / STACK).open("w") as stack:
        faulthandler.enable(stack)
        # This watchdog needs no interpreter lock, so it also ends an agent that is stuck in C,
        # and it does so even if the parent is gone.
        allow = partial(faulthandler.dump_traceback_later, exit=True, file=stack)
        try:
            answer = _answer(question, allow)
        except AgentError as error:
            answer = {"error": str(error)}
        (folder / ANSWER).write_text(json.dumps(answer, default=float))
        # Threads that the agent left running would keep the process alive.
        os._exit(0)


def _answer(question: Question, allow: Callable[[float], None]) -> dict[str, Any]:
    allow(question.load_seconds)
    kind = load(question.origin)
    if not question.run:
        return {"info": AgentInfo.of(kind)}
    spec, setup, seed = question.run
    check_unchanged(kind, spec)
    before_tick = partial(allow, question.tick_seconds)
    recorder, _ = run(spec.wrapped(kind), setup, seed, before_tick, **spec.settings)
    return {"keys": encode(recorder.recording().keys)}


if __name__ == "__main__":
    main(Path(sys.argv[1]))
