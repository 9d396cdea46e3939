from django.conf import settings
from django.db import models
from django.utils import timezone

from studies.models.notes import Note
from studies.models.studies import Study


class Code(models.Model):
    """A theme in a study's codebook."""

    class About(models.TextChoices):
        JUDGES = "judges", "Judges' notes"
        PLAYERS = "players", "Players' commentary"

    study = models.ForeignKey(Study, models.CASCADE, related_name="codes")
    about = models.CharField(max_length=7, choices=About, default=About.JUDGES)
    group = models.CharField(max_length=60)
    name = models.CharField(max_length=60)
    description = models.CharField(max_length=500, blank=True)
    # None for the starter codes. A note that was read before then says nothing about this code.
    added_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(fields=["study", "about", "name"], name="one_code_a_name")
        ]

    def __str__(self) -> str:
        return self.name


class LeftOutCoder(models.Model):
    """Their codings stay, and are exported, but count towards no theme and no agreement."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="left_out_coders")
    coder = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "coder"], name="left_out_once")]

    def __str__(self) -> str:
        return str(self.coder_id)


class Coding(models.Model):
    """A coder has read a note, and found these codes in it, or none."""

    note = models.ForeignKey(Note, models.CASCADE, related_name="codings")
    coder = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="codings")
    codes = models.ManyToManyField(Code, related_name="codings")
    coded_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["note", "coder"], name="one_coding_a_coder")]

    def __str__(self) -> str:
        return f"{self.note_id} by {self.coder_id}"
