"""A methods paragraph. It says what happened, so a step that nobody took has no sentence."""

from collections.abc import Iterator
from typing import Any

from studies.findings.methods import analysis, clips, judging, playing
from studies.findings.methods.words import count
from studies.models import Study


def methods_paragraph(study: Study, found: dict[str, Any]) -> str:
    design, flows = study.design, {flow["kind"]: flow for flow in found["flow"]}
    sentences = ["These are pilot data, which do not count."] * study.viewed_as_pilot
    people = sum(flow["started"] - flow["simulated"] for flow in flows.values())
    consenting = f", with consenting people aged {design.consent.minimum_age}+" if people else ""
    sentences.append(f"The study ran on Lookalike{consenting}.")
    if design.play:
        sentences += [_people(study, "player", flows["play"]), *_closures(study, "play", "player")]
        sentences += playing.sentences(study)
    if design.pool and design.judge:
        sentences += clips.sentences(study, design.pool)
        sentences += [_people(study, "judge", flows["judge"]), *_closures(study, "judge", "judge")]
        sentences += judging.sentences(study, design.judge, found["audit"])
        sentences += analysis.sentences(study, design.judge, design.pool, found)
        sentences += judging.of_pairs(study, found)
    return " ".join(sentences)


def _people(study: Study, role: str, flow: dict[str, Any]) -> str:
    if not flow["started"]:
        return f"No {role} has taken part."
    text = f"Of {count(flow['started'], role)} who began, {flow['finished']} finished"
    # Scripts, and people in a pilot, can enter without the recruiter.
    if flow["started"] > flow["simulated"] and not study.viewed_as_pilot:
        recruiter = study.design.phases[flow["kind"]].recruiter
        text = f"{recruiter.in_methods(f'{role.title()}s')} {text}"
    if flow["left_out"]:
        text += f" ({'; '.join(f'{number} {why}' for why, number in flow['left_out'])})"
    return text + (f"; scripts simulated {flow['simulated']}." if flow["simulated"] else ".")


def _closures(study: Study, kind: str, role: str) -> Iterator[str]:
    """Conditions that took no newcomers for a time, when allocation was among the others alone."""
    if study.viewed_as_pilot:
        return
    phase = study.phases.get(kind=kind)
    for closure in phase.closures.all():
        during = phase.participants.counted().filter(consented_at__gte=closure.closed_at)
        when = f"on {closure.closed_at:%Y-%m-%d}"
        if closure.reopened_at:
            during = during.filter(consented_at__lt=closure.reopened_at)
            when += f" and reopened on {closure.reopened_at:%Y-%m-%d}"
        yield (
            f"Condition {closure.condition} was closed {when}; "
            f"{count(during.count(), role)} joined while it was closed."
        )
