"""From a Python file, a dotted path or an ONNX file to a checked agent class."""

import re
from pathlib import Path

from agents.agent import Agent, AgentError, Parameter
from agents.builtin.catalogue import AGENTS
from agents.spec import AgentSpec
from analysis import own_code
from scavenge.goals import GOALS

# Lower case, because study files are read without regard to case.
_WORD = re.compile(r"[a-z0-9][a-z0-9_-]{0,39}")


def load(origin: str) -> type[Agent]:
    try:
        is_policy = origin.lower().endswith(".onnx")
        return _checked(_policy(Path(origin)) if is_policy else own_code.load(origin))
    except (AgentError, own_code.LoadError) as error:
        raise AgentError(f"{origin} cannot be loaded: {error}") from error
    except (Exception, SystemExit) as error:
        reason = f"{type(error).__name__}: {error!s:.300}"
        raise AgentError(f"{origin} cannot be loaded: {reason}") from error


def check_unchanged(kind: type[Agent], spec: AgentSpec) -> None:
    if kind.versioned_name() != (was := spec.info.versioned_name):
        raise AgentError(f"{was} has been replaced by {kind.versioned_name()}")


def _policy(path: Path) -> type[Agent]:
    try:
        from agents.own.policy import policy_agent  # noqa: PLC0415 (ONNX is optional)
    except ModuleNotFoundError as error:
        raise AgentError("ONNX needs the onnx extra: see docs/extras.md") from error
    return policy_agent(path)


def _checked(kind: object) -> type[Agent]:
    if not (isinstance(kind, type) and issubclass(kind, Agent)):
        if any(base.__name__ == "Agent" for base in getattr(kind, "__mro__", ())):
            raise AgentError(
                "its base class is an Agent of your own, not Lookalike's: subclass ours, "
                "after `from agents import Agent`, and name it as path/to/file.py:Class"
            )
        raise AgentError("expected a subclass of agents.Agent, as in path/to/file.py:Class")
    if not _WORD.fullmatch(str(getattr(kind, "name", ""))):
        raise AgentError("its name must be 1 to 40 lower-case letters, digits, - or _")
    if any(kind.name in (each.name, each.versioned_name()) for each in AGENTS):
        raise AgentError(f"the name '{kind.name}' belongs to a built-in agent")
    if type(getattr(kind, "version", None)) is not int or kind.version < 0:
        raise AgentError("its version must be a whole number")
    if not getattr(kind, "goals", ()) or not set(kind.goals) <= set(GOALS):
        raise AgentError(f"its goals must be a tuple of some of {', '.join(GOALS)}")
    for name, each in kind.parameters.items():
        bounded = isinstance(each, Parameter) and each.low <= each.default <= each.high
        if not (bounded and _WORD.fullmatch(name)):
            raise AgentError(
                f"'{name}' needs a lower-case name and a Parameter(default, low, high) "
                "with low <= default <= high"
            )
    return kind
