"""The balance, the flags and the jobs. No rating is read here."""

from collections import Counter, defaultdict
from datetime import datetime
from functools import partial
from typing import Any

from django.db.models import Count, F, Value

from jobs.models import Job
from replays.models import FLAGGED, Run
from studies.cached_counts import Counts, People, cached_counts
from studies.database.columns import as_text
from studies.judging.assignment import is_source_by_source
from studies.judging.exposure import pairs_shown
from studies.judging.pairing import unordered
from studies.models import (
    Allocation,
    CheckResult,
    Member,
    Participant,
    Phase,
    Round,
    Seat,
    Showing,
    Study,
)


def groups(study: Study, now: datetime) -> list[dict[str, Any]]:
    """Among those who hold a place, as when the next participant is allocated."""
    holding = Participant.objects.filter(phase__study=study).holding_a_place(now)
    sizes = (
        Allocation.objects.filter(participant__in=holding)
        .values(
            "factor",
            "group",
            kind=F("participant__phase__kind"),
            pilot=F("participant__pilot"),
            simulated=F("participant__simulated"),
        )
        .annotate(size=Count("pk"))
        .order_by("-kind", "pilot", "simulated", "factor", "group")
    )
    return [*map(dict, sizes)]


def clips(study: Study, now: datetime) -> list[dict[str, Any]]:
    """How often each source's clips were judged, by judges who count and are not excluded."""
    judged, simulated = Counter[object](), Counter[object]()
    answered = cached_counts(study, "answered", _judges(study), _answered, now)
    for (clip, by_script), times in answered.items():
        judged[clip] += times
        simulated[clip] += times * by_script

    pool = Member.objects.filter(clip_set__in=study.sets.counted().ready())
    sources = defaultdict(list)
    members = pool.values_list("source", "clip__simulated", as_text("clip"))
    for source, stand_in, clip in members.distinct():
        sources[source, stand_in].append(clip)
    return [
        {
            "source": source,
            "simulated": stand_in,
            "clips": len(ids),
            "judgments": sum(judged[clip] for clip in ids),
            "by_scripts": sum(simulated[clip] for clip in ids),
            "fewest": min(judged[clip] for clip in ids),
            "most": max(judged[clip] for clip in ids),
        }
        for (source, stand_in), ids in sorted(sources.items())
    ]


def pairings(study: Study, now: datetime) -> list[dict[str, Any]]:
    """For each step in which agents or humans meet their like, how often two sources have met."""
    judging, pool = study.design.judge, study.design.pool
    if not (judging and pool):
        return []
    rows = []
    for step in judging.judging:
        if step.clips == 2 and not (step.practice or is_source_by_source(step)):
            count = partial(pairs_shown, step.name, answered=True)
            counts = cached_counts(study, f"met in {step.name}", _judges(study), count, now)
            met = Counter(dict.fromkeys(step.source_pairs(pool.sources), 0))
            for (left, right, _), times in counts.items():
                met[unordered((left, right))] += times
            times_met = sorted(met.values()) or [0]
            row = {"step": step.name, "pairings": len(met), "trials": met.total()}
            rows.append(row | {"fewest": times_met[0], "most": times_met[-1]})
    return rows


def _judges(study: Study) -> People:
    judges = Participant.objects.filter(phase__study=study, excluded_because="").counted()
    return judges.filter(phase__kind=Phase.Kind.JUDGE)


def _answered(judges: People) -> Counts:
    answered = Showing.objects.filter(
        trial__judge__in=judges, trial__practice=False, trial__answered_at__isnull=False
    )
    rows = answered.order_by().values_list(as_text("member__clip"), "trial__judge__simulated")
    return Counter({row[:-1]: row[-1] for row in rows.annotate(Count("pk"))})


def flags(study: Study) -> list[dict[str, Any]]:
    """Each flag that was raised, with how often."""
    people = Participant.objects.filter(phase__study=study)
    rounds = Round.objects.filter(
        participant__phase__study=study, run__in=Run.objects.filter(FLAGGED)
    )
    # A match's own flags say more than those of its runs.
    rounds = rounds.filter(run__match_seat=None)
    seats = (
        Seat.objects.exclude(flags=[]).order_by() if study.design.live_step else Seat.objects.none()
    )
    seats = seats.filter(match__phase__study=study)
    failed = CheckResult.objects.filter(participant__phase__study=study, passed=False)
    own, theirs = ("pilot", "simulated"), ("participant__pilot", "participant__simulated")
    excluded = people.exclude(excluded_because="").values_list(Value("excluded"), *own)
    raised: Counter[tuple[bool, bool, str, str]] = Counter()
    for subject, rows in (
        ("participants", people.exclude(flags=[]).values_list("flags", *own)),
        ("participants", excluded),
        ("runs", rounds.order_by().values_list("run__flags", *theirs)),
        ("seats in matches", seats.values_list("flags", "match__pilot", "match__simulated")),
        ("failed checks", failed.values_list("kind", *theirs)),
    ):
        for names, pilot, simulated, count in rows.annotate(Count("pk")):
            for name in names if isinstance(names, list) else [names]:
                raised[pilot, simulated, subject, name] += count
    return [
        {"pilot": pilot, "simulated": simulated, "subject": subject, "name": name, "count": count}
        for (pilot, simulated, subject, name), count in sorted(raised.items())
    ]


def jobs(study: Study, most_listed: int) -> dict[str, Any]:
    everything = Job.objects.filter(group=study.group)
    # By name, failed jobs come before running ones, and those before waiting ones.
    owed = everything.exclude(state=Job.State.DONE).order_by("state", "asked_at")
    return {
        "counts": Counter(dict(everything.values_list("state").annotate(Count("pk")))),
        "owed": owed[:most_listed],
    }
