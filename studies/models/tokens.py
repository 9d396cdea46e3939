from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.crypto import constant_time_compare


class Token(models.Model):
    """Lets a script read the API as its owner. Revoking it deletes it."""

    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=60)
    # Of the secret, which is stored nowhere.
    sha256 = models.CharField(max_length=64, unique=True)
    # What a session keeps too, so that a new password ends both.
    login_hash = models.CharField(max_length=64)
    created_at = models.DateTimeField(default=timezone.now)
    last_used_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["owner", "name"], name="one_token_a_name")]

    def __str__(self) -> str:
        return self.name

    @property
    def works(self) -> bool:
        now = self.owner.get_session_auth_hash()
        return self.owner.is_active and constant_time_compare(self.login_hash, now)
