"""Comparisons of short runs."""

from dataclasses import replace

from agents.comparison import Plan, read_conditions
from agents.episodes import setups_of
from agents.registry import find


def plan_of(*conditions, challenge="houses", variants=(), levels=1, seconds=8, **options):
    setups = [
        replace(setup, rules=replace(setup.rules, seconds=seconds, scouting_seconds=0))
        for setup in setups_of(challenge)[:levels]
    ]
    return Plan(challenge, setups, read_conditions(conditions, variants, find), **options)
