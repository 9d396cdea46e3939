"""What an owner has told us to do on Prolific. No row holds an id: each has a key to one."""

from datetime import datetime, timedelta
from decimal import Decimal

from django.db import models
from django.utils import timezone

from studies.models.prolific.listings import Listing
from studies.models.prolific.submissions import Submission
from studies.models.recruiting import Recruit

# Prolific pays a bonus "in the following minutes". Until then, an empty record proves nothing.
SHOWS_WITHIN = timedelta(minutes=30)


class Payroll(models.Model):
    """What all the payments of one listing share."""

    listing = models.OneToOneField(Listing, models.CASCADE, related_name="payroll")
    # The amounts of the last list, so that those who finish later are offered the same.
    fixed = models.DecimalField(max_digits=6, decimal_places=2, default=Decimal(0))
    for_score = models.DecimalField(max_digits=6, decimal_places=2, default=Decimal(0))
    # Until then, a bonus that we know nothing of may still be on its way to Prolific's records.
    bonuses_wait_until = models.DateTimeField(null=True)
    # Why the last turn of work was cut short, if it was.
    trouble = models.CharField(max_length=500, blank=True)

    def __str__(self) -> str:
        return str(self.listing)


class Instruction(models.Model):
    """Work on one submission, which a worker takes up again until it is done."""

    listing = models.ForeignKey(Listing, models.CASCADE, related_name="+")
    ordered_at = models.DateTimeField(default=timezone.now)
    due_at = models.DateTimeField(default=timezone.now)
    # Why it was given up. The person is then on the list again, with this beside them.
    refusal = models.CharField(max_length=500, blank=True)

    class Meta:
        abstract = True


class Payment(Instruction):
    """Approve, then pay any bonus, then mark as paid. The row goes once that is done."""

    recruit = models.OneToOneField(Recruit, models.CASCADE, related_name="payment")
    # The submission's status on the list that the owner reviewed.
    reviewed_as = models.CharField(max_length=30)
    # False while their bonus is still to be decided, which keeps them on the list.
    settles = models.BooleanField(default=True)

    def __str__(self) -> str:
        return f"payment {self.pk}"


class ReturnRequest(Instruction):
    """The row goes once Prolific has the request."""

    submission = models.OneToOneField(Submission, models.CASCADE, related_name="return_request")
    reason = models.CharField(max_length=200)

    def __str__(self) -> str:
        return self.reason


class Bonus(models.Model):
    """Someone's one bonus. A paid one outlives their id, as an amount for the report."""

    class State(models.TextChoices):
        QUEUED = "queued", "waiting to be sent"
        HELD = "held", "not sent, since Prolific already shows a bonus"
        # Committed before the call, so that whatever happens next, nobody sends it again.
        SENDING = "sending", "being sent"
        ACCEPTED = "accepted", "accepted by Prolific, but not yet in its records"
        UNKNOWN = "unknown", "may or may not have been paid"
        PAID = "paid"

    UNSENT = (State.QUEUED, State.HELD)
    MAY_BE_PAID = (State.SENDING, State.ACCEPTED, State.UNKNOWN)
    TO_DECIDE = (State.HELD, State.UNKNOWN)

    listing = models.ForeignKey(Listing, models.CASCADE, related_name="bonuses")
    recruit = models.OneToOneField(Recruit, models.SET_NULL, related_name="bonus", null=True)
    cents = models.PositiveIntegerField()
    state = models.CharField(max_length=10, choices=State, default=State.QUEUED)
    # Prolific's id of the bulk payment that claimed it, and when.
    batch = models.CharField(max_length=100, blank=True)
    sent_at = models.DateTimeField(null=True)
    why_unknown = models.CharField(max_length=500, blank=True)
    # All the bonuses in Prolific's record of this person, when we last looked.
    cents_on_record = models.PositiveIntegerField(default=0)
    looked_at = models.DateTimeField(null=True)
    # How much of that an owner has said was for something else.
    cents_for_other_things = models.PositiveIntegerField(default=0)

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.CheckConstraint(condition=models.Q(cents__gt=0), name="bonus_has_an_amount"),
            models.CheckConstraint(
                condition=~models.Q(state__in=["queued", "held"])
                | models.Q(batch="", sent_at=None),
                name="unsent_bonus_is_in_no_batch",
            ),
            models.CheckConstraint(
                condition=~models.Q(state__in=["sending", "accepted", "unknown"], sent_at=None),
                name="sent_bonus_has_a_time",
            ),
        ]

    def __str__(self) -> str:
        return f"bonus {self.pk}"

    @property
    def unexplained_cents(self) -> int:
        return max(self.cents_on_record - self.cents_for_other_things, 0)

    @property
    def is_on_record(self) -> bool:
        return self.unexplained_cents >= self.cents

    @property
    def shows_by(self) -> datetime | None:
        return self.sent_at + SHOWS_WITHIN if self.sent_at else None

    @property
    def may_yet_show(self) -> bool:
        return bool(self.shows_by and timezone.now() < self.shows_by)
