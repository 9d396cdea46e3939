"""The matches of a live test, and what people made of their partners."""

import pandas as pd
from django.db.models import Q

from studies.database.frames import frame, numbered
from studies.export.scope import Scope
from studies.findings.live.rounds import as_ratings, live_rounds
from studies.models import Seat

_OF_A_RATING = [
    *("match", "seat", "draw", "judge", "condition", "round", "source", "partner"),
    *("simulated_judge", "simulated_partner"),
]


def matches(scope: Scope) -> pd.DataFrame:
    return frame(
        scope.matches.order_by("drawn_at", "pk"),
        match="pk",
        draw="draw",
        step="step",
        simulated="simulated",
        level="level",
        seed="seed",
        randomised="randomised",
        state="state",
        flags="flags",
        drawn_at="drawn_at",
        starts_at="starts_at",
        ended_at="ended_at",
    )


def seats(scope: Scope) -> pd.DataFrame:
    rows = Seat.objects.filter(match__in=scope.matches).filter(
        Q(participant=None) | Q(participant__in=scope.participants)
    )
    table = frame(
        rows.annotate(has_run=Q(run__in=scope.runs)).order_by("pk"),
        seat_id="pk",
        match="match",
        seat="number",
        participant="participant",
        source="source",
        partner_source="partner_source",
        scripted="match__simulated",
        simulated="participant__simulated",
        round="round_number",
        replacement="replacement",
        run="run",
        has_run="has_run",
        seconds_waited="seconds_waited",
        late_ticks="late_ticks",
        round_trip_ms="round_trip_ms",
        flags="flags",
        score="score",
    )
    rounds = live_rounds(scope.covered)
    left_out = {} if scope.study.design.squad else dict(rounds[["seat_id", "left_out"]].values)
    scores = [score or {} for score in table.pop("score")]
    table["simulated"] = table.pop("scripted").astype(bool) | table["simulated"].astype(bool)
    table["run"] = table["run"].where(table.pop("has_run").astype(bool), None)
    table["left_out"] = pd.Series(map(left_out.get, table.pop("seat_id")), dtype=object)
    return table.join(pd.DataFrame(scores, columns=["points", "collection"], dtype=object))


def partner_ratings(scope: Scope) -> pd.DataFrame:
    return _about(scope, "rating", "reason", "answered_at", "left_out")


def partner_answers(scope: Scope) -> pd.DataFrame:
    """To the step's own questions."""
    table = _about(scope, "answers")
    table["answers"] = [list(answers.items()) for answers in table["answers"]]
    table = table.explode("answers").dropna(subset="answers").reset_index(drop=True)
    pairs = table.pop("answers").tolist()
    table = table.join(pd.DataFrame(pairs, columns=["question", "answer"], dtype=object))
    return numbered(table.explode("answer"), "match", "seat", "question")


def _about(scope: Scope, *more: str) -> pd.DataFrame:
    rated = as_ratings(live_rounds(scope.covered))
    return rated[[*_OF_A_RATING, *more]].assign(
        simulated=rated["simulated_judge"] | rated["simulated_partner"],
        analysed=rated["left_out"] == "",
    )
