"""What every page reads, in plain SQL: the ORM takes longer to write a join than to run it."""

from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any, Generic, TypeVar, cast
from weakref import WeakKeyDictionary

from django.db import DEFAULT_DB_ALIAS, connection
from django.db.models import Model

from replays.models import Clip
from studies.models import Member, Participant, Phase, Showing, Study, Trial, Version

M = TypeVar("M", bound=Model)


class Columns(Generic[M]):
    """A model's part of a SELECT, and of its rows. A field that is left out is deferred."""

    def __init__(self, model: type[M], alias: str, without: tuple[str, ...] = ()) -> None:
        self._model = model
        self._fields = [field for field in model._meta.fields if field.name not in without]
        self._names = [field.attname for field in self._fields]
        self.sql = ", ".join(f'{alias}."{field.column}"' for field in self._fields)

    def take(self, row: Iterator[Any]) -> M:
        return self._model.from_db(DEFAULT_DB_ALIAS, self._names, [*map(_read, self._fields, row)])


def _read(field: Any, stored: Any) -> Any:
    if hasattr(field, "from_db_value"):
        return field.from_db_value(stored, None, connection)
    value = field.to_python(stored)
    # SQLite keeps no time zone.
    return value.replace(tzinfo=value.tzinfo or UTC) if isinstance(value, datetime) else value


# The queries that each connection to PostgreSQL has planned.
_planned: WeakKeyDictionary[object, list[str]] = WeakKeyDictionary()


def _rows(sql: str, *values: object) -> list[Any]:
    """PostgreSQL takes longer to plan these joins than to run them, so it keeps their plans."""
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            planned = _planned.setdefault(connection.connection, [])
            if sql not in planned:
                numbered = tuple(f"${at}" for at, _ in enumerate(values, 1))
                cursor.execute(f"PREPARE page_{len(planned)} AS {sql % numbered}")
                planned.append(sql)
            sql = f"EXECUTE page_{planned.index(sql)}({', '.join(['%s'] * len(values))})"
        cursor.execute(sql, cast(Any, values))
        return list(cursor.fetchall())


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
        for row in map(iter, _rows(sql, slug, kind, browser)):
            participant = _PARTICIPANT.take(row)
            participant.version, participant.phase = _VERSION.take(row), _PHASE.take(row)
            participant.phase.study = _STUDY.take(row)
            return participant
    return None


_SHOWING, _TRIAL = Columns(Showing, "showing"), Columns(Trial, "trial")
_MEMBER, _CLIP = Columns(Member, "member"), Columns(Clip, "clip", without=("overlays", "original"))
_AHEAD = f"""
    SELECT {_SHOWING.sql}, {_TRIAL.sql}, {_MEMBER.sql}, {_CLIP.sql}, clip_set.dropped_because,
        EXISTS (SELECT 1 FROM replays_lostfile WHERE name = clip.file)
    FROM studies_trial trial
    JOIN studies_showing showing ON showing.trial_id = trial.id
    JOIN studies_member member ON member.id = showing.member_id
    JOIN studies_clipset clip_set ON clip_set.id = member.clip_set_id
    JOIN replays_clip clip ON clip.id = member.clip_id
    WHERE trial.judge_id = %s AND trial.step = %s AND trial.left_at IS NULL
    ORDER BY trial.number, showing.side LIMIT %s
"""


def showings_ahead(judge: Participant, step: str, most_clips: int) -> Iterator[Any]:
    """Those of the next two trials at least. Each says whether its clip is `dropped` or `lost`."""
    for row in map(iter, _rows(_AHEAD, judge.pk.hex, step, 2 * most_clips)):
        showing: Any = _SHOWING.take(row)
        showing.trial, showing.member = _TRIAL.take(row), _MEMBER.take(row)
        showing.member.clip = _CLIP.take(row)
        showing.dropped, showing.lost = row
        yield showing


_SEQUENCE = """
    SELECT number, left_at IS NOT NULL FROM studies_trial
    WHERE judge_id = %s AND step = %s AND (answered_at IS NOT NULL OR left_at IS NULL)
    ORDER BY number
"""


def trial_sequence(judge: Participant, step: str) -> list[tuple[int, bool]]:
    """Each trial's number, and whether it has been left. Those that were given up leave a gap."""
    return _rows(_SEQUENCE, judge.pk.hex, step)
