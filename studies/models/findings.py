from django.conf import settings
from django.db import models
from django.utils import timezone

from replays.fields import JSONText
from replays.files import owns_its_files
from studies.models.studies import Study


@owns_its_files
class Derived(models.Model):
    """Something computed from a study's data. It can be deleted at any time, and made again."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="derived")
    kind = models.CharField(max_length=30)
    options = JSONText(default=dict)
    # A hash of the options.
    key = models.CharField(max_length=32)

    # What it was made from: see `studies.findings.stamp`.
    stamp = models.TextField(blank=True)
    content = JSONText(null=True)
    file = models.FileField(blank=True)
    # Or last found to be up to date. None until it has been made.
    made_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["study", "kind", "key"], name="one_derived_a_request")
        ]

    def __str__(self) -> str:
        return self.kind


class LogEntry(models.Model):
    """Who did what to a study."""

    class Action(models.TextChoices):
        LOOKED_EARLY = "looked-early", "Looked at results before judging closed"
        VIEWED = "viewed"
        EXPORTED = "exported"
        EXCLUDED = "excluded"
        RESTORED = "restored"
        ERASED = "erased", "Erased a participant"
        CODERS = "coders", "Changed whose coding counts"
        PAYMENTS = "payments", "Changed the payment lists"
        CONDITIONS = "conditions", "Changed which conditions are open"
        PROLIFIC = "prolific", "On Prolific"
        USED_LAB = "used-lab", "In the lab"
        REUSED = "reused", "Reused players' runs"
        TEAM = "team", "Changed the team"
        LOST_FILE = "lost-file", "Files found missing or damaged"
        FROM_BACKUP = "from-backup", "Restored from a backup"

    study = models.ForeignKey(Study, models.CASCADE, related_name="log")
    # None for a command, or for a participant.
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True)
    action = models.CharField(max_length=20, choices=Action)
    detail = models.CharField(max_length=500, blank=True)
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-at"]

    def __str__(self) -> str:
        return self.action
