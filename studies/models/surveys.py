import re

from django.db import models
from django.utils.crypto import get_random_string

from studies.models.participants import Participant

# Without the characters that are mistaken for each other.
CODE_CHARACTERS = "ABCDEFGHJKMNPQRSTUVWXYZ23456789"
# It begins with letters, so that no spreadsheet takes it for a number.
A_KEY = re.compile(rf"(?<![A-Z0-9])LK[{CODE_CHARACTERS}]{{12}}(?![A-Z0-9])")
# What the link in a preview sends in place of a key.
PREVIEW_KEY = "PREVIEW"


def new_key() -> str:
    return "LK" + get_random_string(12, CODE_CHARACTERS)


class Handover(models.Model):
    """A participant's trip to an outside questionnaire."""

    class Outcome(models.TextChoices):
        REDIRECT = "redirect", "came back by the return address"
        CODE = "code", "typed the code"
        SKIPPED = "skipped", "went on without it"

    participant = models.ForeignKey(Participant, models.CASCADE, related_name="handovers")
    step = models.CharField(max_length=50)
    # All that the other site knows them by. It opens nothing here.
    key = models.CharField(max_length=20, default=new_key, unique=True)
    # Null for a script, which never leaves.
    opened_at = models.DateTimeField(null=True)
    # While they are away, they keep their place until then.
    held_until = models.DateTimeField(null=True, db_index=True)
    outcome = models.CharField(max_length=10, choices=Outcome, blank=True)
    ended_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(fields=["participant", "step"], name="one_handover_a_step")
        ]

    def __str__(self) -> str:
        return self.key


RETURNED = (Handover.Outcome.REDIRECT, Handover.Outcome.CODE)
