"""What could have swayed the judges, or the researchers: the pool's audit, and early looks."""

import json
from bisect import bisect_right
from typing import Any

from studies.counted import analysed_members, counted_participants
from studies.findings.peeking import looks_at
from studies.findings.review.phases import moment
from studies.models import Phase, Study
from studies.pool.audit import alike_in, audit_pool

# How the checklist's warnings begin among those that an opening waived.
WAIVED = "Blinding audit: "


def audit_record(study: Study) -> dict[str, Any] | None:
    if not (judging := study.phases.filter(kind=Phase.Kind.JUDGE).first()):
        return None
    now: dict[str, Any] = {
        "warnings": [finding.text for finding in audit_pool(study)],
        "compared": alike_in(study),
        "sets": analysed_members(study).values("clip_set").distinct().count(),
    }
    has_opened = bool(judging.registration) and not study.viewed_as_pilot
    then = _at_opening(judging) if has_opened else None
    before = then["warnings"] if then else now["warnings"]
    clips = set(analysed_members(study).values_list("clip__fingerprint", flat=True))
    frozen = set(json.loads(judging.registration["text"])["clips"]) if has_opened else clips
    return {
        "clips_lost": len(frozen - clips),
        "clips_added": len(clips - frozen),
        "has_opened": has_opened,
        "at_opening": then,
        "now": now,
        "new": [each for each in now["warnings"] if each not in before],
        "gone": [each for each in before if each not in now["warnings"]],
    }


def _at_opening(judging: Phase) -> dict[str, Any] | None:
    """Earlier releases kept the warnings alone, and audited no demo."""
    record = judging.registration
    if "audit" in record:
        return dict(record["audit"])
    if judging.study.demo or "waived" not in record:
        return None
    warnings = [each.removeprefix(WAIVED) for each in record["waived"] if each.startswith(WAIVED)]
    return {"warnings": warnings, "compared": None}


def early_looks(study: Study) -> list[dict[str, Any]]:
    """Without who looked, as a report may go to a blind review."""
    if not (entries := list(looks_at(study).values_list("at", "detail"))):
        return []
    finished = counted_participants(study).exclude(finished_at=None).order_by("finished_at")
    kinds = {"judges": Phase.Kind.JUDGE} | (
        {"players": Phase.Kind.PLAY} if study.design.live else {}
    )
    ends: dict[str, list[Any]] = {
        role: list(finished.filter(phase__kind=kind).values_list("finished_at", flat=True))
        for role, kind in kinds.items()
    }
    return [
        {"at": moment(at), "what": what}
        | {f"{role}_finished": bisect_right(theirs, at) for role, theirs in ends.items()}
        for at, what in entries
    ]
