"""An agent as it was asked for, and the name that says so: `reference-v1+hands:curiosity=0.3`."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

from agents import errors, hands
from agents.agent import Agent, AgentError, Parameter, check_settings

MAX_NAME_LENGTH = 100
# Longer than a versioned name, as the operator's may hold a file's path.
_MAX_REQUEST_LENGTH = 1000

# What `+` can add to an agent, with its parameters, in the order of a versioned name.
LAYERS = {"hands": hands.PARAMETERS, "errors": errors.PARAMETERS}
# Each way of adding them, for menus.
SUFFIXES = ("", "+hands", "+errors", "+hands+errors")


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
    errors: bool = False


@dataclass(frozen=True)
class AgentSpec:
    info: AgentInfo
    hands: bool = False
    settings: Mapping[str, float] = field(default_factory=dict)
    recipe: Recipe | None = None
    errors: bool = False

    def __post_init__(self) -> None:
        for layer in self.layers:
            if shared := sorted(self.info.parameters.keys() & LAYERS[layer]):
                raise AgentError(
                    f"{self.info.name} and the {layer} both have a parameter {shared[0]}"
                )
        for name in self.settings:
            if name not in self.parameters and (owner := layer_of(name)):
                raise AgentError(f"{name} is a parameter of the {owner}: add +{owner} to the name")
        check_settings(self.info.name, self.parameters, self.settings)

    @property
    def layers(self) -> list[str]:
        """Those that its name adds. A saved agent may have more of its own."""
        return ["hands"] * self.hands + ["errors"] * self.errors

    @property
    def parameters(self) -> dict[str, Parameter]:
        added = {name: each for layer in self.layers for name, each in LAYERS[layer].items()}
        return self.info.parameters | added

    @property
    def name(self) -> str:
        """One spelling for one way of playing: settings are sorted, and defaults left out."""
        changed = ",".join(
            f"{name}={value + 0.0!r}".removesuffix(".0")
            for name, value in sorted(self.settings.items())
            if value != self.parameters[name].default
        )
        return "+".join([self.info.versioned_name, *self.layers]) + (changed and f":{changed}")

    @property
    def model(self) -> Mapping[str, Any] | None:
        return self.recipe.model if self.recipe else None

    def resolved(self) -> "AgentSpec":
        """A saved agent as its base with settings, which leaves out only the model."""
        if not (recipe := self.recipe):
            return self
        saved = {name: each.default for name, each in self.info.parameters.items()}
        return AgentSpec(
            recipe.base,
            recipe.hands or self.hands,
            saved | dict(self.settings),
            errors=recipe.errors or self.errors,
        )

    def wrapped(self, kind: type[Agent]) -> type[Agent]:
        """The hands are outermost: they press whatever keys the errors lead to."""
        kind = errors.with_errors(kind) if self.errors else kind
        return hands.with_hands(kind) if self.hands else kind


def layer_of(parameter: str) -> str | None:
    return next((layer for layer, its in LAYERS.items() if parameter in its), None)


def parse(request: str) -> tuple[str, set[str], dict[str, float]]:
    """Which agent is asked for, with which layers, and with what settings."""
    if len(request) > _MAX_REQUEST_LENGTH:
        raise AgentError(f"an agent's name may have at most {MAX_NAME_LENGTH} characters")
    agent, colon, listed = request.rpartition(":")
    # A colon also occurs in `module:Class` and after a drive letter.
    if not colon or "=" not in listed or listed.lower().endswith(".onnx"):
        agent, listed = request, ""
    parts, layers = agent.split("+"), set[str]()
    while len(parts) > 1 and (last := parts[-1].strip().lower()) in LAYERS:
        if last in layers:
            raise AgentError(f"+{last} is given twice")
        layers.add(last)
        parts.pop()
    settings: dict[str, float] = {}
    for pair in filter(str.strip, listed.lower().split(",")):
        if late := next((layer for layer in LAYERS if f"+{layer}" in pair), None):
            raise AgentError(
                f"+{late} comes before the parameters, as in greedy+{late}:spare_seconds=3"
            )
        name, _, value = (part.strip() for part in pair.partition("="))
        if name in settings:
            raise AgentError(f"the parameter '{name}' is given twice")
        try:
            settings[name] = float(value)
        except ValueError:
            raise AgentError(
                f"expected a setting such as spare_seconds=2.5, not '{pair.strip()}'"
            ) from None
    return "+".join(parts).strip(), layers, settings
