"""All that is stored about one participant, for them to keep."""

import io
import json
import zipfile
from collections.abc import Iterator, Sequence
from datetime import timedelta
from pathlib import Path
from typing import IO, Any

from django.core.serializers.json import DjangoJSONEncoder
from django.db.models import Q
from django.http import HttpResponse
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from replays.models import Footage
from replays.storage.base import FileLost
from studies.consent.terms import agreed_by
from studies.languages.choice import language_of
from studies.media.bundles import add_to
from studies.media.names import PATH
from studies.models import (
    Annotation,
    Choice,
    Judgment,
    Match,
    Note,
    Participant,
    PartnerRating,
    Recruit,
    Showing,
    Submission,
)
from studies.pool.origins import studies_reusing

# After this, someone who has not rated their partner is taken never to.
HELD_BACK_FOR = timedelta(days=1)


def own_data_response(participant: Participant, *, complete: bool = False) -> HttpResponse:
    """Unless it is `complete`, it holds back a match whose partner they are about to rate."""
    with translation.override(language_of(participant)):
        _write(participant, archive := io.BytesIO(), [] if complete else _to_rate(participant))
    headers = {"Content-Disposition": 'attachment; filename="my-data.zip"'}
    return HttpResponse(archive.getvalue(), "application/zip", headers=headers)


def _to_rate(person: Participant) -> list[int]:
    """Their seats. Only a human partner can withdraw, so a missing run would tell on them."""
    if not person.phase_design.live:
        return []
    unrated = person.seats.filter(rating=None, match__drawn_at__gt=timezone.now() - HELD_BACK_FOR)
    return list(unrated.exclude(match__state=Match.State.VOID).values_list("pk", flat=True))


def _write(participant: Participant, file: IO[bytes], held_back: Sequence[int]) -> None:
    data = _data(participant, held_back)
    if held_back:
        data["held_back"] = _(
            "Your latest game is added once you have answered about your partner, or after a day."
        )
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        text = json.dumps(data, cls=DjangoJSONEncoder, indent=2, ensure_ascii=False)
        archive.writestr("my-data.json", text)
        shown = participant.study.media.filter(name__in=PATH.findall(agreed_by(participant).text))
        add_to(archive, shown, _("This picture or video is not available."))
        for number, take in enumerate(participant.takes.exclude(file="").order_by("created_at"), 1):
            try:
                with take.file.open("rb") as audio:
                    archive.writestr(f"my-voice-{number}.{take.container}", audio.read())
            except FileLost:
                lost = _("This recording was lost from our storage.")
                archive.writestr(f"my-voice-{number}.txt", lost)
        films = Footage.objects.filter(run__round__participant=participant).order_by("run__round")
        for number, film in enumerate(films, 1):
            try:
                with film.file.open("rb") as video:
                    archive.writestr(f"my-run-{number}{Path(film.file.name).suffix}", video.read())
            except FileLost:
                lost = _("This recording was lost from our storage.")
                archive.writestr(f"my-run-{number}.txt", lost)


def _runs(person: Participant, held_back: Sequence[int]) -> Iterator[dict[str, Any]]:
    fields = (
        *("game", "goal", "level__name", "seed", "keys", "log", "flags", "score"),
        *("device", "fps", "lag_ms", "dropped_frames", "match_seat"),
    )
    for run in person.rounds.values("step", "number", *(f"run__{name}" for name in fields)):
        if (seat := run.pop("run__match_seat")) not in held_back:
            # A match's log holds the partner's keys, and says who that was.
            yield run | {"run__log": {}} if seat else run


def _data(person: Participant, held_back: Sequence[int] = ()) -> dict[str, Any]:
    """Nothing here names a clip or its source: a judge may read this in the middle of a study."""
    shown = {"trial__judge": person, "trial__shown_at__isnull": False}
    mine = Q(showing__trial__judge=person)
    showings = Showing.objects.filter(trial__judge=person)
    trial = ("showing__trial__step", "showing__trial__number", "showing__side")
    about_me = ("consented_at", "allows_audio", "allows_sharing", "finished_at", "condition")
    terms, seats = agreed_by(person), person.seats.exclude(pk__in=held_back)
    names = [*Recruit.objects.filter(participant=person).values_list("name", flat=True)]
    submissions = Submission.objects.filter(listing__phase=person.phase_id, name__in=names)
    return {
        "format": 1,
        "study": person.version.design.title,
        "consent": terms.text,
        "consent_version": person.version.number,
        "consent_language": terms.language,
        "minimum_age": terms.minimum_age,
        "retention_days": terms.retention_days,
        **{name: getattr(person, name) for name in (*about_me, "flags", "excluded_because")},
        "allows_reuse": person.allows_reuse,
        "runs_reused_in": [each.title for each in studies_reusing(person)],
        "recognised_as_a_player_of": [each.study.title for each in person.played_as.all()],
        "recruiter_id": names,
        "submissions": [*submissions.values("prolific_id", "status", "code")],
        "left_steps_at": person.left_steps_at,
        "completion_code": person.completion_code,
        "groups": dict(person.allocations.values_list("factor", "group")),
        "answers": [*person.answers.values("step", "question", "value")],
        "outside_questionnaires": [*person.handovers.values("step", "key", "opened_at", "outcome")],
        "checks": [*person.checks.values("step", "name", "attempt", "passed")],
        "runs": [*_runs(person, held_back)],
        "partner_ratings": [
            *PartnerRating.objects.filter(seat__participant=person).values(
                "seat__round_number", "rating", "reason", "answers"
            )
        ],
        "matches": [*seats.values("round_number", "seconds_waited", "round_trip_ms")],
        "viewings": [
            *Showing.objects.filter(**shown).values(
                "trial__step", "trial__number", "side", "playback", "answer"
            )
        ],
        "ratings": [*Judgment.objects.filter(mine).values(*trial, "rating", "reason", "answers")],
        "choices": [*Choice.objects.filter(mine).values(*trial, "confidence", "reason", "answers")],
        "could_not_tell": [
            *Choice.objects.filter(trial__judge=person, showing=None).values(
                "trial__step", "trial__number", "reason", "answers"
            )
        ],
        "marks": [*Annotation.objects.filter(mine).values(*trial, "start", "end", "human_like")],
        "notes": [
            *Note.objects.filter(Q(showing__in=showings) | Q(round__in=person.rounds.all())).values(
                *trial, "start", "end", "text", "seems", "x", "y"
            )
        ],
    }
