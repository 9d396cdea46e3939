"""Tables and figures of scores, as plain JSON data.

A table of runs has the columns source, unit (a player, or an agent's run), level, order,
condition and in_pool (whether the agents played its level and seed). Its `score` is the column
points, or else collection, which comes with completion. The first of `names` is the players'
source.
"""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from analysis.errors import NotEstimable
from analysis.figures import scores as figures
from analysis.scores import adjust_together, compare_scores
from analysis.skill import SkillGroups, skill_groups

Names = Mapping[str, str]
Rows = list[dict[str, Any]]


def present_challenge(
    runs: pd.DataFrame, score: str, names: Names, colours: Names
) -> dict[str, Any]:
    human = next(iter(names))
    players, pool = runs[runs["source"] == human], runs[runs["in_pool"]]

    def against_players(of: pd.DataFrame, **more: object) -> Rows:
        rows = {row["name"]: row for row in _compared(of, score, "source", human)}
        return [
            rows[source] | {"label": name, "colour": colours[source]} | more
            for source, name in names.items()
            if source in rows
        ]

    def of_all(of: pd.DataFrame, **more: object) -> Rows:
        return [against_players(of, **more)[0] | {"label": f"{names[human]}, all runs"}]

    def table(own: pd.DataFrame, pooled: pd.DataFrame, **more: object) -> Rows:
        if pooled.empty:
            return against_players(own, **more)
        base, *agents = against_players(pooled, **more)
        if own["in_pool"].all():
            return [base, *agents]
        return [*of_all(own, **more), base | {"label": f"{base['label']}, in the pool"}, *agents]

    by_level = [
        row
        for level, its in players.groupby("level")
        for row in table(its, pool[pool["level"] == level], level=level)
    ]
    adjust_together(by_level)
    several = players["level"].nunique() > 1
    return {
        "score": score,
        "has_agents": not pool.empty,
        "constant": bool(runs[score].nunique() == 1 and len(runs) > 1),
        "sources": table(players, pool),
        "figure": figures.by_source(runs, names, colours, score).to_json(),
        "levels": by_level if several else [],
        "levels_figure": figures.by_level(runs, names, colours, score).to_json()
        if several
        else None,
        "factors": [
            _between_players(players, score, factor, colours[human])
            for factor in ("order", "condition")
            if players[factor].nunique() > 1
        ],
    }


def player_groups(players_runs: pd.DataFrame, score: str) -> SkillGroups:
    return skill_groups(players_runs.groupby("unit")[score].mean())


def skill_label(group: int, k: int) -> str:
    return f"Skill {group + 1} of {k}"


def present_skill(runs: pd.DataFrame, score: str, names: Names, colours: Names) -> dict[str, Any]:
    human = next(iter(names))
    players = runs[runs["source"] == human]
    try:
        groups = player_groups(players, score)
    except NotEstimable as error:
        return {"reason": str(error)}
    means = players.groupby("unit")[score].mean()
    of_agents = runs[runs["source"] != human].groupby("source")[score].mean()
    agents = {source: float(of_agents[source]) for source in names if source in of_agents}
    rows = [
        {
            "label": skill_label(number, groups.k),
            "players": len(its),
            "low": float(its.min()),
            "high": float(its.max()),
            "centre": groups.centres[number],
            "agents": [
                {"label": names[source], "colour": colours[source], "mean": mean}
                | {"outside": not means.min() <= mean <= means.max()}
                for source, mean in agents.items()
                if groups.place(mean) == number
            ],
        }
        for number in range(groups.k)
        for its in [means[groups.labels == number]]
    ]
    figure = figures.skill(means, groups, agents, names, colours, score)
    return {
        "score": score,
        "groups": rows,
        "index": groups.davies_bouldin[groups.k],
        "figure": figure.to_json(),
    }


def _between_players(players: pd.DataFrame, score: str, factor: str, colour: str) -> dict[str, Any]:
    groups = players.groupby(factor)
    baseline = min(players[factor])
    # The tests take the groups to be different people.
    overlap = bool((players.groupby("unit")[factor].nunique() > 1).any())
    if overlap:
        rows = [row for name, its in groups for row in _compared(its, score, factor, name)]
    else:
        rows = _compared(players, score, factor, baseline)
    return {
        "name": factor,
        "baseline": baseline,
        "rows": [row | {"label": row["name"]} for row in rows],
        "overlap": overlap,
        "levels_differ": len({frozenset(its["level"]) for _, its in groups}) > 1,
        "figure": figures.by_group(players, factor, colour, score).to_json(),
    }


def _compared(runs: pd.DataFrame, score: str, group: str, baseline: Any) -> Rows:
    table = compare_scores(runs.reset_index(drop=True), group, baseline, score)
    return [{"name": name} | {str(k): v for k, v in row.items()} for name, row in table.iterrows()]
