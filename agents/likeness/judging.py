"""The automatic judge, on runs."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from agents.episodes import Progress, part_of, quietly
from agents.likeness.features import LABELS, features
from agents.likeness.samples import Played, matched_episodes, play_episodes
from agents.spec import AgentSpec
from analysis.automatic_judge import judge, require_enough

SELF_PLAY = (
    "The agent played beside a copy of itself. If the others had another partner, "
    "the classifier may be telling the partners apart."
)
OTHER_LEVELS = (
    "The two samples were not played on the same levels and rules, "
    "so the classifier may be telling those apart."
)


def judge_runs(
    target: Sequence[Played],
    agent: Sequence[Played],
    names: tuple[str, str],
    seed: int = 0,
    progress: Progress = quietly,
) -> dict[str, Any]:
    """`names` are the target's and the agent's. Raises NotEstimable if the runs are too few."""
    for runs, name in zip((target, agent), names, strict=True):
        require_enough([run.player for run in runs], name)
    rows: list[dict[str, Any]] = []
    for is_agent, runs in enumerate((target, _under_matched_players(agent, target))):
        for run in runs:
            about = {"is_agent": bool(is_agent), "player": run.player, "rating": run.rating}
            rows.append(features(run.recording) | about)
            progress(len(rows) / (len(target) + len(agent)))
    result = judge(pd.DataFrame(rows).astype({"rating": float}), LABELS, *names, seed)
    return result | {"notes": [OTHER_LEVELS] if _conditions(target) != _conditions(agent) else []}


def judge_agent(
    target: Sequence[Played],
    name: str,
    agent: AgentSpec,
    seed: int = 0,
    progress: Progress = quietly,
) -> dict[str, Any]:
    """The agent plays the level and seed of each run of the target, which `name` names."""
    require_enough([run.player for run in target], name)
    episodes = matched_episodes(target, f"judge/{seed}")
    runs = play_episodes(agent, episodes, part_of(progress, 0, 0.75))
    result = judge_runs(target, runs, (name, agent.name), seed, part_of(progress, 0.75, 1))
    result["notes"] += [SELF_PLAY] * any(run.recording.others for run in runs)
    return result


def _under_matched_players(agent: Sequence[Played], target: Sequence[Played]) -> list[Played]:
    """A run on a player's level and seed belongs in that player's fold."""
    players = {run.player for run in target}
    owners = {run.recording.setup: run.player for run in target}
    return [
        run
        if run.player in players
        else run._replace(player=owners.get(run.recording.setup, run.player))
        for run in agent
    ]


def _conditions(runs: Sequence[Played]) -> set[object]:
    return {(each.goal, each.level, each.rules) for each in (run.recording.setup for run in runs)}
