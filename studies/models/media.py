from uuid import uuid4

from django.db import models
from django.utils import timezone

from replays.files import owns_its_files
from studies.models.studies import Study


@owns_its_files
class MediaFile(models.Model):
    """A picture or video that a study's texts can show. See `studies.media`."""

    id = models.UUIDField(primary_key=True, default=uuid4)
    study = models.ForeignKey(Study, models.CASCADE, related_name="media")
    # The hash of its content, and an ending. Empty until a video has been converted.
    name = models.CharField(max_length=40, blank=True)
    # Until then this is the upload, which is never served.
    file = models.FileField(blank=True)
    size = models.PositiveIntegerField(default=0)
    width = models.PositiveIntegerField(default=0)
    height = models.PositiveIntegerField(default=0)
    seconds = models.FloatField(null=True)
    # For owners alone: it may tell who played.
    upload_name = models.CharField(max_length=255)
    upload_hash = models.CharField(max_length=32)
    # Offered as the alternative text. What participants get is in the design.
    description = models.CharField(max_length=500, blank=True)
    # Why it could not be converted.
    problem = models.TextField(blank=True)
    added_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-added_at"]
        constraints = [
            models.UniqueConstraint(
                fields=["study", "name"], condition=~models.Q(name=""), name="one_file_a_name"
            )
        ]

    def __str__(self) -> str:
        return self.upload_name

    @property
    def is_video(self) -> bool:
        return self.seconds is not None
