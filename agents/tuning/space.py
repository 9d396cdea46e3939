"""What a search may vary, and how far. The optimisers see it as a cube with sides of 1."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from math import floor, log10
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from agents import errors
from agents.agent import AgentError, Parameter
from agents.episodes import Episode
from agents.spec import LAYERS, AgentSpec, layer_of
from scavenge.goals import GOALS
from scavenge.rules import TUNABLE, TUNABLE_RAIDERS
from scavenge.setup import Setup

Point = NDArray[np.float64]
Settings = dict[str, float]

# The rules that a search may vary, under the key that a study file has for them.
RULES_OF = {"guards": TUNABLE, "raiders": TUNABLE_RAIDERS}


class Dimension(NamedTuple):
    name: str
    start: float
    low: float
    high: float
    is_rule: bool

    def value_at(self, share: float) -> float:
        """Rounded, to be fit for people to read. Rules are whole numbers."""
        value = self.low + float(share) * (self.high - self.low)
        if self.is_rule:
            return round(value)
        digits = 3 - floor(log10(self.high - self.low))
        return min(max(round(value, digits), self.low), self.high)


def foes_in(setup: Setup) -> str:
    """A key of `RULES_OF`, or empty."""
    return "raiders" if setup.goal == "defend" else "guards" * GOALS[setup.goal].guarded


def parameters_of(agent: AgentSpec, setup: Setup) -> dict[str, Parameter]:
    """The agent's, and those of any guards or raiders. Each default is the present value."""
    rules = RULES_OF.get(foes_in(setup), {})
    return {name: Parameter(getattr(setup.rules, name), *rules[name]) for name in rules} | {
        name: each._replace(default=agent.settings.get(name, each.default))
        for name, each in agent.parameters.items()
    }


class Space:
    def __init__(self, agent: AgentSpec, setup: Setup, requests: Sequence[str]) -> None:
        """Each request is `name`, `name=low..high` or a group. None means all of the agent's."""
        self._agent, known = agent, parameters_of(agent, setup)
        asked = [each.strip().lower() for each in requests]
        asked = asked or [name for name, each in agent.parameters.items() if each.low < each.high]
        groups: dict[str, Iterable[str]] = {**LAYERS, **RULES_OF}
        groups["errors"] = errors.applying_to(setup.goal)
        # An agent's own parameter may be called `errors`.
        for group in [each for each in groups if each in asked and each not in known]:
            named = {each.partition("=")[0].strip() for each in asked}
            asked = [each for each in asked if each != group]
            asked += [name for name in groups[group] if name not in named]
        if not asked:
            raise AgentError(f"{agent.name} declares no parameters: add +hands, or name a rule")
        self.dimensions = [self._dimension(each, known) for each in asked]
        names = [each.name for each in self.dimensions]
        if twice := [name for name in names if names.count(name) > 1]:
            raise AgentError(f"the parameter '{twice[0]}' is given twice")

    def __len__(self) -> int:
        return len(self.dimensions)

    @property
    def start(self) -> Point:
        return self.point_of({each.name: each.start for each in self.dimensions}).clip(0, 1)

    def point_of(self, settings: Mapping[str, float]) -> Point:
        return np.array([(settings[d.name] - d.low) / (d.high - d.low) for d in self.dimensions])

    def settings_at(self, point: Point) -> Settings:
        shares = zip(self.dimensions, point.clip(0, 1), strict=True)
        return {each.name: each.value_at(share) for each, share in shares}

    def rules_in(self, settings: Settings) -> dict[str, int]:
        return {each.name: int(settings[each.name]) for each in self.dimensions if each.is_rule}

    def agent_with(self, settings: Settings) -> AgentSpec:
        own = {each.name: settings[each.name] for each in self.dimensions if not each.is_rule}
        return replace(self._agent, settings={**self._agent.settings, **own})

    def episodes_with(self, settings: Settings, episodes: Sequence[Episode]) -> list[Episode]:
        rules = self.rules_in(settings)
        return [
            Episode(player, replace(setup, rules=replace(setup.rules, **rules)), seed)
            for player, setup, seed in episodes
        ]

    def _dimension(self, request: str, known: Mapping[str, Parameter]) -> Dimension:
        name, narrowed, bounds = (part.strip() for part in request.partition("="))
        if name not in known:
            raise AgentError(_why_unknown(name, self._agent, known))
        start, least, most = known[name]
        low, high = _bounds(name, bounds) if narrowed else (least, most)
        if low >= high:
            raise AgentError(
                f"the bounds of {name} must go from low to high, not {low:g}..{high:g}"
            )
        if not least <= low < high <= most:
            raise AgentError(f"the bounds of {name} must lie within {least:g}..{most:g}")
        is_rule = name not in self._agent.parameters
        if is_rule and (low % 1 or high % 1):
            raise AgentError(f"the bounds of {name} must be whole numbers")
        return Dimension(name, start, low, high, is_rule)


def _bounds(name: str, text: str) -> tuple[float, float]:
    try:
        low, high = map(float, re.split(r"\.\.|:", text))
    except ValueError:
        raise AgentError(f"expected bounds such as {name}=1..5, not '{name}={text:.40}'") from None
    return low, high


def _why_unknown(name: str, agent: AgentSpec, known: Mapping[str, Parameter]) -> str:
    if layer := layer_of(name):
        return f"{name} is a parameter of the {layer}: add +{layer} to {agent.info.name}"
    if foes := next((foes for foes, rules in RULES_OF.items() if name in rules), None):
        return f"{name} is a rule for {foes}, and these levels have none"
    return f"there is no parameter '{name:.60}': expected one of {', '.join(known) or 'none'}"
