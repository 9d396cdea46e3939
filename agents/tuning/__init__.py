"""Searching the parameters of an agent or of the rules. See docs/tuning.md."""

from agents.tuning.likeness import Likeness
from agents.tuning.objectives import SCORES, CompletionRate, HighScore, Objective
from agents.tuning.own_objective import OwnObjective
from agents.tuning.search import Search

__all__ = [
    "SCORES",
    "CompletionRate",
    "HighScore",
    "Likeness",
    "Objective",
    "OwnObjective",
    "Search",
]
