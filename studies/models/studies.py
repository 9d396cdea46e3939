import json
from copy import copy
from functools import cached_property, lru_cache
from typing import Any, Self

from django.db import models
from django.urls import reverse
from django.utils import timezone

from replays.fields import JSONText
from studies.database.prepared import Blank, Prepared
from studies.design.phases import PhaseDesign
from studies.design.schema import Design
from studies.design.sharing import Mask, mask_of


class LiveStudies(models.Manager["Study"]):
    def get_queryset(self) -> models.QuerySet["Study"]:
        return super().get_queryset().filter(deleted_slug="")


class Study(models.Model):
    slug = models.SlugField(unique=True)
    title = models.CharField(max_length=500)
    demo = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)
    # The slug that it had, from its deletion until the last of its rows is gone.
    deleted_slug = models.CharField(max_length=50, blank=True, default="")

    objects = LiveStudies()
    with_deleted = models.Manager["Study"]()

    # Set on the copy that `as_pilot` gives.
    viewed_as_pilot = False

    class Meta:
        ordering = ["-created_at"]

    def __str__(self) -> str:
        return self.title

    @cached_property
    def version(self) -> "Version":
        return self.versions.latest("number")

    @property
    def design(self) -> Design:
        return self.version.design

    @cached_property
    def mask(self) -> Mask:
        """Hides the completion codes of all its versions in a text that is to be published."""
        return mask_of(version.design for version in self.versions.all())

    @property
    def group(self) -> str:
        """Labels this study's jobs and clips."""
        return f"study-{self.pk}"

    @property
    def opened_phases(self) -> set[str]:
        """The kinds of those that have ever been open."""
        return set(self.phases.exclude(opened_at=None).values_list("kind", flat=True))

    @property
    def pool_is_frozen(self) -> bool:
        judging = self.phases.filter(kind=Phase.Kind.JUDGE).exclude(opened_at=None)
        return not self.demo and judging.exists()

    @property
    def has_pilot(self) -> bool:
        return self.phases.filter(participants__pilot=True).exists()

    def as_pilot(self) -> Self:
        """The same study, for results that are made from its pilot's data instead."""
        view = copy(self)
        view.viewed_as_pilot = True
        return view

    def lock(self) -> None:
        """Until the transaction ends, nobody else enrols, chooses a set or assigns a clip."""
        if not _locked.rows(self):
            raise Study.DoesNotExist


@Prepared
def _locked(study: Blank) -> models.QuerySet[Study, Any]:
    return Study.with_deleted.select_for_update(no_key=True).filter(pk=study).values("pk")


class Version(models.Model):
    """A design as it was at one time. It never changes, so answers keep their meaning."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="versions")
    number = models.PositiveIntegerField()
    content = JSONText()
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "number"], name="one_a_number")]

    def __str__(self) -> str:
        return f"version {self.number}"

    @cached_property
    def design(self) -> Design:
        return _design(json.dumps(self.content))


# Every page needs the design, and it never changes.
_design = lru_cache(maxsize=64)(Design.model_validate_json)


class Phase(models.Model):
    class Kind(models.TextChoices):
        PLAY = "play", "Playing"
        JUDGE = "judge", "Judging"

    class State(models.TextChoices):
        DRAFT = "draft"
        PILOT = "pilot"
        OPEN = "open"
        PAUSED = "paused"
        CLOSED = "closed"

    study = models.ForeignKey(Study, models.CASCADE, related_name="phases")
    kind = models.CharField(max_length=5, choices=Kind)
    state = models.CharField(max_length=6, choices=State, default=State.DRAFT)
    opened_at = models.DateTimeField(null=True)
    # What opening froze: see `studies.checklist.registration`.
    registration = JSONText(null=True)
    # For a recruiter that grants credit. A secret, so not in the design, which is exported.
    credit_token = models.CharField(max_length=200, blank=True)

    class Meta:
        ordering = ["-kind"]
        constraints = [models.UniqueConstraint(fields=["study", "kind"], name="one_phase_a_kind")]

    def __str__(self) -> str:
        return self.get_kind_display()

    def get_absolute_url(self) -> str:
        return reverse("phase", args=[self.study.slug, self.kind])

    @property
    def design(self) -> PhaseDesign:
        return self.study.design.phases[self.kind]
