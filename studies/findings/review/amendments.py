"""What changed in a design after it had opened, and who took part under each version."""

from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import Any

from django.db.models import Count
from django.utils.text import Truncator, capfirst

from studies.counted import counted_participants
from studies.design.schema import Design
from studies.design.sharing import shared_design
from studies.findings.review.phases import moment
from studies.models import Study

# Up to this length a value is quoted whole. Of a longer text, only the words that changed are.
QUOTED = 80
MOST_EDITS = 5
WORDS = {
    "play": "playing",
    "judge": "judging",
    "ethics": "ethics reference",
    "paper": "for the report",
    "quota_reason": "reason for the quota",
    "margin_reason": "reason for the margin",
    "minutes": "expected minutes",
}
UNPUBLISHED = "Recruitment settings, such as completion codes or the most people paid, changed."
MOVED = "The address of an outside questionnaire changed."


def versions_record(study: Study) -> list[dict[str, Any]]:
    """From the version that first opened. A pilot's design is free to change."""
    frozen = {phase.kind: phase.registration for phase in study.phases.all() if phase.registration}
    if study.viewed_as_pilot or not frozen:
        return []
    opened = {kind: record["version"] for kind, record in frozen.items()}
    versions = list(study.versions.filter(number__gte=min(opened.values())).order_by("number"))
    groups = counted_participants(study).order_by().values_list("version", "phase__kind")
    took_part = {(version, kind): n for version, kind, n in groups.annotate(Count("pk"))}
    return [
        {
            "number": version.number,
            "at": moment(version.created_at),
            "opened": [kind for kind, number in opened.items() if number == version.number],
            "changes": changes(study, earlier.design, version.design) if earlier else [],
            "participants": {
                kind: took_part.get((version.pk, kind), 0) for kind in study.design.phases
            },
        }
        for earlier, version in zip([None, *versions], versions, strict=False)
    ]


def versions_seen(study: Study) -> dict[str, Any]:
    """The numbers of those under which anyone took part, and what has changed since the first."""
    numbers = counted_participants(study).values("version__number")
    seen = list(study.versions.filter(number__in=numbers).order_by("number"))
    has_changed = seen and seen[0] != study.version
    return {
        "numbers": [version.number for version in seen],
        "changes": changes(study, seen[0].design, study.design) if has_changed else [],
    }


def changes(study: Study, old: Design, new: Design) -> list[str]:
    """Read from what may be published, so that no completion code is quoted."""
    before, after = (shared_design(each, study.mask) for each in (old, new))
    said = list(_changed(before, after, ()))
    said += [MOVED] * (_survey_addresses(old, new) != _survey_addresses(new, old))
    return said + [UNPUBLISHED] * (_recruiting(old, new) != _recruiting(new, old) or not said)


def _recruiting(design: Design, other: Design) -> list[object]:
    phases = (phase for kind, phase in design.phases.items() if kind in other.phases)
    return [(p.recruiter, p.completion_code, p.max_paid, p.not_after) for p in phases]


def _survey_addresses(design: Design, other: Design) -> dict[tuple[str, str], list[str]]:
    """Of the steps that both have."""
    theirs = {(kind, step.name) for kind, phase in other.phases.items() for step in phase.surveys}
    return {
        (kind, step.name): step.all_addresses
        for kind, phase in design.phases.items()
        for step in phase.surveys
        if (kind, step.name) in theirs
    }


def _changed(old: Any, new: Any, place: tuple[str, ...]) -> Iterator[str]:
    if old == new:
        return
    if _are_parts(old) and _are_parts(new):
        yield from _of_parts(old, new, place)
    elif isinstance(old or new, dict) and (place[-1:] in (("pay",), ("paper",)) or (old and new)):
        for name in (old or {}) | (new or {}):
            yield from _changed((old or {}).get(name), (new or {}).get(name), (*place, name))
    else:
        yield f"{_named(place)}: {_how(old, new)}."


def _are_parts(value: Any) -> bool:
    """Steps, or questions."""
    return isinstance(value, list) and all(isinstance(v, dict) and "type" in v for v in value)


def _of_parts(old: list[Any], new: list[Any], place: tuple[str, ...]) -> Iterator[str]:
    before, after = ({each.get("id", each["type"]): each for each in it} for it in (old, new))
    for name in before | after:
        here = (*place[:-1], f"{place[-1].removesuffix('s')} “{name}”")
        yield from _changed(before.get(name), after.get(name), here)
    if [name for name in before if name in after] != [name for name in after if name in before]:
        yield f"{_named(place)}: reordered."


def _named(place: tuple[str, ...]) -> str:
    words = (name if "“" in name else WORDS.get(name, name.replace("_", " ")) for name in place)
    return str(capfirst(", ".join(words)))


def _how(old: Any, new: Any) -> str:
    was, now = _quoted(old), _quoted(new)
    if new in (None, []):
        return "removed" + f", was {was}" * bool(was)
    if old in (None, []):
        return f"set to {now}" if now else "added"
    if was and now:
        return f"from {was} to {now}"
    return _reworded(old, new) if isinstance(old, str) and isinstance(new, str) else "changed"


def _quoted(value: Any) -> str:
    """Empty if it is too long or has parts."""
    if isinstance(value, list) and all(isinstance(each, str) for each in value):
        value = ", ".join(value)
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int | float):
        return f"{value:.10g}"
    return f"“{value}”" if isinstance(value, str) and 0 < len(value) <= QUOTED else ""


def _reworded(old: str, new: str) -> str:
    before, after, edits = old.split(), new.split(), []
    for kind, start, end, first, last in SequenceMatcher(None, before, after).get_opcodes():
        was, now = (
            Truncator(" ".join(words)).chars(2 * QUOTED)
            for words in (before[start:end], after[first:last])
        )
        said = {"replace": f"“{was}” became “{now}”", "delete": f"“{was}” was removed"}
        if kind != "equal":
            edits.append(said.get(kind, f"“{now}” was added"))
    more = f"; and {len(edits) - MOST_EDITS} more" * (len(edits) > MOST_EDITS)
    return "; ".join(edits[:MOST_EDITS]) + more or "its spacing changed"
