"""A methods section. It says what happened, so a step that nobody took has no sentence."""

from collections.abc import Iterable, Iterator
from typing import Any

from studies.findings.methods import analysis, clips, judging, languages, live, playing, surveys
from studies.findings.methods.words import count, listed
from studies.models import Study


def methods_paragraphs(study: Study, found: dict[str, Any]) -> dict[str, str]:
    """By their headings."""
    design, flows = study.design, {flow["kind"]: flow for flow in found["flow"]}
    sentences = ["These are pilot data, which do not count."] * study.viewed_as_pilot
    people = sum(flow["started"] - flow["simulated"] for flow in flows.values())
    consenting = f", from consenting people aged {design.consent.minimum_age}+" if people else ""
    sentences.append(
        f"Data were gathered with Lookalike, a web platform for believability studies{consenting}."
    )
    parts: dict[str, Iterable[str]] = {"Setting": sentences}
    if design.play:
        parts["Playing"] = [*_who(study, "player", flows["play"]), *playing.sentences(study)]
    if design.live:
        parts["The live test"] = live.of_the_matches(design.live, found["live"])
        parts["Analysis of the live test"] = [
            *live.of_the_analysis(design.live, found["live"]),
            *([] if design.judge else analysis.of_looks(found)),
        ]
    if design.pool and design.judge:
        parts["Clips"] = clips.sentences(study, design.pool)
        parts["Judging"] = [
            *_who(study, "judge", flows["judge"]),
            *judging.sentences(study, design.judge, found["audit_topics"]),
        ]
        parts["Analysis"] = analysis.of_the_verdict(design.judge, design.pool, found)
        parts["Checks on a pass"] = analysis.of_the_checks(design.judge, design.pool, found)
        parts["Intervals and comparisons"] = analysis.of_the_comparisons(design.judge, found)
        parts["Analysis of pairs"] = judging.of_pairs(study, found)
        parts["Further analysis"] = analysis.of_the_rest(found)
    return {heading: text for heading, said in parts.items() if (text := " ".join(said))}


def _who(study: Study, role: str, flow: dict[str, Any]) -> Iterator[str]:
    yield _people(study, role, flow)
    yield from languages.sentences(study, flow["kind"], role)
    yield from _closures(study, flow["kind"], role)
    yield from surveys.sentences(study, flow["kind"], role)
    barred = study.design.phases[flow["kind"]].not_after
    known = Study.objects.filter(slug__in=barred).order_by("slug").values_list("slug", flat=True)
    if flow["started"] and (earlier := listed((f"“{slug}”" for slug in known), "or")):
        yield (
            f"The design turns away those who took part in {earlier}, "
            "as far as a recruiter's id or a cookie tells."
        )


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
    if flow["simulated"] == flow["started"]:
        return f"{text}. Every {role} was simulated by a script."
    scripted = f" Scripts simulated {flow['simulated']} of those who began."
    return f"{text}.{scripted * bool(flow['simulated'])}"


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
