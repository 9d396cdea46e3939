import uuid
from datetime import datetime, timedelta
from typing import NamedTuple, Self

from django.db import models
from django.db.models import Q
from django.utils import timezone

from replays.fields import JSONText
from replays.models import Run
from studies.design.phases import PhaseDesign
from studies.design.steps import Step
from studies.models.studies import Phase, Study, Version

# After this long without a page, someone no longer holds a place in a quota or in the balance.
DROPOUT_AFTER = timedelta(minutes=15)
# Begins a researcher's own reason for an exclusion.
BY_HAND = "by hand"
# Begins the reasons for excluding someone whose id proved to be invented.
NOT_SENT = "unknown to the recruiter"
# Flags someone who started afresh after another participant, and so may be the same person.
SHARED_BROWSER = "shared-browser"
# Their recruiter says that they returned it or timed out: see `Recruit.Standing`.
LOST_THEIR_PLACE = Q(recruit__standing="gone")


def without_remark(excluded_because: str) -> str:
    """What a researcher noted about someone is not for publishing."""
    return BY_HAND if excluded_because.startswith(BY_HAND) else excluded_because


def is_active(now: datetime) -> Q:
    """They loaded a page lately, or are expected back from an outside questionnaire.

    Someone who has lost their place is not, whatever they do.
    """
    away = Participant.objects.filter(handovers__held_until__gt=now).values("pk")
    return (Q(seen_at__gt=now - DROPOUT_AFTER) | Q(pk__in=away)) & ~LOST_THEIR_PLACE


class Cohort(NamedTuple):
    """Those who count are balanced together. Pilots and scripts are balanced among their like."""

    counted: bool
    pilot: bool = False
    simulated: bool = False


class Participants(models.QuerySet["Participant"]):
    def counted(self) -> Self:
        """Pilots never count, and scripts only in a demo."""
        return self.filter(Q(simulated=False) | Q(phase__study__demo=True), pilot=False)

    def lock(self) -> list[uuid.UUID]:
        """Their pages wait until the transaction ends. Gives the ids of those who still exist."""
        rows = self.select_for_update(of=["self"], no_key=True).order_by("pk")
        return list(rows.values_list("pk", flat=True))

    def holding_a_place(self, now: datetime) -> Self:
        staying = Q(finished_at__isnull=False) | is_active(now)
        return self.filter(staying, turned_away="", excluded_because="")

    def finished_between(self, since: datetime, until: datetime) -> Self:
        return self.filter(finished_at__gt=since, finished_at__lte=until)

    def not_finished_by(self, time: datetime) -> Self:
        return self.filter(Q(finished_at=None) | Q(finished_at__gt=time))

    def peers(self, phase: Phase, now: datetime, cohort: Cohort) -> Self:
        everyone = self.filter(phase=phase).holding_a_place(now)
        if cohort.counted:
            return everyone.counted()
        return everyone.filter(pilot=cohort.pilot, simulated=cohort.simulated)


