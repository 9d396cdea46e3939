"""What each source of clips is, for a reader who has only its name."""

from collections import defaultdict
from typing import Any

from replays.models import HUMAN
from studies.counted import analysed_members
from studies.findings.judgments import naming_of
from studies.findings.methods.words import count
from studies.models import Study


def source_records(study: Study) -> list[dict[str, Any]]:
    pool = study.design.pool
    if not (pool and study.design.judge):
        return []
    clips, players = defaultdict[str, set[object]](set), set()
    for source, clip, player in analysed_members(study).values_list("source", "clip", "player"):
        clips[source].add(clip)
        players |= {player} if source == HUMAN and player else set()
    return [
        {
            "source": name,
            "label": naming_of(study).human if name == HUMAN else name,
            "is_control": name == pool.control_source,
            "about": _baseline(study, len(players)) if name == HUMAN else _agent(study, name),
            "clips": len(clips[name]),
        }
        for name in pool.sources
        if name in clips
    ]


def _baseline(study: Study, players: int) -> str:
    who = f" by {count(players, 'player')}" if players else ""
    scripted = ", for some or all of whom a script stood in" * (naming_of(study).human != HUMAN)
    return f"The baseline: runs{who}{scripted}."


def _agent(study: Study, name: str) -> str:
    pool, game = study.design.pool, study.design.installed_game
    if pool and name in (*pool.uploaded, *pool.recorded):
        return "An agent that ran elsewhere, whose runs the researchers brought."
    return (game and game.agent_in_words(name)) or "An agent, which Lookalike does not describe."
