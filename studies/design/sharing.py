"""A design as it may be published. Whatever is not named here stays out of it."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any
from urllib.parse import urlsplit

from studies.design.recruiters.base import Codes
from studies.design.schema import Design
from studies.design.survey import site_of

_OF_A_PHASE = {"quota", "quota_reason", "minutes", "pay", "conditions", "exclude", "steps"}
_OF_THE_ANALYSIS = {"primary_comparison", "primary_evidence", "margin", "pair_margin", "interval"}
SHARED: dict[str, Any] = {
    **dict.fromkeys(("format", "slug", "title", "contact", "ethics", "demo", "consent"), True),
    **dict.fromkeys(("authors", "licence", "paper", "pool", "languages", "translations"), True),
    "play": _OF_A_PHASE,
    "judge": _OF_A_PHASE
    | _OF_THE_ANALYSIS
    | {"hypothesis", "margin_reason", "rating", "try_the_game"},
}
# Researchers also type a code into the debrief, or beside their address, and translate that.
PROSE = ("text", "title", "contact", "ethics", "translations", "other")
STATEMENTS = (
    "hypothesis",
    "quota_reason",
    "margin_reason",
    "limitations",
    "disclosures",
    "description",
)

Mask = Callable[[str], str]


def mask_of(designs: Iterable[Design]) -> Mask:
    """Hides in a text all with which a stranger could claim pay under any of these designs."""
    patterns = {pattern for design in designs for pattern in _ways_to_claim_pay(design)}
    longest_first = "|".join(sorted(patterns, key=len, reverse=True)) or "(?!)"
    return partial(re.compile(rf"(?<![A-Za-z0-9])(?:{longest_first})(?![A-Za-z0-9])").sub, "[code]")


def shared_design(design: Design, mask: Mask) -> dict[str, Any]:
    content = _masked(design.model_dump(mode="json", exclude_none=True, include=SHARED), mask)
    # Some of these players may never have agreed to sharing.
    content.get("pool", {}).pop("held_out", None)
    _hide_surveys(content)
    # Two texts may have differed only in their codes, and a study file takes each text once.
    translations = {each["text"]: each for each in content["translations"]}
    return dict(content, translations=list(translations.values()))


def _hide_surveys(content: dict[str, Any]) -> None:
    """With a questionnaire's whole address, a stranger could answer it and learn its code."""
    steps = (step for kind in ("play", "judge") for step in content.get(kind, {}).get("steps", []))
    for step in (each for each in steps if each["type"] == "survey"):
        for part in step, *step["addresses"]:
            address = part["address"]
            part["address"] = f"{urlsplit(address).scheme}://{site_of(address)}"


def _ways_to_claim_pay(design: Design) -> Iterator[str]:
    for phase in design.phases.values():
        codes = phase.completion_code, *phase.recruiter.codes.model_dump().values()
        for code in filter(None, [*codes, *map(phase.recruiter.code_for, Codes.model_fields)]):
            spelled = re.sub("[-_]", r"\\\\?\g<0>", code)
            # In any letter case and as Markdown escapes it, unless it is a word such as DONE.
            yield code if code.isalpha() else f"(?i:{spelled})"
        for address in phase.recruiter.redirects:
            host = re.escape(urlsplit(address).netloc)
            yield rf"(?i:(?:https?://)?{host}[/?][^\s)>]+)"
        for address in (each for step in phase.surveys for each in step.all_addresses):
            parts = urlsplit(address)
            page = re.escape(parts.netloc + parts.path.partition("{")[0].rstrip("/"))
            rest = r"[^\s)>]*" if parts.path.strip("/") else r"/?\?[^\s)>]+"
            yield rf"(?i:(?:https?://)?{page}{rest})"


def _masked(content: Any, mask: Mask, is_prose: bool = False) -> Any:
    if isinstance(content, dict):
        return {
            name: _masked(value, mask, is_prose or name in PROSE + STATEMENTS)
            for name, value in content.items()
        }
    if isinstance(content, list):
        return [_masked(each, mask, is_prose) for each in content]
    return mask(content) if is_prose and isinstance(content, str) else content
