"""A hand-written agent that the policy of a saved agent can steer."""

from collections.abc import Mapping
from typing import Any

from agents.agent import Agent, AgentError, ModelError, fallen_back
from agents.builtin.policies.model import unpack


class Steerable(Agent):
    @classmethod
    def with_model(cls, model: Mapping[str, Any]) -> type[Agent]:
        try:
            return _steered_by(model, cls.goals[0])
        except ModelError as error:
            reason = str(error)

        class Unlearned(cls):  # type: ignore[valid-type,misc]
            @classmethod
            def fault(cls) -> str:
                return fallen_back(cls.name, reason)

        return Unlearned


def _steered_by(model: Mapping[str, Any], goal: str) -> type[Agent]:
    if not isinstance(model.get("onnx"), str):
        raise ModelError(f"this model is not a policy for {goal}: it has no 'onnx'")
    policy = unpack(model)
    try:
        from agents.builtin.policies.network import agent_of  # noqa: PLC0415 (ONNX is optional)
    except ModuleNotFoundError as error:
        raise AgentError("a policy needs the onnx extra: see docs/extras.md") from error
    if goal not in (kind := agent_of(policy)).goals:
        raise ModelError(f"this is a policy for {kind.goals[0]}, not for {goal}")
    return kind
