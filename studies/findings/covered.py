"""Whose data a report is about."""

from typing import NamedTuple, Self

from django.db.models import QuerySet

from studies.counted import analysed_showings, counted_participants, counted_sets
from studies.models import Participant, Showing, Study
from studies.models.pool import ClipSets


class Covered(NamedTuple):
    """All that counts or, in a package for open sharing, what it holds of that."""

    study: Study
    participants: QuerySet[Participant]
    sets: ClipSets
    for_sharing: bool = False

    @classmethod
    def whole(cls, study: Study) -> Self:
        return cls(study, counted_participants(study), counted_sets(study))

    @property
    def showings(self) -> QuerySet[Showing]:
        """Those that were answered, and are analysed."""
        answered = analysed_showings(self.study).exclude(trial__answered_at=None)
        if not self.for_sharing:
            return answered
        return answered.filter(trial__judge__in=self.participants, member__clip_set__in=self.sets)
