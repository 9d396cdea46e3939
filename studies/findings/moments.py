"""Judges' notes and annotations, placed on the level through the run that was on show."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from django.db.models import Count, F, Q, QuerySet
from django.db.models.functions import Coalesce
from numpy.typing import NDArray

from analysis.heatmaps import Grid, squares_of
from replays.games.registry import game_named
from replays.models import Clip, StoredLevel
from replays.paths import SAMPLES_PER_SECOND, unpack
from studies.findings.movement import samples_on_show
from studies.models import Annotation, Note, Showing

UNMARKED = "unmarked"
MARKS = (Note.Seems.MACHINE.value, Note.Seems.HUMAN.value, UNMARKED)

Moment = dict[str, Any]

_NOWHERE = np.zeros(0, np.intp)
_ABOUT = {
    "clip": F("showing__member__clip"),
    "source": F("showing__member__source"),
    "stand_in": F("showing__member__clip_set__simulated"),
    "judge": F("showing__trial__judge"),
    "simulated": F("showing__trial__judge__simulated"),
    "rating": F("showing__judgment__rating"),
    "reason": Coalesce("showing__judgment__reason", "showing__trial__choice__reason"),
    "chosen_side": F("showing__trial__choice__showing__side"),
    "side": F("showing__side"),
}


def place_on(level: StoredLevel, x: float | None, y: float | None) -> tuple[float, float] | None:
    """Where a click on a clip lies, in shares of the level. None if it is not on the level."""
    place = None if x is None or y is None else game_named(level.game).place_of_click(level, x, y)
    return place if place and all(0 <= share < 1 for share in place) else None


class Viewings:
    """Showings of clips on one level. Either all their runs have paths, or none has."""

    def __init__(self, showings: QuerySet[Showing], level: StoredLevel) -> None:
        self.showings, self.level = showings, level
        clips = Clip.objects.filter(pk__in=showings.values("member__clip"))
        rows = clips.values_list("pk", "start_tick", "end_tick", "run__path")
        # The square of each sample of the clip. An uploaded path may end before its video does.
        self._tracks = {
            pk: squares_of(unpack(path)[samples_on_show(start, end)], level.size)
            for pk, start, end, path in rows.iterator()
        }

    def seconds_on_show(self) -> Grid:
        """How long the character was in each square, summed over the viewings."""
        width, height = self.level.size
        samples = np.zeros(width * height)
        by_clip = self.showings.order_by().values_list("member__clip")
        for clip, times in by_clip.annotate(Count("pk")):
            np.add.at(samples, self._tracks.get(clip, _NOWHERE), times)
        return samples.reshape(height, width) / SAMPLES_PER_SECOND

    def moments(self) -> Iterator[tuple[Moment, NDArray[np.intp]]]:
        """Each with its squares, which are none if it cannot be placed."""
        notes = Note.objects.filter(showing__in=self.showings).values(
            *("start", "end", "text", "seems", "origin", "x", "y", "utterance"),
            audible=Q(utterance__take__file__gt=""),
            about_both=F("utterance__about_both"),
            **_ABOUT,
        )
        for note in map(dict[str, Any], notes):
            note["seems"] = note["seems"] or UNMARKED
            yield note, self._squares(note)
        stretches = Annotation.objects.filter(showing__in=self.showings)
        for mark in map(dict[str, Any], stretches.values("start", "end", "human_like", **_ABOUT)):
            mark["seems"] = Note.Seems.HUMAN if mark.pop("human_like") else Note.Seems.MACHINE
            yield mark, self._squares(mark)

    def _squares(self, moment: Moment) -> NDArray[np.intp]:
        if moment.get("about_both"):
            return _NOWHERE
        if place := place_on(self.level, moment.get("x"), moment.get("y")):
            return squares_of(np.array([place]) * self.level.size, self.level.size)
        times = moment["start"], moment["end"] or moment["start"]
        first, last = (int(time * SAMPLES_PER_SECOND + 1e-6) for time in times)
        return self._tracks.get(moment["clip"], _NOWHERE)[first : last + 1]
