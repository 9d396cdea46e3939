"""An agent as it was asked for, and the name that says so: `reference-v1+hands:curiosity=0.3`."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

from agents import hands
from agents.agent import Agent, AgentError, Parameter, check_settings

MAX_NAME_LENGTH = 100
# Longer than a versioned name, as the operator's may hold a file's path.
_MAX_REQUEST_LENGTH = 1000


class AgentInfo(NamedTuple):
    """What can be known of an agent without loading its code."""

    name: str
    version: int
    goals: tuple[str, ...]
    parameters: dict[str, Parameter]
    # The file or dotted path of an agent that is not built in.
    origin: str = ""

    @classmethod
    def of(cls, kind: type[Agent]) -> Self:
        return cls(kind.name, kind.version, tuple(kind.goals), dict(kind.parameters))

    @property
    def versioned_name(self) -> str:
        return f"{self.name}-v{self.version}"


class Recipe(NamedTuple):
    """What a saved agent is made of. Its settings are the defaults of its info's parameters."""

    base: AgentInfo
    hands: bool
    model: Mapping[str, Any] | None


@dataclass(frozen=True)
class AgentSpec:
    info: AgentInfo
    hands: bool = False
    settings: Mapping[str, float] = field(default_factory=dict)
    recipe: Recipe | None = None

    def __post_init__(self) -> None:
        if self.hands and (shared := sorted(self.info.parameters.keys() & hands.PARAMETERS)):
            raise AgentError(f"{self.info.name} and the hands both have a parameter {shared[0]}")
        for name in self.settings:
            if name in hands.PARAMETERS and name not in self.parameters:
                raise AgentError(f"{name} is a parameter of the hands: add +hands to the name")
        check_settings(self.info.name, self.parameters, self.settings)

    @property
    def parameters(self) -> dict[str, Parameter]:
        return self.info.parameters | (hands.PARAMETERS if self.hands else {})

    @property
    def name(self) -> str:
        """One spelling for one way of playing: settings are sorted, and defaults left out."""
        changed = ",".join(
            f"{name}={value + 0.0!r}".removesuffix(".0")
            for name, value in sorted(self.settings.items())
            if value != self.parameters[name].default
        )
        return self.info.versioned_name + "+hands" * self.hands + (changed and f":{changed}")

    @property
    def model(self) -> Mapping[str, Any] | None:
        return self.recipe.model if self.recipe else None

    def resolved(self) -> "AgentSpec":
        """A saved agent as its base with settings, which leaves out only the model."""
        if not (recipe := self.recipe):
            return self
        saved = {name: each.default for name, each in self.info.parameters.items()}
        return AgentSpec(recipe.base, recipe.hands or self.hands, saved | dict(self.settings))

    def wrapped(self, kind: type[Agent]) -> type[Agent]:
        return hands.with_hands(kind) if self.hands else kind


def parse(request: str) -> tuple[str, bool, dict[str, float]]:
    """Which agent is asked for, whether with hands, and with what settings."""
    if len(request) > _MAX_REQUEST_LENGTH:
        raise AgentError(f"an agent's name may have at most {MAX_NAME_LENGTH} characters")
    agent, colon, listed = request.rpartition(":")
    # A colon also occurs in `module:Class` and after a drive letter.
    if not colon or "=" not in listed or listed.lower().endswith(".onnx"):
        agent, listed = request, ""
    plain, plus, last = agent.rpartition("+")
    has_hands = bool(plus) and last.strip().lower() == "hands"
    settings: dict[str, float] = {}
    for pair in filter(str.strip, listed.lower().split(",")):
        if "+hands" in pair:
            raise AgentError("+hands comes before the parameters, as in greedy+hands:margin=3")
        name, _, value = (part.strip() for part in pair.partition("="))
        if name in settings:
            raise AgentError(f"the parameter '{name}' is given twice")
        try:
            settings[name] = float(value)
        except ValueError:
            raise AgentError(
                f"expected a setting such as spare_seconds=2.5, not '{pair.strip()}'"
            ) from None
    return (plain if has_hands else agent).strip(), has_hands, settings
