"""Agents and rules side by side, on the same levels and seeds. See docs/compare.md."""

from agents.comparison.comparing import compare
from agents.comparison.conditions import Condition, read_conditions
from agents.comparison.plan import Plan

__all__ = ["Condition", "Plan", "compare", "read_conditions"]
