"""When each viewing was first marked as a machine, or how long it went unmarked."""

from collections.abc import Iterable
from enum import StrEnum
from typing import Any

import numpy as np
import pandas as pd
from django.db.models import Exists, OuterRef, QuerySet, Subquery

from replays.units import TICKS_PER_SECOND
from studies.counted import counted_members
from studies.database.frames import frame
from studies.design.judging import TRIAL_TYPES, Judging
from studies.models import Annotation, Note, Showing, Study, Take

# A video's last frame begins a little before its end.
END_SECONDS = 0.1

_NOTED = Note.objects.filter(showing=OuterRef("pk"), seems=Note.Seems.MACHINE)
_HELD = Annotation.objects.filter(showing=OuterRef("pk"), human_like=False)
_SPOKEN = Exists(Take.objects.filter(trial=OuterRef("trial")))


class Instrument(StrEnum):
    """Holding a key costs less than typing, and several clips share a judge's attention."""

    ANNOTATIONS = "annotations"
    NOTES = "notes"
    NOTES_AMONG_SEVERAL = "notes_among_several"


def first_marks(study: Study, showings: QuerySet[Showing]) -> pd.DataFrame:
    """One row for each of these showings in which the judge could have marked the clip."""
    answered = showings.exclude(trial__answered_at=None).order_by("trial", "side")
    table = frame(
        answered.annotate(spoken=_SPOKEN, noted=_earliest(_NOTED), held=_earliest(_HELD)),
        **{name: name for name in ("trial", "side", "member", "spoken", "noted", "held")},
        judge="trial__judge",
        version="trial__judge__version",
        step="trial__step",
    ).merge(_members(study), on="member")
    table["instrument"] = _instruments(study, table)
    table = table[table["instrument"].notna()].astype({"noted": float, "held": float})

    noted, length = table["noted"], table["clip_seconds"]
    # A note that was begun once the clip had ended is about all of it, and names no moment.
    in_time = noted.where(noted < length - END_SECONDS)
    first = pd.concat([table["held"], in_time], axis=1).min(axis=1)
    rewound = answered.filter(playback__contains="seek").values_list("trial", "side", "playback")
    logs = {(trial, side): events for trial, side, events in rewound}
    moments = zip(table["trial"], table["side"], first, strict=True)
    replayed = [was_replayed(logs.get((trial, side), []), at) for trial, side, at in moments]
    return table.drop(columns=["member", "version", "step", "spoken", "noted", "held"]).assign(
        seconds=first.fillna(length),
        detected=first.notna(),
        noted_after_end=first.isna() & noted.notna(),
        replayed=np.array(replayed, bool),
    )


def spoken_viewings(showings: QuerySet[Showing]) -> int:
    """Those that are left out because the judge thought aloud."""
    marking = [name for name, kind in TRIAL_TYPES.items() if kind.marks]
    noted = showings.exclude(trial__answered_at=None).exclude(trial__kind__in=marking)
    return noted.filter(_SPOKEN).count()


def was_replayed(events: Iterable[tuple[str, float, float]], moment: float) -> bool:
    """Whether the judge went back to a moment that they had passed, by the log of the playback."""
    furthest = position = since = 0.0
    playing = False
    for event, clip_seconds, page_seconds in events:
        # A seek is logged with where it went, so where it came from has to be worked out.
        came_from = position + (page_seconds - since) * playing
        furthest = max(furthest, came_from if event == "seek" else clip_seconds)
        if event == "seek" and clip_seconds <= moment < furthest:
            return True
        position, since = clip_seconds, page_seconds
        playing = event == "play" or (playing and event in ("seek", "stall"))
    return False


def _instruments(study: Study, table: pd.DataFrame) -> list[str | None]:
    """By the version of the design that each judge saw."""
    steps = {
        (version.pk, step.name): step
        for version in study.versions.order_by("pk")
        if version.design.judge
        for step in version.design.judge.steps
        if isinstance(step, Judging)
    }
    rows = table[["version", "step", "spoken"]].to_numpy()
    return [_instrument(steps.get((version, name)), spoken) for version, name, spoken in rows]


def _instrument(step: Judging | None, spoken: bool) -> str | None:
    if step and step.marks:
        return Instrument.ANNOTATIONS.value
    # What is said aloud carries no mark, so it would be untrue that this judge noticed nothing.
    if not step or step.think_aloud == "none" or spoken:
        return None
    return (Instrument.NOTES if step.clips == 1 else Instrument.NOTES_AMONG_SEVERAL).value


def _earliest(marks: QuerySet[Any]) -> Subquery:
    return Subquery(marks.order_by("start").values("start")[:1])


def _members(study: Study) -> pd.DataFrame:
    table = frame(
        counted_members(study).order_by("pk"),
        member="pk",
        set="clip_set",
        clip="clip",
        source="source",
        player="player",
        start="clip__start_tick",
        end="clip__end_tick",
    )
    ticks = table.pop("end") - table.pop("start")
    return table.assign(clip_seconds=ticks.astype(float) / TICKS_PER_SECOND)
