"""What the judges did, what they could tell, and who was left out."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import takewhile
from statistics import median
from typing import Any

from django.db.models import Count, F, Q, QuerySet, TextField
from django.db.models.functions import Cast

from analysis.pairs.adaptive import FLOOR
from replays.models import HUMAN
from studies.counted import (
    analysed_judges,
    analysed_members,
    analysed_showings,
    counted_participants,
)
from studies.design.judging import TRIAL_TYPES, Judging
from studies.design.phases import JudgePhase
from studies.design.playing import Playing
from studies.findings.methods.steps import in_conditions, taken
from studies.findings.methods.words import count, counts, listed
from studies.models import CheckResult, Showing, Study, Trial
from studies.pool.audit import alike_in
from studies.pool.origins import also_players


def sentences(study: Study, phase: JudgePhase, warned_of: list[str]) -> Iterator[str]:
    answered = Trial.objects.filter(judge__in=analysed_judges(study)).exclude(answered_at=None)
    steps = taken(study, "judge", answered, "judge", _task)
    before = takewhile(lambda step: not isinstance(step, Judging), phase.steps)
    if steps and any(isinstance(step, Playing) and not step.only for step in before):
        yield "The design has judges play the game themselves before their trials."
    for task, trials in steps.items():
        yield f"In {counts(trials, 'trial')} each, {count(len(trials), 'judge')} {task}."
    if answered.filter(practice=False).exists():
        names = set(answered.filter(practice=False).values_list("step", flat=True).distinct())
        yield from _assignment(study, [step for step in phase.judging if step.name in names])
        yield "Lookalike takes an answer only once the judge has played its clips to the end."
        yield from _of_people(study, answered.filter(practice=False))
        yield from _blinding(study, warned_of)
    yield from _exclusions(study, phase)


def _task(step: Judging) -> str:
    told = " for practice" * step.practice + ", and were then told who played" * step.feedback
    return f"{step.in_methods()}{in_conditions(step.only)}{told}"


def _assignment(study: Study, steps: list[Judging]) -> Iterator[str]:
    shown = analysed_showings(study).exclude(trial__answered_at=None).order_by()
    times = dict(shown.values_list("member__clip").annotate(Count("pk")))
    clips = analysed_members(study).values_list("clip", flat=True)
    any_pairs = any({*step.pair_kinds} - {"human-agent"} for step in steps)
    sided = any(step.clips != 1 for step in steps)
    of_sources = ["sources", *["their pairings"] * any_pairs]
    if adaptive := [f"“{step.name}”" for step in steps if step.is_adaptive]:
        of_sources = ["each source's clips"]
        yield (
            f"In the step {listed(adaptive)}, pairs of sources were chosen adaptively: given the "
            "choices of those who had finished, a judge got the pairs that would tell most about "
            f"the ranking, with a floor for every pair of {FLOOR:.0%} of an even share."
        )
    kinds = {kind for step in steps for kind in step.pair_kinds}
    if kinds - {"human-human"}:
        alike = (
            ""
            if study.design.pool and study.design.pool.uploaded
            else ", so they shared a level and seed"
        )
        but = ", unless both were by players" * ("human-human" in kinds)
        yield f"The two clips of a pair were from one set{alike}{but}."
    evened = listed([*of_sources, "positions", *["sides"] * sided])
    if judged := [times.get(clip, 0) for clip in clips]:
        yield f"Assignment aimed to even out {evened}; a clip was judged {counts(judged, 'time')}."
        own = ", and none that they had played in" * study.design.has_players
        yield f"Within each step, the order was otherwise random. A judge got no set twice{own}."


def of_pairs(study: Study, found: dict[str, Any]) -> Iterator[str]:
    """How the choices and orders were analysed."""
    if not (pairs := found.get("pairs")):
        return
    lineups = [name for name, kind in TRIAL_TYPES.items() if kind.clips == "all"]
    shown = analysed_showings(study).exclude(trial__choice=None)
    if shown.filter(trial__kind__in=lineups).exists():
        apart = ", for the ranking but not for the verdict" * ("choices" in found)
        yield f"An order counted as a choice between every two of its clips{apart}."
    ties = shown.filter(trial__choice__showing=None)
    of_humans, of_agents = ties.filter(member__source=HUMAN), ties.exclude(member__source=HUMAN)
    if of_agents.filter(trial__in=of_humans.values("trial")).exists():
        yield "In the verdict from pairs, “I cannot tell” counted as half a correct choice."
    if any(row["strength"] is not None for row in pairs["sources"].values()):
        model = "a Bradley-Terry model" + " with Davidson's ties" * bool(pairs["ties"])
        yield (
            f"Strengths came from {model} of {count(pairs['pairs'], 'pair')}, with intervals that "
            f"allow for judges and {found['clustered_by']} by a two-way cluster-robust variance."
        )


def _of_people(study: Study, trials: QuerySet[Trial]) -> Iterator[str]:
    """A script's pace says nothing, and it never plays and judges."""
    timed = trials.filter(judge__simulated=False, answered_at__gte=F("shown_at"))
    seconds = defaultdict(list)
    for step, shown, answered in timed.values_list("step", "shown_at", "answered_at"):
        assert shown and answered
        seconds[step].append((answered - shown).total_seconds())
    for step, taken_in_it in sorted(seconds.items()):
        which = f" of the step “{step}”" * (len(seconds) > 1)
        yield f"The median trial{which} took {median(taken_in_it):.0f} s, with its clips."
    people = analysed_judges(study).filter(simulated=False)
    if viewings := (seen := Showing.objects.filter(trial__in=timed)).count():
        stalled = seen.alias(log=Cast("playback", TextField())).filter(log__contains='"stall"')
        yield (
            f"The video stalled in {stalled.count()} of {count(viewings, 'viewing')}. Judges used "
            "their own devices, and their screens were not recorded."
        )
    if study.design.has_players and people.exists():
        both = also_players(study, people).count()
        who = count(both, "judge") if both else "no judge"
        yield f"As far as a recruiter's id or a cookie tells, {who} had also played for the pool."


