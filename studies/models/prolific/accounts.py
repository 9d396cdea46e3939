from django.conf import settings
from django.db import models
from django.utils import timezone

from studies.models.studies import Study


class ProlificAccount(models.Model):
    """The account that a study uses. It outlives its token, to tell whose the next one is."""

    study = models.OneToOneField(Study, models.CASCADE, related_name="prolific_account")
    prolific_id = models.CharField(max_length=64)
    email = models.CharField(max_length=200, blank=True)
    # Encrypted, and left out of backups. Empty once it has been removed.
    sealed_token = models.TextField(blank=True)
    connected_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+"
    )
    connected_at = models.DateTimeField(default=timezone.now)
    # Since when Prolific has not accepted the token.
    refused_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return self.email
