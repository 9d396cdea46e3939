"""The researchers' own words, and whether they wrote them before the data came."""

from typing import Any

from studies.design.schema import Design
from studies.models import Phase, Study

TITLES = {
    "hypothesis": "Hypothesis",
    "quota_reason": "Why this many",
    "margin_reason": "Why this margin",
}


def statements_of(phase: Phase) -> dict[str, dict[str, Any]]:
    """By field. What was frozen stays on show, whatever has become of it."""
    study, kind = phase.study, phase.kind
    versions = list(study.versions.order_by("number"))
    is_frozen = bool(phase.registration) and not study.viewed_as_pilot
    opened_on = phase.registration["version"] if is_frozen else versions[-1].number
    since = [version for version in versions if version.number >= opened_on]
    found = {}
    for name, title in TITLES.items():
        texts = [_text(study, version.design, kind, name) for version in since]
        if not (texts[0] or texts[-1]):
            continue
        if not is_frozen:
            when = "Not frozen, so it may have been written with these results in view."
        elif texts[0] == texts[-1]:
            when = f"Written before {kind_in_words(kind)} opened, and part of the frozen file."
        else:
            last = max(at for at in range(1, len(texts)) if texts[at] != texts[at - 1])
            how = "Removed" if not texts[-1] else "Changed" if texts[0] else "Added"
            day = since[last].created_at
            when = f"{how} on {day.day} {day:%B %Y}, after {kind_in_words(kind)} had opened."
        found[name] = {
            "title": title,
            "text": texts[-1],
            "frozen_text": texts[0] if is_frozen else None,
            "when": when,
        }
    return found


def kind_in_words(kind: str) -> str:
    return Phase.Kind(kind).label.lower()


def paper_record(study: Study) -> dict[str, Any]:
    """Its descriptions of agents go with the sources."""
    paper = study.design.paper
    given = paper.model_dump(exclude={"agents"}, exclude_none=True) if paper else {}
    return {key: text if key.endswith("_link") else study.mask(text) for key, text in given.items()}


def _text(study: Study, design: Design, kind: str, name: str) -> str | None:
    text = getattr(design.phases.get(kind), name, None)
    return study.mask(text) if text else None
