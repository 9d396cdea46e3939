"""Who took part, and what they said of themselves."""

from datetime import datetime

import pandas as pd
from django.db.models import Q, QuerySet

from replays.models import Run
from studies.counted import analysed_judges
from studies.database.frames import frame, numbered
from studies.export.files import audio_path
from studies.export.scope import Scope
from studies.models import Allocation, Answer, CheckResult, ClipSet, Participant
from studies.models.participants import without_remark
from studies.models.surveys import Handover
from studies.recruiting import demographics

_WHO = {"participant": "participant", "simulated": "participant__simulated"}


def participants(scope: Scope) -> pd.DataFrame:
    """Also the players of reused runs, and those outside a pilot whose runs its judges saw."""
    players = scope.sets.values("round__participant")
    rows = Participant.objects.filter(Q(pk__in=scope.participants) | Q(pk__in=players))
    reused, rows = rows.exclude(phase__study=scope.study), rows.filter(phase__study=scope.study)
    table = frame(
        rows.order_by("consented_at"),
        participant="id",
        phase="phase__kind",
        simulated="simulated",
        version="version__number",
        condition="condition",
        allows_audio="allows_audio",
        allows_sharing="allows_sharing",
        allows_reuse="allows_reuse",
        consented_at="consented_at",
        finished_at="finished_at",
        turned_away="turned_away",
        flags="flags",
        excluded_because="excluded_because",
        completion_code="completion_code",
        pilot="pilot",
    )
    phases = {each.number: each.design.phases for each in scope.study.versions.all()}
    theirs = (phases[number][kind] for number, kind in table[["version", "phase"]].to_numpy())
    table = table.assign(
        excluded_because=table["excluded_because"].map(scope.why_excluded),
        recruiter=[phase.recruiter.in_export() for phase in theirs],
    )
    rows_of_both = [*table.to_dict("records"), *_reused(reused).to_dict("records")]
    columns = [*table.columns, "from_study"]
    filled = [[row.get(name) for name in columns] for row in rows_of_both]
    return pd.DataFrame(filled, columns=columns, dtype=object)


def _reused(players: QuerySet[Participant]) -> pd.DataFrame:
    """They lent their runs. All else about them stays in their own study."""
    table = frame(
        players.order_by("consented_at"),
        participant="id",
        phase="phase__kind",
        simulated="simulated",
        allows_sharing="allows_sharing",
        allows_reuse="allows_reuse",
        excluded_because="excluded_because",
        pilot="pilot",
        from_study="phase__study__slug",
    )
    return table.assign(excluded_because=table["excluded_because"].map(without_remark))


def steps(scope: Scope) -> pd.DataFrame:
    """Those that each participant has reached. A step begins when the one before it is left."""
    rows = []
    for person in scope.participants.prefetch_related("phase", "version").order_by("consented_at"):
        began: datetime | None = person.consented_at
        for position, step in enumerate(person.steps[: person.position + 1], 1):
            written = person.left_steps_at.get(step.name)
            left = datetime.fromisoformat(written) if written else None
            # Unknown also if the server's clock was set back in between.
            seconds = None
            if left and began and left >= began:
                seconds = round((left - began).total_seconds(), 3)
            rows.append((person.pk, person.simulated, step.name, position, began, left, seconds))
            began = left
    columns = ["participant", "simulated", "step", "position", "began_at", "left_at", "seconds"]
    return pd.DataFrame(rows, columns=columns, dtype=object)


def answers(scope: Scope) -> pd.DataFrame:
    """A question with several choices ticked has a row for each."""
    rows = Answer.objects.filter(participant__in=scope.participants).order_by("pk")
    if scope.for_sharing:
        rows = rows.exclude(step=demographics.STEP)
    table = frame(rows, **_WHO, step="step", question="question", answer="value")
    return numbered(table.explode("answer"), "participant", "step", "question")


def surveys(scope: Scope) -> pd.DataFrame:
    rows = Handover.objects.filter(participant__in=scope.participants)
    own = {name: name for name in ("step", "opened_at", "ended_at", "outcome")}
    return frame(rows, **_WHO, **own, survey_key="key")


def checks(scope: Scope) -> pd.DataFrame:
    rows = CheckResult.objects.filter(participant__in=scope.participants).order_by("pk")
    return frame(
        rows, **_WHO, kind="kind", step="step", check="name", attempt="attempt", passed="passed"
    )


def groups(scope: Scope) -> pd.DataFrame:
    rows = Allocation.objects.filter(participant__in=scope.participants).order_by("pk")
    return frame(rows, **_WHO, factor="factor", group="group")


def takes(scope: Scope) -> pd.DataFrame:
    table = frame(
        scope.takes,
        take="pk",
        participant="speaker",
        simulated="speaker__simulated",
        trial="trial",
        run="round__run",
        while_playing="live",
    )
    paths = {take.pk: audio_path(take) for take in scope.voices.only("container")}
    return table.assign(file=table["take"].map(paths))


def exclusions(scope: Scope) -> pd.DataFrame:
    unused_judge = Q(phase__kind="judge") & ~Q(pk__in=analysed_judges(scope.study))
    people = scope.participants.filter(unused_judge | ~Q(excluded_because="", turned_away=""))
    dropped = scope.sets.exclude(pk__in=scope.sets.kept()).order_by("created_at")
    flagged = scope.runs.exclude(flags=[]).only("simulated", "flags")
    reasons: list[tuple[str, Participant | ClipSet | Run, object]] = [
        *(("participant", each, _why(each, scope)) for each in people.order_by("consented_at")),
        *(("set", each, _why_lost(each, scope)) for each in dropped),
        *(("run", each, each.flags) for each in flagged),
    ]
    rows = [(unit, each.pk, each.simulated, reason) for unit, each, reason in reasons]
    return pd.DataFrame(rows, columns=["unit", "id", "simulated", "reason"], dtype=object)


def _why_lost(clip_set: ClipSet, scope: Scope) -> str:
    because = scope.why_dropped(clip_set.dropped_because, clip_set.dropped_by_hand)
    return because or "its player was excluded"


def _why(participant: Participant, scope: Scope) -> str:
    if participant.turned_away:
        return f"turned away: {participant.turned_away}"
    return scope.why_excluded(participant.excluded_because) or "did not finish"
