import re
import uuid

from django.db import models
from django.db.models.functions import Concat
from django.utils import timezone

from replays.fields import JSONText
from replays.files import owns_its_files
from studies.models.participants import Participant
from studies.models.studies import Study


class AgentVersion(models.Model):
    """A saved agent. How it plays never changes, and it outlives its study: pools may name it."""

    name = models.CharField(max_length=40)
    version = models.PositiveIntegerField()
    # As text, because PostgreSQL's JSON would reorder it.
    document = models.TextField()
    created_at = models.DateTimeField(default=timezone.now)

    study = models.ForeignKey(Study, models.SET_NULL, related_name="saved_agents", null=True)
    # Saved by the operator from no study's data, and so offered to every researcher.
    shared = models.BooleanField(default=False)
    # Whose runs it was made from. This is never in the document, which can be downloaded.
    players = models.ManyToManyField(Participant, related_name="saved_agents")
    # Those of them whose runs only checked the result, and so may still be judged beside it.
    only_checked_on = models.ManyToManyField(Participant, related_name="+")
    needs_retraining = models.BooleanField(default=False)

    class Meta:
        ordering = ["name", "-version"]
        constraints = [
            models.UniqueConstraint(fields=["name", "version"], name="one_agent_a_version")
        ]

    def __str__(self) -> str:
        return f"{self.name}-v{self.version}"

    @property
    def fitted_to(self) -> set[uuid.UUID]:
        """The players whose runs shaped how it plays."""
        shaping = self.players.exclude(pk__in=self.only_checked_on.all())
        return set(shaping.values_list("pk", flat=True))

    @classmethod
    def in_pool(cls, study: Study) -> "models.QuerySet[AgentVersion]":
        """Or live step. Both pin versions, and may add to a name: `mine-v2+hands:margin=3`."""
        parts = study.design.pool, study.design.live_step
        names = [re.split("[+:]", name)[0] for part in parts if part for name in part.agents]
        versioned = Concat("name", models.Value("-v"), "version", output_field=models.TextField())
        return cls.objects.alias(versioned=versioned).filter(versioned__in=names)


@owns_its_files
class Experiment(models.Model):
    """One piece of the lab's work, such as a training or a search, and what came of it."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    study = models.ForeignKey(Study, models.CASCADE, related_name="experiments")
    tool = models.CharField(max_length=20)
    options = JSONText()
    created_at = models.DateTimeField(default=timezone.now)
    # Whose data it has read. It is deleted when one of them is erased.
    participants = models.ManyToManyField(Participant, related_name="experiments")

    # What has been done so far, for a worker that takes over from a dead one.
    state = models.TextField(blank=True)
    result = JSONText(null=True)
    # Why there is no result, in words for the researcher.
    refusal = models.TextField(blank=True)
    file = models.FileField(blank=True)
    agent = models.ForeignKey(AgentVersion, models.SET_NULL, related_name="experiments", null=True)
    finished_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["-created_at"]

    def __str__(self) -> str:
        return f"{self.tool} {self.id.hex[:8]}"
