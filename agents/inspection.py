"""One run of a guided agent, with what it decided and who decided it."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from agents.agent import AgentError
from agents.builtin.catalogue import class_of
from agents.builtin.guided.agent import ContextGuided, Decision
from agents.playing import run
from agents.spec import AgentSpec
from scavenge.recording import Recorder
from scavenge.rules import TICKS_PER_SECOND
from scavenge.setup import Setup


def inspect_run(spec: AgentSpec, setup: Setup, seed: int) -> tuple[Recorder, ContextGuided]:
    """The same run as `registry.run_spec` gives."""
    plain = spec.resolved()
    if plain.info.origin or not issubclass(kind := class_of(spec), ContextGuided):
        raise AgentError(f"{spec.name} is not {ContextGuided.name}, nor trained from it")
    recorder, agent = run(plain.wrapped(kind), setup, seed, **plain.settings)
    for _ in plain.layers:
        agent = getattr(agent, "inner", agent)
    assert isinstance(agent, ContextGuided)
    return recorder, agent


def tally(decisions: Iterable[Decision]) -> dict[str, Any]:
    """Every decision that the model did not make counts as a fallback, an aborted one too."""
    kinds = Counter(each.attempt.fallback for each in decisions)
    total = kinds.total()
    return {
        "decisions": total,
        "fallback_share": (total - kinds[None]) / total if total else 0.0,
        "fallbacks": {kind: count for kind, count in kinds.most_common() if kind},
    }


def as_row(decision: Decision) -> dict[str, Any]:
    answer, fallback, reason = decision.attempt
    return {
        "seconds": round(decision.tick / TICKS_PER_SECOND, 2),
        "about": decision.about,
        "choice": decision.choice,
        "chance": round(answer.probabilities[answer.chosen], 3)
        if answer and not fallback
        else None,
        "fallback": fallback,
        "reason": reason,
    }
