"""A classifier that tells an agent's runs from its target's. See docs/automatic-judge.md."""

from analysis.automatic_judge.judging import (
    LEAST_PLAYERS,
    LEAST_RUNS,
    MOST_RUNS,
    PROXY,
    judge,
    require_enough,
)

__all__ = ["LEAST_PLAYERS", "LEAST_RUNS", "MOST_RUNS", "PROXY", "judge", "require_enough"]
