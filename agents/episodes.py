"""Runs that are fixed before anyone plays them, so that agents can be compared on equal terms."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import asdict, replace
from random import Random
from typing import NamedTuple

from agents.agent import AgentError
from scavenge.challenges import CHALLENGES
from scavenge.level import Level
from scavenge.rule_bounds import rules_problem
from scavenge.setup import MAX_SEED, Setup

# Is told the share of the work that is done.
Progress = Callable[[float], object]


class Episode(NamedTuple):
    player: str
    setup: Setup
    # For the agent's own random choices.
    seed: int


def quietly(share: float) -> None:
    """For a caller that shows no progress."""


def part_of(progress: Progress, start: float, end: float) -> Progress:
    return lambda share: progress(start + share * (end - start))


def setups_of(
    challenge: str, levels: Sequence[Level] = (), rules: Mapping[str, int] = {}
) -> list[Setup]:
    """One for each of these levels, or else for each of the challenge's own."""
    check_known("challenge", challenge, CHALLENGES)
    found = CHALLENGES[challenge]
    usual = [Setup(found.goal, level, found.rules, 0) for level in levels or found.levels]
    return with_rules(usual, rules)


def with_rules(setups: Sequence[Setup], rules: Mapping[str, int]) -> list[Setup]:
    if problem := rules_problem(setups[0].goal, rules):
        raise AgentError(problem)
    return [replace(each, rules=replace(each.rules, **rules)) for each in setups]


def changed_rules(setup: Setup, challenge: str | None = None) -> dict[str, int]:
    """Those that differ from the challenge's own, or else from those of the goal's first."""
    first = next(each for each in CHALLENGES.values() if each.goal == setup.goal)
    usual = asdict((CHALLENGES[challenge] if challenge else first).rules)
    return {name: value for name, value in asdict(setup.rules).items() if value != usual[name]}


def draw_episodes(setups: Sequence[Setup], runs: int, seed: str) -> list[Episode]:
    """Spread evenly over the setups, with new seeds. Each run counts as a player of its own."""
    episodes = []
    for number in range(runs):
        seeds, setup = Random(f"{seed}/{number}"), setups[number * len(setups) // runs]
        fresh = replace(setup, seed=seeds.randint(0, MAX_SEED))
        episodes.append(Episode(f"run {number + 1}", fresh, seeds.randint(0, MAX_SEED)))
    return episodes


def check_known(what: str, name: str, known: Collection[str]) -> None:
    if name not in known:
        raise AgentError(f"there is no {what} '{name}': expected one of {', '.join(known)}")


def check_count(what: str, value: int, least: int, most: int) -> None:
    if not least <= value <= most:
        raise AgentError(f"{what} must be from {least:,} to {most:,}, not {value}")
