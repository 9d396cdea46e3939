"""An ablation should differ in one thing. These sentences name whatever else differs."""

import re
from collections.abc import Iterable
from itertools import combinations
from typing import Any

from studies.findings.methods.words import listed

Found = dict[str, Any]


def gaps_among(sources: Iterable[Found]) -> list[str]:
    agents = [row for row in sources if row.get("planner") and not row["is_control"]]
    return [
        f"{a['label']} and {b['label']} share a planner, but differ in more than their names say: "
        f"{listed(gaps)}. A difference between them may come from that."
        for a, b in combinations(agents, 2)
        if a["planner"] == b["planner"] and (gaps := _unnamed_gaps(a, b))
    ]


def primary_gaps(judgments: Found, review: Found) -> list[str]:
    primary = (judgments.get("primary") or {}).get("sources", [])
    return gaps_among(row for row in review["sources"] if row["source"] in primary)


def primary_training(judgments: Found, review: Found) -> list[str]:
    """What a reader should know of a learned agent before taking the primary comparison."""
    primary, said = (judgments.get("primary") or {}).get("sources", []), []
    for row in (row for row in review["sources"] if row["source"] in primary):
        if teacher := row.get("learned_from"):
            said.append(f"{row['label']} learned from {teacher}.")
        if levels := row.get("levels_trained_on"):
            said.append(
                f"{row['label']} was trained on {levels} of the {row['levels']} levels judged."
            )
    return said


def _unnamed_gaps(a: Found, b: Found) -> list[str]:
    named = set(re.findall(r"(\w+)=", f"{a['source']} {b['source']}"))
    ours, theirs = (
        row["parameters"] | row["hands"] | row.get("errors", {}) | row["adjusted"] for row in (a, b)
    )
    return [
        f"{name} is {value:.4g} against {theirs[name]:.4g}"
        for name, value in ours.items()
        if name not in named and theirs.get(name, value) != value
    ]
