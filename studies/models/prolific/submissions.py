import hashlib
from typing import Any, Self

from django.db import models
from django.db.models import Exists, OuterRef
from django.utils import timezone

from studies.models.prolific.listings import Listing
from studies.models.recruiting import Recruit


def digest_of(submission_id: str, name: str) -> str:
    """Recognises a submission for someone who has both of its ids, and gives neither."""
    return hashlib.sha256(f"{submission_id} {name}".lower().encode()).hexdigest()


class Submissions(models.QuerySet["Submission"]):
    def named(self) -> Self:
        return self.exclude(name="")

    def set_status(self, status: str) -> int:
        """A poll that began before now does not undo it."""
        return self.update(status=status, changed_at=timezone.now())

    def give_ids(self, submission_id: str, name: str) -> None:
        """To the submission of someone who has become a recruit."""
        theirs = self.filter(digest=digest_of(submission_id, name))
        theirs.update(prolific_id=submission_id.lower(), name=name)

    def without_recruit(self) -> Self:
        recruit = Recruit.objects.filter(phase=OuterRef("listing__phase"), name=OuterRef("name"))
        return self.named().filter(~Exists(recruit))

    def forget_ids(self) -> int:
        return self.update(**Submission.NAMELESS)

    def forget_needless_ids(self) -> int:
        """Call it after deleting recruits."""
        return self.without_recruit().exclude(status=Submission.Status.AWAITING_REVIEW).forget_ids()


class Submission(models.Model):
    """One person's taking of a place, as Prolific last gave it.

    It has their ids only while they are a `Recruit`, or wait for a review. So the mirror names
    nobody who never consented or has been erased, however often it is polled or restored.
    """

    class Status(models.TextChoices):
        """In Prolific's spelling. It may send others."""

        RESERVED = "RESERVED"
        ACTIVE = "ACTIVE"
        AWAITING_REVIEW = "AWAITING REVIEW"
        APPROVED = "APPROVED"
        PARTIALLY_APPROVED = "PARTIALLY APPROVED"
        RETURNED = "RETURNED"
        TIMED_OUT = "TIMED-OUT"
        REJECTED = "REJECTED"
        SCREENED_OUT = "SCREENED OUT"

    UNDER_WAY = (Status.RESERVED, Status.ACTIVE)
    UNSETTLED = (*UNDER_WAY, Status.AWAITING_REVIEW)
    PAID = (Status.APPROVED, Status.PARTIALLY_APPROVED)
    # Prolific offers their place to someone else.
    GONE = (Status.RETURNED, Status.TIMED_OUT, Status.REJECTED, Status.SCREENED_OUT)
    NAMELESS: dict[str, Any] = {
        **dict.fromkeys(("prolific_id", "name", "code"), ""),
        **dict.fromkeys(("completed_at", "return_requested_at")),
    }

    listing = models.ForeignKey(Listing, models.CASCADE, related_name="submissions")
    digest = models.CharField(max_length=64)
    status = models.CharField(max_length=30)
    # When Prolific was asked for what is stored here.
    changed_at = models.DateTimeField(default=timezone.now)

    # As `Recruit.session` and `Recruit.name`, in lower case.
    prolific_id = models.CharField(max_length=100, blank=True)
    name = models.CharField(max_length=100, blank=True, db_index=True)
    # The completion code that they gave.
    code = models.CharField(max_length=100, blank=True)
    # The day alone.
    completed_at = models.DateTimeField(null=True)
    return_requested_at = models.DateTimeField(null=True)

    objects = Submissions.as_manager()

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(fields=["listing", "digest"], name="one_row_a_submission")
        ]

    def __str__(self) -> str:
        return self.status

    def save(self, *args: Any, **options: Any) -> None:
        self.digest = self.digest or digest_of(self.prolific_id, self.name)
        super().save(*args, **options)

    @property
    def status_in_words(self) -> str:
        return self.status.lower().replace("-", " ")


class PollTimer(models.Model):
    """What makes a listing's next poll earlier or later than usual."""

    listing = models.OneToOneField(Listing, models.CASCADE, related_name="timer")
    # Until then a worker is polling, or Prolific is being left in peace.
    not_before = models.DateTimeField(default=timezone.now)
    # Polls that have failed in a row.
    failures = models.PositiveIntegerField(default=0)
    # When someone last had to wait at the door for a poll.
    wanted_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return f"timer of {self.listing}"