def _blinding(study: Study, warned_of: list[str]) -> Iterator[str]:
    untold = "No page told judges who played the clips that were analysed"
    if warned_of:
        yield f"{untold}, but the blinding audit warned about {listed(warned_of)}."
    elif topics := alike_in(study):
        yield f"{untold}, and an audit found the sources alike in {listed(topics)}."
    else:
        yield f"{untold}."


def _exclusions(study: Study, phase: JudgePhase) -> Iterator[str]:
    rules, attention = phase.exclude, Q(checks__kind=CheckResult.Kind.ATTENTION)
    judges = list(
        counted_participants(study)
        .filter(phase__kind="judge", turned_away="")
        .values("pk", "flags", "excluded_because", "finished_at")
        .annotate(
            given=Count("checks", filter=attention),
            failed=Count("checks", filter=attention & Q(checks__passed=False)),
        )
    )
    if not judges:
        return
    reasons = [f"were flagged as {flag}" for flag in rules.flags]
    reasons += ["did not finish"] * rules.unfinished
    most = max(judge["given"] for judge in judges)
    if most >= rules.failed_checks:
        reasons.insert(0, f"failed {rules.failed_checks} of up to {count(most, 'attention check')}")
    elif most:
        yield f"A judge got at most {count(most, 'attention check')}, too few to exclude anyone."
    if most:
        failing = sum(judge["failed"] > 0 for judge in judges)
        checked = count(sum(judge["given"] > 0 for judge in judges), "judge")
        yield f"Of {checked} who got an attention check, {failing} failed at least one."
    if reasons:
        was_frozen = study.phases.filter(kind="judge").exclude(opened_at=None).exists()
        fixed = was_frozen and not study.viewed_as_pilot
        by = "By rules fixed beforehand" if fixed else "By the design's rules"
        yield f"{by}, judges were left out if they {listed(reasons, 'or')}."
    if not rules.unfinished and any(judge["finished_at"] is None for judge in judges):
        yield "The answers of judges who did not finish were kept."
    if restored := sum(
        judge["failed"] >= rules.failed_checks or not set(judge["flags"]).isdisjoint(rules.flags)
        for judge in judges
        if judge["finished_at"] and not judge["excluded_because"]
    ):
        yield f"The researchers restored {count(restored, 'judge')} whom a rule had left out."
