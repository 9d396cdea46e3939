"""Each phase as it was planned and as it went: its dates, size, duration and pay."""

import json
from collections import Counter
from datetime import UTC, datetime
from typing import Any

import numpy as np
from django.db.models import Max, Min
from django.db.models.functions import Coalesce
from django.utils.text import capfirst

from analysis.verdict import PAIR_MARGIN, default_margin
from studies.design.live import Live
from studies.design.pay import Pay
from studies.design.phases import JudgePhase, PhaseDesign
from studies.design.schema import Design
from studies.findings.covered import Covered
from studies.findings.live.frozen import frozen_test
from studies.findings.methods.words import count, listed
from studies.findings.review.cohorts import included
from studies.findings.review.statements import statements_of
from studies.findings.review.stopping import finishers, stopping_rule
from studies.models import Phase
from studies.recruiting.prolific.paying.paid import bonuses_paid


def phase_records(covered: Covered) -> list[dict[str, Any]]:
    return [_record(covered, phase) for phase in covered.study.phases.all()]


def moment(at: datetime | None) -> str | None:
    return at.astimezone(UTC).isoformat(timespec="seconds") if at else None


def margins_of(judge: JudgePhase) -> list[str]:
    scored = [step for step in judge.judging if not step.practice]
    # Only a pair of a human and an agent bears on the verdict.
    given = {s.gives() for s in scored if not s.pair_kinds or "human-agent" in s.pair_kinds}
    margins = {
        "ratings": f"±{judge.rating_margin:.4g} for ratings",
        "choices": f"±{judge.pair_margin:g} for choices in pairs",
    }
    return [margin for evidence, margin in margins.items() if evidence in given]


def exclusions_of(phase: PhaseDesign) -> list[str]:
    rules = phase.exclude
    checks = count(rules.failed_checks, "failed attention check")
    of_judges = [*rules.flags, *["not finishing"] * rules.unfinished]
    return [checks] * phase.has_attention_checks + of_judges * isinstance(phase, JudgePhase)


def _record(covered: Covered, phase: Phase) -> dict[str, Any]:
    study, design = covered.study, covered.study.design.phases[phase.kind]
    is_pilot, began = study.viewed_as_pilot, covered.participants.filter(phase=phase)
    span = began.aggregate(first=Min("consented_at"), last=Max(Coalesce("finished_at", "seen_at")))
    reached = Counter(
        included(Covered.whole(study), phase.kind).values_list("simulated", "condition")
    )
    people = included(covered, phase.kind).filter(simulated=False)
    # Not if the server's clock was set back in between.
    minutes = [
        (end - start).total_seconds() / 60
        for start, end in people.values_list("consented_at", "finished_at")
        if end and end >= start
    ]
    duration = _duration(minutes)
    has_people = began.filter(simulated=False).exists()
    bonuses = None if is_pilot else bonuses_paid(phase)
    return {
        "kind": phase.kind,
        "phase": str(phase),
        "state": phase.state,
        "first": moment(span["first"]),
        "last": moment(span["last"]),
        # Scripts, and people in a pilot, can enter without the recruiter.
        "recruiter": str(design.recruiter.label) if has_people and not is_pilot else None,
        "planned": None if is_pilot else design.quota,
        "finished": None if is_pilot else finishers(phase),
        "stopping_rule": None if is_pilot else stopping_rule(phase),
        "statements": statements_of(phase),
        **(_margins(study.design) if phase.kind == Phase.Kind.JUDGE else {}),
        **(_live_margin(design.live) if design.live else {}),
        "people": sum(n for (simulated, _), n in reached.items() if not simulated),
        "scripts": sum(n for (simulated, _), n in reached.items() if simulated),
        "conditions": [
            {"name": name, "n": reached[False, name] + reached[True, name]}
            for name in design.conditions
        ],
        "expected_minutes": design.minutes,
        "duration": duration,
        "pay": None if is_pilot else _pay(_with_bonuses(design.pay, bonuses), duration),
        "bonuses_paid": bonuses,
        "pay_was_amended": not is_pilot and _paid_otherwise(covered, phase, design.pay),
        "frozen": None if is_pilot or not phase.registration else _frozen(covered, phase),
    }