class Participant(models.Model):
    """Someone who consented to one phase. Before that, nothing about them is stored."""

    class TurnedAway(models.TextChoices):
        SLOW_DEVICE = "slow-device"
        SCREENED_OUT = "screened-out"
        MISUNDERSTOOD = "misunderstood"

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    phase = models.ForeignKey(Phase, models.CASCADE, related_name="participants")
    # Also says which consent text was agreed to.
    version = models.ForeignKey(Version, models.RESTRICT, related_name="participants")
    # From a random cookie. It is the same in both phases of a study, and in no other study.
    browser = models.CharField(max_length=64)
    # The latest other one in which their recruiter's id was opened.
    second_browser = models.CharField(max_length=64, blank=True, default="")
    # In the link to their own page. Researchers never see it.
    secret = models.UUIDField(default=uuid.uuid4, unique=True)
    simulated = models.BooleanField(default=False)
    pilot = models.BooleanField(default=False)
    allows_audio = models.BooleanField(default=False)
    allows_sharing = models.BooleanField(default=False)
    # Whether later studies of the same researchers may show their runs. Null if never asked.
    allows_reuse = models.BooleanField(null=True)
    # For a judge: the players of reused studies whose cookies their browser had.
    played_as = models.ManyToManyField("self", symmetrical=False, related_name="+")
    condition = models.CharField(max_length=50, blank=True)

    # An index into their steps.
    position = models.PositiveSmallIntegerField(default=0)
    # By the name of each step that they have left, when they did, in ISO 8601.
    left_steps_at = JSONText(default=dict)
    completion_code = models.CharField(max_length=40, blank=True)
    consented_at = models.DateTimeField(default=timezone.now)
    seen_at = models.DateTimeField(default=timezone.now)
    finished_at = models.DateTimeField(null=True)
    turned_away = models.CharField(max_length=20, choices=TurnedAway, blank=True)
    flags = JSONText(default=list)
    # Leaves them out of the analysis, deletes nothing, and can be undone.
    excluded_because = models.CharField(max_length=500, blank=True)

    objects = Participants.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["phase", "browser"], name="one_enrolment_a_browser")
        ]

    def __str__(self) -> str:
        return self.id.hex[:8]

    @property
    def study(self) -> Study:
        return self.phase.study

    @property
    def phase_design(self) -> PhaseDesign:
        return self.version.design.phases[self.phase.kind]

    @property
    def steps(self) -> list[Step]:
        return [step for step in self.phase_design.steps if step.is_for(self.condition)]

    @property
    def step(self) -> Step:
        return self.steps[self.position]

    @property
    def counted(self) -> bool:
        return not self.pilot and (self.study.demo or not self.simulated)

    @property
    def cohort(self) -> Cohort:
        return Cohort(True) if self.counted else Cohort(False, self.pilot, self.simulated)

    @property
    def has_ended(self) -> bool:
        return bool(self.finished_at or self.turned_away)

    def leave_step(self, now: datetime) -> None:
        self.left_steps_at = self.left_steps_at | {self.step.name: now.isoformat()}
        self.position += 1

    def peers(self, now: datetime) -> Participants:
        """Those among whom this participant's groups and clips are balanced."""
        return Participant.objects.peers(self.phase, now, self.cohort)


class Withdrawal(models.Model):
    """All that remains of someone who withdrew."""

    phase = models.ForeignKey(Phase, models.CASCADE, related_name="withdrawals")
    counted = models.BooleanField()
    # They still count towards the ceiling on the number paid.
    owed_pay = models.BooleanField(default=False)

    def __str__(self) -> str:
        return "withdrawal"


class Allocation(models.Model):
    """The group that chance put a participant in."""

    participant = models.ForeignKey(Participant, models.CASCADE, related_name="allocations")
    factor = models.CharField(max_length=60)
    group = models.CharField(max_length=50)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["participant", "factor"], name="one_group_a_factor")
        ]

    def __str__(self) -> str:
        return f"{self.factor}: {self.group}"


class Answer(models.Model):
    participant = models.ForeignKey(Participant, models.CASCADE, related_name="answers")
    step = models.CharField(max_length=50)
    question = models.CharField(max_length=110)
    # Null where an optional question was skipped.
    value = JSONText(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["participant", "step", "question"], name="one_answer_a_question"
            )
        ]

    def __str__(self) -> str:
        return self.question


class CheckResult(models.Model):
    class Kind(models.TextChoices):
        ATTENTION = "attention"
        COMPREHENSION = "comprehension"

    participant = models.ForeignKey(Participant, models.CASCADE, related_name="checks")
    kind = models.CharField(max_length=15, choices=Kind)
    step = models.CharField(max_length=50)
    name = models.CharField(max_length=50)
    attempt = models.PositiveSmallIntegerField(default=1)
    passed = models.BooleanField()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["participant", "step", "name", "attempt"], name="one_result_an_attempt"
            )
        ]

    def __str__(self) -> str:
        return self.name


class Round(models.Model):
    """A run's place in a participant's study."""

    class Purpose(models.TextChoices):
        SCORED = "scored"
        PRACTICE = "practice"
        CALIBRATION = "calibration"

    participant = models.ForeignKey(Participant, models.CASCADE, related_name="rounds")
    step = models.CharField(max_length=50)
    number = models.PositiveSmallIntegerField()
    # Whether this is the one second try that an interrupted run gets.
    replacement = models.BooleanField(default=False)
    challenge = models.CharField(max_length=50)
    order = models.CharField(max_length=20)
    purpose = models.CharField(max_length=12, choices=Purpose)
    run = models.OneToOneField(Run, models.CASCADE, related_name="round")

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(
                fields=["participant", "step", "number", "replacement"], name="one_run_a_try"
            )
        ]

    def __str__(self) -> str:
        return f"{self.step} {self.number}"
