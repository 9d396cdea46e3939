"""What goes into one package. Every table and file is drawn from these few sets of rows."""

from dataclasses import dataclass, replace
from functools import cached_property

from django.db.models import Exists, OuterRef, Q, QuerySet

from replays.models import HUMAN, Clip, Footage, Run, StoredLevel
from studies.counted import (
    agent_partners,
    counted_members,
    counted_participants,
    counted_sets,
    counted_showings,
)
from studies.findings.covered import Covered
from studies.models import (
    Match,
    Member,
    Note,
    Participant,
    PartnerRating,
    Seat,
    Showing,
    Study,
    Take,
)
from studies.models.participants import BY_HAND, without_remark
from studies.models.pool import ClipSets


@dataclass(frozen=True)
class Scope:
    study: Study
    with_clips: bool = False
    with_audio: bool = False
    # Only those who ticked sharing, and nothing that was made from the others' runs.
    for_sharing: bool = False

    @property
    def participants(self) -> QuerySet[Participant]:
        counted = counted_participants(self.study)
        return counted.filter(allows_sharing=True) if self.for_sharing else counted

    @property
    def sets(self) -> ClipSets:
        sets = counted_sets(self.study)
        if self.study.viewed_as_pilot:
            shown = counted_showings(self.study).values("member__clip_set")
            sets = sets.filter(Q(pilot=True) | Q(pk__in=shown))
        if self.for_sharing:
            sets = sets.filter(Q(round=None) | Q(round__participant__allows_sharing=True))
        return sets

    @property
    def covered(self) -> Covered:
        return Covered(self.study, self.participants, self.sets, self.for_sharing)

    @property
    def matches(self) -> QuerySet[Match]:
        """For sharing, only if everyone in it has agreed. Someone who withdrew has not."""
        seats = Seat.objects.filter(match=OuterRef("pk"))
        matches = Match.objects.filter(Exists(seats.filter(participant__in=self.participants)))
        if not self.for_sharing:
            return matches
        sharing = Seat.objects.filter(match=OuterRef("match"), participant__allows_sharing=True)
        with_a_person = seats.filter(partner_source=HUMAN, participant__isnull=False)
        unshared = with_a_person.filter(~Exists(sharing.exclude(pk=OuterRef("pk"))))
        return matches.filter(~Exists(unshared))

    @property
    def members(self) -> QuerySet[Member]:
        return counted_members(self.study).filter(clip_set__in=self.sets)

    @property
    def showings(self) -> QuerySet[Showing]:
        return self._showings.all()

    @cached_property
    def _showings(self) -> QuerySet[Showing]:
        """Most tables need this query, which is slow to build. Only its copies are ever run."""
        return Showing.objects.filter(trial__judge__in=self.participants, member__in=self.members)

    @property
    def runs(self) -> QuerySet[Run]:
        """Flagged and practice runs too: the table says what sets them apart."""
        begun = ~Q(keys="") | Q(flags__contains=Run.Flag.FAILED)
        partners = agent_partners(self.participants).values("run")
        played = (Q(round__participant__in=self.participants) | Q(pk__in=partners)) & begun
        rows = Run.objects.filter(played | Q(pk__in=self.members.values("run")))
        return rows.order_by("created_at", "pk")

    @property
    def reveal_a_partner(self) -> Q:
        """Runs whose recording and team measures are made of keys that are not shared."""
        if not self.for_sharing:
            return Q(pk=None)
        unwilling = Seat.objects.filter(participant__allows_sharing=False)
        beside = Seat.objects.filter(match__in=unwilling.values("match")).exclude(run=None)
        return Q(pk__in=beside.values("run"))

    @property
    def has_a_recording(self) -> Q:
        """A run of a match gets the other seats' keys only when it is checked."""
        of_matches = Seat.objects.filter(run__state__in=[Run.State.OPEN, Run.State.ENDED])
        return ~Q(keys="") & ~Q(pk__in=of_matches.values("run")) & ~self.reveal_a_partner

    @property
    def levels(self) -> QuerySet[StoredLevel]:
        return StoredLevel.objects.filter(pk__in=self.runs.values("level")).order_by("name", "pk")

    @property
    def notes(self) -> QuerySet[Note]:
        """The judges', and the players' own."""
        return Note.objects.filter(
            Q(showing__in=self.showings) | Q(round__participant__in=self.participants)
        )

    @property
    def takes(self) -> QuerySet[Take]:
        rows = Take.objects.filter(speaker__in=self.participants).order_by("created_at")
        return rows.filter(Q(trial=None) | Q(trial__in=self.showings.values("trial")))

    @property
    def videos(self) -> QuerySet[Clip]:
        clips = Clip.objects.filter(pk__in=self.members.values("clip")).exclude(file="")
        return clips if self.with_clips else clips.none()

    @property
    def films(self) -> QuerySet[Footage]:
        """Not for sharing: unlike the clips, nobody has looked through them."""
        films = Footage.objects.filter(run__in=self.runs.values("pk")).order_by("pk")
        return films if self.with_clips and not self.for_sharing else films.none()

    @property
    def voices(self) -> QuerySet[Take]:
        takes = self.takes.filter(speaker__allows_audio=True).exclude(file="")
        return takes if self.with_audio else takes.none()

    def why_excluded(self, because: str) -> str:
        return without_remark(because) if self.for_sharing else because

    def why_dropped(self, because: str, by_hand: bool) -> str:
        return BY_HAND if self.for_sharing and by_hand else because

    def left_out(self) -> dict[str, int]:
        """How much of what counts is missing, for want of consent to sharing."""
        if not self.for_sharing:
            return {}
        whole = replace(self, for_sharing=False)._counts()
        return {name: whole[name] - count for name, count in self._counts().items()}

    def _counts(self) -> dict[str, int]:
        rated = PartnerRating.objects.filter(
            seat__match__in=self.matches, seat__participant__in=self.participants
        )
        design = self.study.design
        matches = {"matches": self.matches.count()} if design.live_step else {}
        ratings = {"partner ratings": rated.count()} if design.live else {}
        return (
            {
                "participants": self.participants.count(),
                "runs": self.runs.count(),
                "sets": self.sets.count(),
                "ratings": self.showings.exclude(judgment=None).count(),
                "choices": self.showings.filter(side=0).exclude(trial__choice=None).count(),
                "notes": self.notes.count(),
            }
            | matches
            | ratings
        )