def _margins(design: Design) -> dict[str, Any]:
    judge = design.judge
    assert judge and design.pool
    default = default_margin((1, len(judge.rating.labels)))
    return {
        "margins": margins_of(judge) if design.pool.has_humans else [],
        "margins_are_defaults": (judge.rating_margin, judge.pair_margin) == (default, PAIR_MARGIN),
    }


def _live_margin(step: Live) -> dict[str, Any]:
    return {
        "margins": [f"±{step.rating_margin:.4g} for ratings of partners"],
        "margins_are_defaults": step.rating_margin == default_margin((1, len(step.rating.labels))),
    }


def _duration(minutes: list[float]) -> dict[str, Any] | None:
    if not minutes:
        return None
    lower, median, upper = map(float, np.quantile(minutes, [0.25, 0.5, 0.75]))
    return {"n": len(minutes), "median": median, "lower_quartile": lower, "upper_quartile": upper}


def _with_bonuses(pay: Pay | None, paid: dict[str, Any] | None) -> Pay | None:
    """A stated mean stands, since it may include bonuses that were paid by hand."""
    if pay and paid and pay.mean_bonus is None and pay.currency == paid["currency"]:
        return pay.model_copy(update={"mean_bonus": paid["mean"]})
    return pay


def _pay(pay: Pay | None, duration: dict[str, Any] | None) -> dict[str, Any] | None:
    if not pay:
        return None
    said = [f"{pay.amount:,.2f} {pay.currency}"] if pay.amount else []
    said += [f"a mean bonus of {pay.mean_bonus:,.2f} {pay.currency}"] if pay.mean_bonus else []
    said += [pay.other] if pay.other else []
    if not said and pay.amount is None:
        return None
    hours = duration["median"] / 60 if duration else 0
    return pay.model_dump() | {
        "in_words": str(capfirst(listed(said))) or "Unpaid",
        "hourly": pay.total / hours if pay.total and hours else None,
    }


def _paid_otherwise(covered: Covered, phase: Phase, pay: Pay | None) -> bool:
    """Whether anyone began under a version that stated another amount."""
    begun = covered.study.versions.filter(
        pk__in=covered.participants.filter(phase=phase).values("version")
    )
    stated = (version.design.phases[phase.kind].pay for version in begun)
    return any(each and each.amount not in (None, pay and pay.amount) for each in stated)


def _frozen(covered: Covered, phase: Phase) -> dict[str, Any]:
    study, record = covered.study, phase.registration
    design, text = study.versions.get(number=record["version"]).design, json.loads(record["text"])
    found: dict[str, Any] = {
        "at": moment(phase.opened_at),
        "version": record["version"],
        "sha256": record["sha256"],
        "exclusions": exclusions_of(design.phases[phase.kind]),
        "waived": [study.mask(problem) for problem in record.get("waived", [])],
    }
    if "shortfall" in record:
        found["shortfall"] = record["shortfall"]
    if live := frozen_test(phase):
        found["live"] = live
    if phase.kind == Phase.Kind.JUDGE and design.judge and design.pool:
        rates = any(step.gives() == "ratings" for step in design.judge.judging)
        found |= {
            "question": study.mask(design.judge.rating.text) if rates else None,
            "sources": design.pool.sources,
            "control": design.pool.control_source,
            "primary": design.judge.primary,
            "margins": margins_of(design.judge) if design.pool.has_humans else [],
            "interval": design.judge.interval_method,
            "clips": len(text.get("clips", [])),
            # A demo opens without that item of the checklist.
            "size_was_simulated": "shortfall" in record
            or not (design.demo or any(each.startswith("Power:") for each in found["waived"])),
        }
    return found
