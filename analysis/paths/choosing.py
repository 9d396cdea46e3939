"""Taking as many runs from a table as a study needs."""

import hashlib
from collections.abc import Sequence
from itertools import cycle

import pandas as pd


def choose_sets(
    runs: pd.DataFrame, human: str, agents: Sequence[str], most: int, per_player: int, seed: int
) -> list[list[int]]:
    """Each set is a person's run, and then a run of each agent on its level, by their index.

    No player gives a second run before every player has given one. An agent's runs on a level are
    used again only when all have been used.
    """
    shuffled = runs.iloc[_lots(runs, seed).argsort().to_numpy()]
    supply = {
        key: cycle(own.index)
        for key, own in shuffled[shuffled["source"].isin(agents)].groupby(["source", "level"])
    }
    people = shuffled[shuffled["source"] == human]
    people = people[people["level"].isin(shared_levels(runs, [human, *agents]))]
    turns = people.groupby("player").cumcount().mask(people["player"] == "", 0)
    taken = turns[turns < per_player].sort_values(kind="stable").index[:most]
    return [
        [run, *(next(supply[agent, level]) for agent in agents)]
        for run, level in zip(taken, people["level"][taken], strict=True)
    ]


def shared_levels(runs: pd.DataFrame, sources: Sequence[str]) -> list[str]:
    present = runs[runs["source"].isin(sources)].groupby("level")["source"].nunique()
    return list(present.index[present == len(sources)])


def _lots(runs: pd.DataFrame, seed: int) -> pd.Series:
    """From each run's names, so that the table's order and its other runs do not matter."""
    names = runs[["source", "player", "level", "run"]].itertuples(index=False, name=None)
    return pd.Series([hashlib.sha256(repr((seed, each)).encode()).hexdigest() for each in names])
