"""What each source of clips is, for a reader who has only its name."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from replays.games import GameError
from replays.games.agent_facts import AgentFacts
from replays.models import HUMAN
from studies.counted import analysed_members
from studies.findings.judgments import naming_of
from studies.findings.methods.words import count
from studies.models import AgentVersion, Study


def source_records(study: Study) -> list[dict[str, Any]]:
    pool = study.design.pool
    if not (pool and study.design.judge):
        return []
    clips, levels = defaultdict[str, set[object]](set), defaultdict[str, set[str]](set)
    players, naming = set[str](), naming_of(study)
    members = analysed_members(study).order_by("pk")
    for source, clip, player, level in members.values_list(
        "source", "clip", "player", "run__level__name"
    ):
        clips[source].add(clip)
        levels[source].add(level)
        players |= {player} if source == HUMAN and player else set()
    return [
        {
            "source": name,
            "label": naming.human if name == HUMAN else name,
            "is_control": name == pool.control_source,
            "clips": len(clips[name]),
            # Uploaded videos say nothing of their levels.
            "levels": len(levels[name]) if study.design.played else None,
        }
        | (
            _baseline(len(players), is_scripted=naming.human != HUMAN)
            if name == HUMAN
            else agent_record(study, name, levels[name], players)
        )
        for name in pool.sources
        if name in clips
    ]


def spellings(source: str) -> list[str]:
    """How a researcher may name it, the most exact first: `a-v1+hands`, `a+hands`, `a-v1`, `a`."""
    layered, colon, settings = source.partition(":")
    plain, *layers = layered.split("+")
    orders = dict.fromkeys("+".join([plain, *each]) for each in (layers, layers[::-1]))
    names = *(order + colon + settings for order in orders), *orders, plain
    return [way for name in names for way in (name, re.sub(r"-v\d+(?=[+:]|$)", "", name))]


def _baseline(players: int, is_scripted: bool) -> dict[str, Any]:
    who = f" by {count(players, 'player')}" if players else ""
    scripted = ", for some or all of whom a script stood in" * is_scripted
    return {"about": f"The baseline: runs{who}{scripted}.", "players": players}


def agent_record(study: Study, name: str, levels: set[str], players: set[str]) -> dict[str, Any]:
    pool, game, facts = study.design.pool, study.design.installed_game, None
    if pool and name in (*pool.uploaded, *pool.recorded):
        about = "An agent that ran elsewhere, whose runs the researchers brought."
    else:
        about = (game and game.agent_in_words(name)) or "An agent that Lookalike does not describe."
        # It may have been uninstalled since.
        with suppress(GameError):
            facts = game.agent_facts(name) if game else None
    known = facts or AgentFacts()
    saved = [row for row in AgentVersion.in_pool(study) if str(row) in spellings(name)]
    return {
        "about": about,
        "described_as": _own_words(study, name),
        "parameters": facts and dict(facts.parameters),
        "hands": dict(known.hands),
        "errors": dict(known.errors),
        "planner": known.planner,
        "adjusted": dict(known.adjusted),
        "training": study.mask(" ".join([*known.training, *_since_then(saved)])),
        "learned_from": study.mask(known.learned_from),
        "is_learned": known.is_learned,
        "levels_trained_on": len(levels.intersection(known.levels)),
        "players_trained_on": len(players & {str(pk) for row in saved for pk in row.fitted_to}),
    }


def _since_then(saved: list[AgentVersion]) -> Iterator[str]:
    if any(row.needs_retraining for row in saved):
        yield "Someone whose runs it was made from has since withdrawn."


def _own_words(study: Study, source: str) -> str | None:
    described = (study.design.paper and study.design.paper.agents) or []
    by_name = {each.name.lower(): each.description for each in described}
    return next((study.mask(by_name[way]) for way in spellings(source) if way in by_name), None)
