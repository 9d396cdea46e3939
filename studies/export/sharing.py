"""What a package for open sharing may hold. Whatever is not named here stays out of it."""

import re
from collections.abc import Iterable
from typing import Any

from studies.design.schema import Design
from studies.export.codebook import Table
from studies.models import Version

_OF_A_PHASE = {"quota", "minutes", "conditions", "exclude", "steps"}
DESIGN: dict[str, Any] = {
    **dict.fromkeys(("format", "slug", "title", "contact", "ethics", "demo", "consent"), True),
    **dict.fromkeys(("pool", "languages", "translations"), True),
    "play": _OF_A_PHASE,
    "judge": _OF_A_PHASE | {"rating", "margin", "pair_margin", "try_the_game"},
}
# Of the tables' columns of text. Numbers, times and truth values are all shared.
TEXT = {
    *("participant", "player", "judge", "run", "set", "clip", "trial", "take", "id", "unit"),
    *("phase", "condition", "factor", "group", "step", "question", "check", "kind", "trial_type"),
    *("source", "challenge", "goal", "level", "level_hash", "edges", "order", "purpose", "file"),
    *("state", "flags", "problem", "device", "part", "rooms", "event", "items"),
    *("turned_away", "excluded_because", "dropped_because", "dropped_source"),
    *("answer", "reason", "note", "heard", "seems", "origin", "about", "name", "description"),
}
WITHHELD = "[code]"


def shared_designs(versions: Iterable[Version]) -> dict[int, dict[str, Any]]:
    """With a completion code, or the link that holds one, a stranger could claim pay."""
    designs = {each.number: each.design for each in versions}
    codes = {code for design in designs.values() for code in _ways_to_claim_pay(design)}
    longest_first = "|".join(map(re.escape, sorted(codes, key=len, reverse=True))) or "(?!)"
    quoted = re.compile(rf"(?<![A-Za-z0-9])(?:{longest_first})(?![A-Za-z0-9])")
    return {number: _shared(design, quoted) for number, design in designs.items()}


def withheld_columns(table: Table) -> list[str]:
    return [name for name, each in table.described if each.type == "string" and name not in TEXT]


def _shared(design: Design, quoted: re.Pattern[str]) -> dict[str, Any]:
    content = _without(quoted, design.model_dump(mode="json", exclude_none=True, include=DESIGN))
    # Two texts may have differed only in their codes, and a study file takes each text once.
    translations = {each["text"]: each for each in content["translations"]}
    return dict(content, translations=list(translations.values()))


def _ways_to_claim_pay(design: Design) -> Iterable[str]:
    for phase in design.phases.values():
        codes = phase.recruiter.codes.model_dump().values()
        yield from filter(None, (phase.completion_code, phase.recruiter.redirect, *codes))


def _without(quoted: re.Pattern[str], content: Any, is_prose: bool = False) -> Any:
    """Researchers also type a code into the debrief, and translate that."""
    if isinstance(content, dict):
        return {
            name: _without(quoted, value, is_prose or name in ("text", "translations"))
            for name, value in content.items()
        }
    if isinstance(content, list):
        return [_without(quoted, each, is_prose) for each in content]
    return quoted.sub(WITHHELD, content) if is_prose and isinstance(content, str) else content
