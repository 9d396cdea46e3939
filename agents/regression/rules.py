"""Rules that a researcher asks to play with, such as `top_speed=200`."""

import re
from collections.abc import Mapping
from difflib import get_close_matches

from agents.agent import AgentError
from agents.episodes import check_count
from scavenge.rule_bounds import RULE_BOUNDS


def parse_rules(text: str) -> dict[str, int]:
    """Spaces or commas separate them. Of two values for one rule, the later counts."""
    rules = {}
    for part in re.sub(r"\s*=\s*", "=", text.lower()).replace(",", " ").split():
        if not (match := re.fullmatch(r"([^=]+)=([-+]?[0-9]{1,18})", part)):
            raise AgentError(
                f"expected a rule and a whole number, as in seconds=45, not '{part:.60}'"
            )
        rules[match[1]] = int(match[2])
    check_rules(rules)
    return rules


def check_rules(rules: Mapping[str, int]) -> None:
    for name, value in rules.items():
        if name not in RULE_BOUNDS:
            hint = "".join(f" Did you mean {n}?" for n in get_close_matches(name, RULE_BOUNDS, 1))
            known = ", ".join(RULE_BOUNDS)
            raise AgentError(f"there is no rule '{name:.60}'.{hint} The rules are {known}")
        check_count(name, value, *RULE_BOUNDS[name])
