import uuid

from django.db import models

from replays.fields import JSONText
from studies.models.participants import Participant
from studies.models.pool import Member


class Trial(models.Model):
    """One page of a judge's sequence. It has no showings while it waits to be replaced."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    judge = models.ForeignKey(Participant, models.CASCADE, related_name="trials")
    step = models.CharField(max_length=50)
    number = models.PositiveSmallIntegerField()
    kind = models.CharField(max_length=50)
    practice = models.BooleanField(default=False)
    # In a trial with an attention check, the point of the scale that the judge is told to choose.
    instructed = models.PositiveSmallIntegerField(null=True)

    shown_at = models.DateTimeField(null=True)
    answered_at = models.DateTimeField(null=True)
    # Later than the answer where feedback follows it. Without an answer, its clip was lost.
    left_at = models.DateTimeField(null=True)
    # How long the answer took, beyond the time that the clips need.
    seconds_to_answer = models.FloatField(null=True)

    class Meta:
        ordering = ["number"]
        constraints = [
            models.UniqueConstraint(fields=["judge", "step", "number"], name="one_trial_a_number")
        ]

    def __str__(self) -> str:
        return f"{self.step} {self.number}"

    @property
    def awaits_an_answer(self) -> bool:
        return not (self.answered_at or self.left_at)


class Showing(models.Model):
    """A clip in a trial. Its random id is the only name of the clip that the judge gets."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    trial = models.ForeignKey(Trial, models.CASCADE, related_name="showings")
    member = models.ForeignKey(Member, models.CASCADE, related_name="showings")
    # Among several clips, 0 is on the left or comes first.
    side = models.PositiveSmallIntegerField(default=0)

    # As the browser reports them: the share that was played, and each play, pause, seek and stall.
    watched = models.FloatField(null=True)
    playback = JSONText(default=list)
    # For a type of trial whose answer has no model of its own.
    answer = JSONText(default=dict)

    class Meta:
        ordering = ["side"]
        constraints = [models.UniqueConstraint(fields=["trial", "side"], name="one_clip_a_side")]

    def __str__(self) -> str:
        return str(self.id)


class Judgment(models.Model):
    showing = models.OneToOneField(Showing, models.CASCADE, related_name="judgment")
    rating = models.PositiveSmallIntegerField()
    reason = models.TextField(blank=True)
    # To the step's own questions.
    answers = JSONText(default=dict)

    def __str__(self) -> str:
        return str(self.rating)


class Choice(models.Model):
    """Which clip of a trial seemed the most human: the one chosen in a pair, or put first."""

    trial = models.OneToOneField(Trial, models.CASCADE, related_name="choice")
    # None if the judge could not tell.
    showing = models.OneToOneField(Showing, models.CASCADE, related_name="chosen", null=True)
    # Asked only of a clip that was chosen in a pair.
    confidence = models.PositiveSmallIntegerField(null=True)
    reason = models.TextField(blank=True)
    answers = JSONText(default=dict)

    def __str__(self) -> str:
        return str(self.showing_id)


class Annotation(models.Model):
    """A stretch of a clip that was marked while it played. A showing's stretches never overlap."""

    showing = models.ForeignKey(Showing, models.CASCADE, related_name="annotations")
    start = models.FloatField()
    end = models.FloatField()
    human_like = models.BooleanField()

    class Meta:
        ordering = ["start"]

    def __str__(self) -> str:
        return f"{self.start} to {self.end}"
