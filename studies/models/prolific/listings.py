from typing import Self

from django.db import models
from django.urls import reverse
from django.utils import timezone

from replays.fields import JSONText
from studies.models.studies import Phase


class Listings(models.QuerySet["Listing"]):
    def published(self) -> Self:
        """Those that people may have come from, whatever their status is now."""
        return self.exclude(published_at=None)

    def recruiting(self) -> Self:
        return self.filter(status__in=Listing.RECRUITING)


class Listing(models.Model):
    """What Prolific calls a study: the offer of places in a phase, or in its pilot."""

    class Status(models.TextChoices):
        """In Prolific's spelling. It may send others."""

        # Ours alone: the draft was asked for, and no reply has come.
        UNCONFIRMED = "", "unconfirmed"
        UNPUBLISHED = "UNPUBLISHED", "draft"
        SCHEDULED = "SCHEDULED", "scheduled"
        PUBLISHING = "PUBLISHING", "being published"
        ACTIVE = "ACTIVE", "recruiting"
        PAUSED = "PAUSED", "paused"
        AWAITING_REVIEW = "AWAITING REVIEW", "awaiting review"
        COMPLETED = "COMPLETED", "completed"

    # It sends people, or will without anyone doing more.
    RECRUITING = (Status.SCHEDULED, Status.PUBLISHING, Status.ACTIVE)
    NOT_YET_PUBLISHED = (Status.UNCONFIRMED, Status.UNPUBLISHED, Status.SCHEDULED)
    # It is full, or was stopped.
    ENDED = (Status.AWAITING_REVIEW, Status.COMPLETED)

    phase = models.ForeignKey(Phase, models.CASCADE, related_name="listings")
    pilot = models.BooleanField(default=False)
    # What the owner chose for the draft, beside all that follows from the design.
    choices = JSONText(default=dict)
    workspace = models.CharField(max_length=100, blank=True)
    currency = models.CharField(max_length=10)
    created_at = models.DateTimeField(default=timezone.now)

    # As Prolific last gave them. The reward is in hundredths of the currency.
    prolific_id = models.CharField(max_length=100, blank=True)
    status = models.CharField(max_length=30, blank=True)
    reward = models.PositiveIntegerField()
    places = models.PositiveIntegerField()
    # By ending, once it is published.
    codes = JSONText(default=dict)
    # When it was first seen to be more than a draft.
    published_at = models.DateTimeField(null=True)

    polled_at = models.DateTimeField(null=True)
    # Why the last poll failed, if it did.
    trouble = models.CharField(max_length=500, blank=True)

    objects = Listings.as_manager()

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(fields=["phase", "pilot"], name="one_listing_a_phase")
        ]

    def __str__(self) -> str:
        return f"{self.phase}'s pilot" if self.pilot else str(self.phase)

    def get_absolute_url(self) -> str:
        arguments = [self.phase.study.slug, self.phase.kind]
        return reverse("console:prolific", args=arguments) + ("?pilot" if self.pilot else "?main")

    @property
    def is_recruiting(self) -> bool:
        return self.status in self.RECRUITING

    @property
    def has_ended(self) -> bool:
        return self.status in self.ENDED

    @property
    def pays_screen_outs(self) -> bool:
        return bool(self.choices.get("screen_out_reward"))

    @property
    def binds_the_design(self) -> bool:
        """Whether the design must keep its codes. A pilot that has ended leaves them free."""
        is_done = self.pilot and (self.has_ended or self.phase.opened_at)
        return bool(self.published_at and not is_done)

    @property
    def status_in_words(self) -> str:
        return dict(self.Status.choices).get(self.status) or self.status.lower()

    def note(self, status: str, reward: int, places: int) -> None:
        """Stores what Prolific has just said of it."""
        self.status, self.reward, self.places = status, reward, places
        row = Listing.objects.filter(pk=self.pk)
        row.update(status=status, reward=reward, places=places)
        if status not in self.NOT_YET_PUBLISHED and not self.published_at:
            self.published_at = timezone.now()
            row.filter(published_at=None).update(published_at=self.published_at)
