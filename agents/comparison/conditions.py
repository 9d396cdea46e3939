"""An agent with the rules that it plays under, as in `sneaker+hands with guard_speed=70`."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from agents.agent import AgentError
from agents.episodes import with_rules
from agents.regression.rules import parse_rules
from agents.spec import AgentSpec
from scavenge.rule_bounds import RULE_BOUNDS
from scavenge.setup import Setup

LEAST_CONDITIONS, MOST_CONDITIONS = 1, 12
_MOST_CHARACTERS = 1500
# A space after a colon or a comma is still among the agent's parameters.
_BEFORE_RULES = re.compile(r"(?<![:,]) (?:with )?(?=\w+ ?=)")


class Condition(NamedTuple):
    agent: AgentSpec
    # Those that are changed.
    rules: Mapping[str, int]

    @property
    def name(self) -> str:
        """`read_conditions` reads it back, unless the agent came from a file."""
        changed = " ".join(f"{name}={value}" for name, value in sorted(self.rules.items()))
        return self.agent.name + (changed and f" with {changed}")

    def applied_to(self, setup: Setup) -> Setup:
        return with_rules([setup], self.rules)[0]


def read_conditions(
    texts: Sequence[str], variants: Sequence[str], find: Callable[[str], AgentSpec]
) -> list[Condition]:
    """Each as it is, and then under the rules of each variant."""
    changes = [{}, *(parse_rules(each) for each in variants if each.strip())]
    check_size(len(texts) * len(changes))
    read = [_read(text, find) for text in texts]
    return [Condition(agent, {**rules, **change}) for agent, rules in read for change in changes]


def check_size(conditions: int) -> None:
    if not LEAST_CONDITIONS <= conditions <= MOST_CONDITIONS:
        raise AgentError(
            f"a comparison takes from {LEAST_CONDITIONS} to {MOST_CONDITIONS} conditions, "
            f"and this makes {conditions:,}"
        )


def _read(text: str, find: Callable[[str], AgentSpec]) -> Condition:
    if len(text) > _MOST_CHARACTERS:
        raise AgentError(f"a condition may have at most {_MOST_CHARACTERS:,} characters")
    agent, *rules = _BEFORE_RULES.split(" ".join(text.split()), maxsplit=1)
    if re.match(r"\w+ ?=", agent):
        raise AgentError(
            f"expected an agent and its rules as one condition, such as "
            f"'reference top_speed=180', not '{text.strip():.60}'"
        )
    spec, changes = find(agent), "".join(rules)
    for name in re.findall(r"(\w+) ?=", changes.lower()):
        if name in spec.parameters and name not in RULE_BOUNDS:
            raise AgentError(
                f"{name} is a parameter of the agent, and no rule: put it after a colon, "
                "as in reference:curiosity=0.3"
            )
    return Condition(spec, parse_rules(changes))
