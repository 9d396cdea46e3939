from typing import Self

from django.conf import settings
from django.contrib.auth.models import User
from django.db import models
from django.utils import timezone

from studies.models.findings import LogEntry
from studies.models.studies import Study


class ProlificAccounts(models.QuerySet["ProlificAccount"]):
    def with_token(self) -> Self:
        return self.exclude(sealed_token="")


class ProlificAccount(models.Model):
    """The account that a study uses. It outlives its token, to tell whose the next one is."""

    study = models.OneToOneField(Study, models.CASCADE, related_name="prolific_account")
    prolific_id = models.CharField(max_length=64)
    email = models.CharField(max_length=200, blank=True)
    # Encrypted, and left out of backups. Empty once it has been removed.
    sealed_token = models.TextField(blank=True)
    # The token is used only while they are an owner. None if a script stored it.
    connected_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, null=True, related_name="+"
    )
    connected_at = models.DateTimeField(default=timezone.now)
    # Since when Prolific has not accepted the token.
    refused_at = models.DateTimeField(null=True)

    objects = ProlificAccounts.as_manager()

    def __str__(self) -> str:
        return self.email

    @property
    def stamp(self) -> str:
        """Tells this token from the next, without giving anything of it away."""
        return self.connected_at.isoformat()

    def remove_token(self, by: User, detail: str) -> None:
        self.sealed_token, self.refused_at = "", None
        self.save(update_fields=["sealed_token", "refused_at"])
        self.study.log.create(user=by, action=LogEntry.Action.PROLIFIC, detail=detail)
