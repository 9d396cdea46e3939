import secrets
from typing import Self

from django.db import models
from django.utils import timezone

from studies.models.participants import Participant
from studies.models.studies import Phase

OWED = models.Q(outcome="completed", settled_at=None, left_out=False)
# They count towards the ceiling: Prolific pays a failed attention check too, unless it is rejected.
MAY_BE_PAID = ("completed", "failed_attention")


class Recruits(models.QuerySet["Recruit"]):
    def to_pay(self) -> Self:
        """Being excluded from the analysis, or withdrawing afterwards, takes nobody off this."""
        return self.filter(OWED)

    def not_owed(self) -> Self:
        """Nor being approved on Prolific, as someone who failed attention checks may be."""
        return self.exclude(OWED).exclude(payment__refusal="")

    def paid(self) -> Self:
        return self.filter(settled_at__isnull=False, left_out=False)

    def names(self) -> set[str]:
        return set(self.values_list("name", flat=True))


class Recruit(models.Model):
    """Who a participant is to their recruiter. It is kept apart from the data, and never exported.

    It outlives a withdrawal only while a payment is owed, and then leads to no data.
    """

    class Standing(models.TextChoices):
        """What Prolific says of them. It is empty for someone whom it was never asked about."""

        # Let in while Prolific could not be asked.
        UNCHECKED = "unchecked"
        CONFIRMED = "confirmed"
        # They returned their place or lost it, and it is offered to someone else.
        GONE = "gone"
        INVENTED = "invented"

    phase = models.ForeignKey(Phase, models.CASCADE, related_name="recruits")
    participant = models.OneToOneField(
        Participant, models.SET_NULL, related_name="recruit", null=True
    )
    name = models.CharField(max_length=100, db_index=True)
    # Prolific's id of the submission. It must match for someone to rejoin.
    session = models.CharField(max_length=100, blank=True)
    pilot = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)

    # How it ended for them, as a field of `studies.design.recruiters.base.Codes`, once it has.
    outcome = models.CharField(max_length=20, blank=True)
    # Prolific's code that they were sent back with. An amendment may since have changed it.
    code = models.CharField(max_length=40, blank=True)
    # What their bonus is reckoned from, once a withdrawal has erased their runs.
    kept_score = models.FloatField(null=True)
    # A researcher has said that they are not to be paid, as when they returned their place.
    left_out = models.BooleanField(default=False)
    settled_at = models.DateTimeField(null=True)
    standing = models.CharField(max_length=10, choices=Standing, blank=True)

    objects = Recruits.as_manager()

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["phase", "name"], name="one_recruit_a_name")]

    def __str__(self) -> str:
        return self.name

    @property
    def ending(self) -> str:
        return self.outcome.replace("_", " ")

    @property
    def is_owed(self) -> bool:
        return self.outcome == "completed" and not (self.settled_at or self.left_out)

    @property
    def is_paid(self) -> bool:
        return bool(self.settled_at and not self.left_out)

    @property
    def must_return(self) -> bool:
        """Whether they were asked to give their place back. A screen-out's code may pay."""
        if self.outcome == "screened_out":
            return not self.code
        return self.outcome not in ("", *MAY_BE_PAID)


def new_ticket() -> str:
    return secrets.token_hex(10)


class Ticket(models.Model):
    """A one-use link that has not been used. Using it deletes it, so no trace is left to erase."""

    phase = models.ForeignKey(Phase, models.CASCADE, related_name="tickets")
    name = models.CharField(max_length=40, default=new_ticket, unique=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.name


class Closure(models.Model):
    """A time during which a condition took no newcomers."""

    phase = models.ForeignKey(Phase, models.CASCADE, related_name="closures")
    condition = models.CharField(max_length=50)
    closed_at = models.DateTimeField(default=timezone.now)
    reopened_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(
                fields=["phase", "condition"],
                condition=models.Q(reopened_at=None),
                name="one_closure_at_a_time",
            )
        ]

    def __str__(self) -> str:
        return self.condition
