"""What every page asks, in plain SQL: the ORM takes longer to write a query than to run it."""

from datetime import datetime
from typing import Any, NamedTuple
from uuid import UUID

from django.db import connection

from replays.models import Clip
from studies.database.columns import Columns
from studies.database.plans import rows_of
from studies.models import Member, Participant, Phase, Showing, Study, Trial, Version

_PARTICIPANT, _VERSION = Columns(Participant, "person"), Columns(Version, "version")
_PHASE, _STUDY = Columns(Phase, "phase", without=("registration",)), Columns(Study, "study")
_IN_PHASE = f"""
    SELECT {_PARTICIPANT.sql}, {_VERSION.sql}, {_PHASE.sql}, {_STUDY.sql}
    FROM studies_participant person
    JOIN studies_version version ON version.id = person.version_id
    JOIN studies_phase phase ON phase.id = person.phase_id
    JOIN studies_study study ON study.id = phase.study_id
    WHERE study.slug = %s AND phase.kind = %s
"""


def locked_participant(slug: str, kind: str, browser: str) -> Participant | None:
    # On SQLite, the transaction holds the only lock there is.
    lock = "FOR NO KEY UPDATE OF person" if connection.vendor == "postgresql" else ""
    for column in "browser", "second_browser":
        sql = f"{_IN_PHASE} AND person.{column} = %s {lock}"
        for row in map(iter, rows_of(sql, slug, kind, browser)):
            participant = _PARTICIPANT.take(row)
            participant.version, participant.phase = _VERSION.take(row), _PHASE.take(row)
            participant.phase.study = _STUDY.take(row)
            return participant
    return None


_PHASE_AT = f"""
    SELECT {_PHASE.sql}, {_STUDY.sql}, {_VERSION.sql}
    FROM studies_phase phase
    JOIN studies_study study ON study.id = phase.study_id
    JOIN studies_version version ON version.study_id = study.id
    WHERE study.slug = %s AND phase.kind = %s
        AND version.number = (SELECT MAX(number) FROM studies_version WHERE study_id = study.id)
"""


def phase_at(slug: str, kind: str) -> Phase | None:
    """With its study, and that study's latest version."""
    for row in map(iter, rows_of(_PHASE_AT, slug, kind)):
        phase = _PHASE.take(row)
        phase.study = study = _STUDY.take(row)
        study.version = _VERSION.take(row)
        return phase
    return None


_SHOWING, _TRIAL = Columns(Showing, "showing"), Columns(Trial, "trial")
_MEMBER, _CLIP = Columns(Member, "member"), Columns(Clip, "clip", without=("overlays", "original"))
_AHEAD = f"""
    SELECT trial.number, CAST(showing.id AS text),
        {_SHOWING.sql}, {_MEMBER.sql}, {_CLIP.sql}, clip_set.dropped_because,
        EXISTS (SELECT 1 FROM replays_lostfile WHERE name = clip.file), {_TRIAL.sql}
    FROM studies_trial trial
    JOIN studies_showing showing ON showing.trial_id = trial.id
    JOIN studies_member member ON member.id = showing.member_id
    JOIN studies_clipset clip_set ON clip_set.id = member.clip_set_id
    JOIN replays_clip clip ON clip.id = member.clip_id
    WHERE trial.judge_id = %s AND trial.step = %s AND trial.left_at IS NULL
    ORDER BY trial.number, showing.side LIMIT %s
"""


class Ahead(NamedTuple):
    trial: Trial
    # Each says whether its clip is `dropped` or `lost`.
    showings: list[Any]
    # The ids of the showings in the trial after it.
    following: list[UUID]


def trial_ahead(judge: Participant, step: str, most_clips: int) -> Ahead | None:
    """The first that has clips and has not been left."""
    if not (rows := rows_of(_AHEAD, judge.pk.hex, step, 2 * most_clips)):
        return None
    due, showings = rows[0][0], list[Any]()
    for row in (iter(rest) for number, _, *rest in rows if number == due):
        showing: Any = _SHOWING.take(row)
        showing.member = _MEMBER.take(row)
        showing.member.clip = _CLIP.take(row)
        showing.dropped, showing.lost = next(row), next(row)
        showing.trial = showings[0].trial if showings else _TRIAL.take(row)
        showings.append(showing)
    following = [UUID(pk) for number, pk, *_ in rows if number == due + 1]
    return Ahead(showings[0].trial, showings, following)


def note_shown(trial: Trial, now: datetime) -> None:
    trial.shown_at = now
    time = Trial._meta.get_field("shown_at").get_db_prep_save(now, connection)
    with connection.cursor() as cursor:
        cursor.execute("UPDATE studies_trial SET shown_at = %s WHERE id = %s", [time, trial.pk.hex])


_SEQUENCE = """
    SELECT number, left_at IS NOT NULL, answered_at IS NOT NULL FROM studies_trial
    WHERE judge_id = %s AND step = %s ORDER BY number
"""


def trial_sequence(judge: Participant, step: str) -> list[tuple[int, bool, bool]]:
    """Each trial's number, whether it has been left, and whether it has been answered."""
    return rows_of(_SEQUENCE, judge.pk.hex, step)
