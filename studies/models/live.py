"""The live step: who waits, who played with whom, and what they made of their partner."""

import uuid
from datetime import datetime, timedelta
from typing import Self

from django.db import models
from django.db.models import Q
from django.utils import timezone

from replays.fields import JSONText
from replays.models import Flagged, Run
from studies.models.participants import Participant
from studies.models.studies import Phase

# A waiting page that has said nothing for this long is closed, hidden or cut off.
ABSENT_AFTER = timedelta(seconds=3)
# A host that has stored nothing for this long has been killed.
HOST_LOST_AFTER = timedelta(seconds=30)


class Waits(models.QuerySet["Wait"]):
    def present(self, now: datetime) -> Self:
        return self.filter(seen_at__gt=now - ABSENT_AFTER)


class Wait(models.Model):
    """Someone in the waiting room. The draw deletes it."""

    participant = models.OneToOneField(Participant, models.CASCADE, related_name="wait")
    since = models.DateTimeField(default=timezone.now)
    # When their page last said that it was in view. None once it said otherwise.
    seen_at = models.DateTimeField(null=True)
    # Only time in view counts towards the limit.
    seconds = models.FloatField(default=0)

    objects = Waits.as_manager()

    def __str__(self) -> str:
        return str(self.participant_id)


class Matches(models.QuerySet["Match"]):
    def counted(self) -> Self:
        """Pilots never count, and scripts only in a demo."""
        return self.filter(Q(simulated=False) | Q(phase__study__demo=True), pilot=False)

    def in_verdict(self) -> Self:
        return self.counted().filter(state=Match.State.OVER, randomised=True, flags=[])

    def running(self, now: datetime) -> Self:
        return self.filter(state=Match.State.PLAYING, heartbeat_at__gt=now - HOST_LOST_AFTER)

    def orphaned(self, now: datetime) -> Self:
        return self.filter(state=Match.State.PLAYING, heartbeat_at__lte=now - HOST_LOST_AFTER)


class Match(Flagged, models.Model):
    """One game of several seats. It says nothing of who sat in them, so it outlives them."""

    class State(models.TextChoices):
        PLAYING = "playing"
        OVER = "over"
        # Its host was lost. Nobody rates it.
        VOID = "void"

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    phase = models.ForeignKey(Phase, models.CASCADE, related_name="matches")
    step = models.CharField(max_length=50)
    # Shared by the matches of one toss of the coin: one of two people, or two with agents.
    draw = models.UUIDField(default=uuid.uuid4, db_index=True)
    # False for someone who was alone, and so could only get an agent.
    randomised = models.BooleanField(default=True)
    pilot = models.BooleanField(default=False)
    simulated = models.BooleanField(default=False)
    # The name of one of the step's levels. With these two, a match goes on without its runs.
    level = models.CharField(max_length=100, default="")
    seed = models.PositiveIntegerField(default=0)

    state = models.CharField(max_length=10, choices=State, default=State.PLAYING, db_index=True)
    # All its seats' flags. With any, it stays out of the verdict.
    flags = JSONText(default=list)
    # When the process that referees it last stored it.
    heartbeat_at = models.DateTimeField(default=timezone.now)
    drawn_at = models.DateTimeField(default=timezone.now)
    starts_at = models.DateTimeField(default=timezone.now)
    ended_at = models.DateTimeField(null=True)

    objects = Matches.as_manager()

    def __str__(self) -> str:
        return self.id.hex[:8]


class Seat(Flagged, models.Model):
    """A person's or an agent's part in a match. A person's run also has a `Round`."""

    class Flag(models.TextChoices):
        """All but the last two are the referee's: see `replays.live.conduct`."""

        LEFT = "left"
        LATE = "late"
        IDLE = "idle"
        HIDDEN = "hidden"
        RELOADED = "reloaded"
        NONSENSE = "nonsense"
        FAILED = "failed"
        # The device drew too few frames, and someone who plays by those seems less human.
        SLOW = "slow"
        # The browser's hashes differ from the replay's, so it showed another game.
        UNVERIFIED = "unverified"

    match = models.ForeignKey(Match, models.CASCADE, related_name="seats")
    number = models.PositiveSmallIntegerField()
    # None for an agent.
    participant = models.ForeignKey(Participant, models.CASCADE, related_name="seats", null=True)
    # HUMAN, or an agent's versioned name.
    source = models.CharField(max_length=100)
    partner_source = models.CharField(max_length=100)
    # Which of the person's rounds it is, from 1, and whether it replaces a void one.
    round_number = models.PositiveSmallIntegerField(null=True)
    replacement = models.BooleanField(default=False)
    # None once anyone in the match has withdrawn.
    run = models.OneToOneField(Run, models.SET_NULL, related_name="match_seat", null=True)

    seconds_waited = models.FloatField(null=True)
    # Those whose keys had not come when they were sealed.
    late_ticks = models.PositiveIntegerField(default=0)
    round_trip_ms = models.FloatField(null=True)
    flags = JSONText(default=list)
    # Why an agent fell silent.
    problem = models.TextField(blank=True)
    # The team's, as the run has it once it is checked.
    score = JSONText(null=True)

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(fields=["match", "number"], name="one_player_a_seat"),
            models.UniqueConstraint(
                fields=["participant", "round_number", "replacement"], name="one_seat_a_try"
            ),
        ]

    def __str__(self) -> str:
        return f"{self.match_id} {self.number}"


class PartnerRating(models.Model):
    """What the person in a seat said of their partner."""

    seat = models.OneToOneField(Seat, models.CASCADE, related_name="rating")
    rating = models.PositiveSmallIntegerField()
    reason = models.TextField(blank=True)
    # To the step's own questions.
    answers = JSONText(default=dict)
    answered_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return str(self.rating)
