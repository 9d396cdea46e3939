"""What judges saw and said. Each row says whether it is analysed, and carries its clip's source."""

from functools import partial
from typing import Any

import pandas as pd
from django.db.models import Q, QuerySet

from studies.counted import analysed_showings
from studies.database.frames import frame, numbered
from studies.design.judging import TRIAL_TYPES
from studies.export.scope import Scope
from studies.judging.trials.base import OwnTable
from studies.models import Choice, Judgment, Note, Showing
from studies.pool.repeats import with_same_run

NOTE_COLUMNS = {
    "start": "start",
    "end": "end",
    "note": "text",
    "seems": "seems",
    "origin": "origin",
    "heard": "utterance__heard",
    "utterance": "utterance",
    "take": "utterance__take",
    "audio_start": "utterance__start",
    "audio_end": "utterance__end",
}

_SHOWING = {
    "trial": "trial",
    "side": "side",
    "judge": "trial__judge",
    "condition": "trial__judge__condition",
    "step": "trial__step",
    "position": "trial__number",
    "practice": "trial__practice",
    "set": "member__clip_set",
    "challenge": "member__clip_set__challenge",
    "clip": "member__clip",
    "source": "member__source",
    "player": "member__player",
    "simulated_judge": "trial__judge__simulated",
    "simulated_clip": "member__clip_set__simulated",
}


def _about(scope: Scope, rows: QuerySet[Any], via: str = "showing__", **more: str) -> pd.DataFrame:
    """Rows that each belong to a showing, which `via` leads to."""
    rows = rows.filter(**{f"{via}pk__in": scope.showings})
    rows = rows.annotate(analysed=Q(**{f"{via}pk__in": analysed_showings(scope.study)}))
    order = ("trial__judge__consented_at", "trial__shown_at", "trial__number", "side")
    table = frame(
        rows.order_by(*(via + field for field in order), "pk"),
        **{column: via + field for column, field in _SHOWING.items()},
        analysed="analysed",
        **more,
    )
    table = with_same_run(table, scope.study)
    return table.assign(simulated=table["simulated_judge"] | table["simulated_clip"])


def showings(scope: Scope) -> pd.DataFrame:
    return _about(
        scope,
        scope.showings.exclude(trial__shown_at=None),
        via="",
        trial_type="trial__kind",
        shown_at="trial__shown_at",
        answered_at="trial__answered_at",
        seconds_to_answer="trial__seconds_to_answer",
        watched="watched",
    )


def playback(scope: Scope) -> pd.DataFrame:
    table = _about(scope, scope.showings.exclude(playback=[]), via="", events="playback")
    table = table[["trial", "side", "simulated", "events"]].explode("events", ignore_index=True)
    columns = ["event", "clip_seconds", "page_seconds"]
    events = pd.DataFrame(table.pop("events").tolist(), columns=columns)
    return numbered(table.join(events), "trial", "side")


def ratings(scope: Scope) -> pd.DataFrame:
    return _about(scope, Judgment.objects.all(), rating="rating", reason="reason")


def of_a_trial_type(own: OwnTable, scope: Scope) -> pd.DataFrame:
    if own.rows:
        return own.rows(partial(_about, scope))
    kinds = [name for name, kind in TRIAL_TYPES.items() if getattr(kind, "table", None) is own]
    answered = scope.showings.filter(trial__kind__in=kinds).exclude(answer={})
    table = _about(scope, answered, via="", answer="answer")
    answers = [dict.fromkeys(own.columns) | answer for answer in table.pop("answer")]
    return table.join(pd.DataFrame(answers, dtype=object))


def trial_answers(scope: Scope) -> pd.DataFrame:
    """To a step's own questions. They are about the clip chosen, or about both if neither was."""
    tables = [
        _about(scope, model.objects.exclude(answers={}), answers="answers")
        for model in (Judgment, Choice)
    ]
    ties = Choice.objects.filter(showing=None).exclude(answers={})
    tied = Showing.objects.filter(trial__choice__in=ties)
    tables.append(_about(scope, tied, via="", answers="trial__choice__answers"))
    table = pd.concat(tables, ignore_index=True)
    table["answers"] = table["answers"].map(lambda answers: list(answers.items()))
    table = table.explode("answers", ignore_index=True)
    pairs = pd.DataFrame(
        table.pop("answers").tolist(), columns=["question", "answer"], dtype=object
    )
    return numbered(table.join(pairs).explode("answer"), "trial", "side", "question")


def notes(scope: Scope) -> pd.DataFrame:
    more = {"about_both": "utterance__about_both", "x": "x", "y": "y", "note_id": "pk"}
    return _about(scope, Note.objects.all(), **NOTE_COLUMNS, **more)
