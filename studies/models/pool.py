import uuid
from typing import Self

from django.db import models
from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from replays.clips import given_up_on
from replays.fields import JSONText
from replays.models import Clip, Run
from replays.runs import from_setup
from studies.models.participants import Round
from studies.models.studies import Study

# Why a set was dropped, where its human run has been erased.
WITHDRAWN = "its player withdrew"
DELETED = "the study that its run came from was deleted"


class ClipSets(models.QuerySet["ClipSet"]):
    def kept(self) -> Self:
        """Neither dropped, nor from a player who has been excluded."""
        included = Q(round=None) | Q(round__participant__excluded_because="")
        return self.filter(included, dropped_because="")

    def counted(self) -> Self:
        demos = Study.with_deleted.filter(demo=True)
        return self.filter(Q(simulated=False) | Q(study__in=demos), pilot=False)

    def ready(self) -> Self:
        """Those whose every clip has been rendered, and has not been lost since."""
        return self.kept().filter(~_shows(Clip.objects.without_video()), built=True)

    def available(self) -> Self:
        """Ready, or still being made. The other kept sets are set aside, but stay analysed."""
        return self.kept().filter(~_shows(given_up_on()))

    def with_a_lost_clip(self) -> Self:
        return self.filter(_shows(Clip.objects.lost()))


def _shows(clips: models.QuerySet[Clip]) -> Exists:
    return Exists(clips.filter(memberships__clip_set=OuterRef("pk")))


class ClipSet(models.Model):
    """One run of each source on the same level and seed.

    A reused run's round is of an earlier study. A set without humans has a setup instead.
    Uploaded videos have neither, and their sets may lack some sources.
    """

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    study = models.ForeignKey(Study, models.CASCADE, related_name="sets")
    round = models.ForeignKey(Round, models.CASCADE, related_name="clip_sets", null=True)
    # What its agents play where no human did: see `replays.runs.as_setup`.
    setup = JSONText(null=True)
    challenge = models.CharField(max_length=50, blank=True)
    simulated = models.BooleanField(default=False)
    pilot = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)

    built = models.BooleanField(default=False)
    dropped_because = models.TextField(blank=True)
    # Whose run caused the loss.
    dropped_source = models.CharField(max_length=100, blank=True)
    dropped_by_hand = models.BooleanField(default=False)

    objects = ClipSets.as_manager()

    class Meta:
        constraints = [
            # A pilot's sets are kept when a pool of reused runs is made afresh.
            models.UniqueConstraint(
                fields=["study", "round"], condition=Q(pilot=False), name="one_set_a_round"
            )
        ]

    def __str__(self) -> str:
        return self.id.hex[:8]

    @property
    def run_to_match(self) -> Run:
        """The human's or, where there is none, an unsaved one with the set's setup."""
        return self.round.run if self.round else from_setup(self.setup)


class Reuse(models.Model):
    """A pool's right to the runs of an earlier study, whose slug may one day be another's."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="reuses")
    # Null once it has been deleted.
    earlier = models.ForeignKey(Study, models.SET_NULL, related_name="reused_by", null=True)
    slug = models.SlugField()
    title = models.CharField(max_length=500)
    # When runs were last taken: how many, and by reason how many were not.
    taken = models.PositiveIntegerField(default=0)
    left_out = JSONText(default=dict)

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["study", "slug"], name="one_reuse_a_slug")]

    def __str__(self) -> str:
        return self.slug


class Member(models.Model):
    """A source's part in a set. Runs with identical inputs share one clip across sets."""

    clip_set = models.ForeignKey(ClipSet, models.CASCADE, related_name="members")
    source = models.CharField(max_length=100)
    # Who the human was: a participant's id, or a name from a manifest. Empty for agents.
    player = models.CharField(max_length=100, blank=True)
    run = models.ForeignKey(Run, models.CASCADE, related_name="memberships")
    # None until every run of the set is there, as the shortest decides the window, or if one fails.
    clip = models.ForeignKey(Clip, models.CASCADE, related_name="memberships", null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["clip_set", "source"], name="one_member_a_source")
        ]

    def __str__(self) -> str:
        return f"{self.source} in {self.clip_set_id}"

    @property
    def video(self) -> Clip:
        """The clip of a member whose set is built."""
        assert self.clip
        return self.clip
