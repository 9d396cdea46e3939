import uuid
from typing import Any, Self

from django.db import models
from django.utils import timezone

from replays.encoding import Encoder
from replays.fields import JSONText
from replays.files import owns_its_files
from replays.storage.models import LostFile
from replays.units import TICKS_PER_SECOND

HUMAN = "human"
# Below this, the screen cannot show every tick.
LEAST_FPS = 28
# Runs are large, so the few of these kinds are found by indexes of their own.
FLAGGED, UNCHECKED = ~models.Q(flags=[]), ~models.Q(state="checked")
WRITTEN_BY_ITS_ENCODER = models.Q(encoder=Encoder.GENERAL.value) | models.Q(
    encoder=Encoder.FIXED_CAMERA.value, file__endswith=Encoder.FIXED_CAMERA.ending
)
UNCOUNTED = models.Q(state="checked", counts=None)


@owns_its_files
class StoredLevel(models.Model):
    """A level as it was played, so that its runs replay whatever becomes of its file."""

    hash = models.CharField(primary_key=True, max_length=16)
    game = models.CharField(max_length=50)
    name = models.CharField(max_length=100)
    # In the game's own format.
    text = models.TextField()

    picture = models.FileField(blank=True)
    # The heatmap's grid.
    columns = models.PositiveSmallIntegerField(default=0)
    rows = models.PositiveSmallIntegerField(default=0)
    # The game's coordinates at the picture's left, top, right and bottom.
    edges = JSONText(default=list)

    def __str__(self) -> str:
        return self.name

    @property
    def size(self) -> tuple[int, int]:
        """Columns and rows, the units of a run's path."""
        return self.columns, self.rows


class Flagged:
    """A row with the reasons why it may not count, each once and in order."""

    flags: Any

    def flag(self, *flags: str) -> None:
        self.flags = sorted({*self.flags, *map(str, flags)})


class Runs(models.QuerySet["Run"]):
    def update(self, **changes: Any) -> int:
        """Counts never outlast what they were counted from."""
        if changes.keys() & {"path", "events"}:
            changes.setdefault("counts", None)
        return super().update(**changes)


class Run(Flagged, models.Model):
    class State(models.TextChoices):
        OPEN = "open"
        # No more keys will come. The replay is pending.
        ENDED = "ended"
        CHECKED = "checked"

    class Flag(models.TextChoices):
        """Reasons why a run never becomes a clip."""

        PAUSED = "paused"
        HIDDEN = "hidden"
        RELOADED = "reloaded"
        SLOW = "slow"
        MOTIONLESS = "motionless"
        UNVERIFIED = "unverified"
        LAGGING = "lagging"
        # The game itself broke down. `problem` has the cause.
        FAILED = "failed"

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    # HUMAN, or an agent's versioned name.
    source = models.CharField(max_length=100)
    # A script stood in for the human.
    simulated = models.BooleanField(default=False)
    state = models.CharField(max_length=10, choices=State, default=State.OPEN)
    created_at = models.DateTimeField(default=timezone.now)

    # Its name in `replays.games.registry`. Only the game knows what the next four mean.
    game = models.CharField(max_length=50)
    rules_version = models.PositiveSmallIntegerField(default=1)
    goal = models.CharField(max_length=20)
    rules = JSONText(default=dict)
    seed = models.PositiveIntegerField(default=0)
    level = models.ForeignKey(StoredLevel, models.PROTECT, related_name="runs")
    # A game of several players has a run for each. Its `log` then holds the keys of the others.
    seat = models.PositiveSmallIntegerField(default=0, db_default=0)

    keys = models.TextField(blank=True)
    hashes = JSONText(default=list)
    # Whatever else of the play its game keeps, in the game's own format.
    log = JSONText(default=dict)
    batches = models.PositiveIntegerField(default=0)
    # The page that sent the first batch. No other may add to the run.
    tab = models.CharField(max_length=40, blank=True)
    device = models.CharField(max_length=10, blank=True)
    fps = models.FloatField(null=True)
    # Of a run that was filmed: the share of its ticks that got no new picture.
    dropped_frames = models.FloatField(null=True)
    # Of a run that the server stepped in real time: nine in ten round trips took at most this.
    lag_ms = models.FloatField(null=True)
    flags = JSONText(default=list)

    # The rest is the server's own, from the replay.
    problem = models.TextField(blank=True)
    score = JSONText(null=True)
    measures = JSONText(default=dict)
    first_move = models.FloatField(null=True)
    events = JSONText(default=list)
    path = models.BinaryField(default=bytes)
    # For heatmaps: see `replays.counts`. Null until it has been counted.
    counts = models.BinaryField(null=True)

    objects = Runs.as_manager()

    class Meta:
        indexes = [
            models.Index(fields=["id", "flags"], condition=FLAGGED, name="flagged_runs"),
            models.Index(fields=["id"], condition=UNCHECKED, name="unchecked_runs"),
            models.Index(fields=["id"], condition=UNCOUNTED, name="uncounted_runs"),
        ]

    def __str__(self) -> str:
        return str(self.id)

    @property
    def interrupted(self) -> bool:
        breaks = {Run.Flag.PAUSED, Run.Flag.HIDDEN, Run.Flag.RELOADED, Run.Flag.FAILED}
        return not breaks.isdisjoint(self.flags)

    @property
    def slow(self) -> bool:
        return self.fps is not None and self.fps < LEAST_FPS


@owns_its_files
class Footage(models.Model):
    """The film of a whole run that cannot be replayed. It is never served."""

    run = models.OneToOneField(Run, models.CASCADE, primary_key=True, related_name="footage")
    file = models.FileField()
    digest = models.CharField(max_length=64)

    def __str__(self) -> str:
        return str(self.run_id)


class Clips(models.QuerySet["Clip"]):
    def lost(self) -> Self:
        return self.filter(file__in=LostFile.objects.values("name"))

    def without_video(self) -> Self:
        """It has not been made yet, or has to be made again."""
        return self.filter(file="") | self.lost()


@owns_its_files
class Clip(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    # Equal for clips that would show the same thing, which are then stored as one.
    fingerprint = models.CharField(max_length=64, unique=True)
    source = models.CharField(max_length=100)
    simulated = models.BooleanField(default=False)

    run = models.ForeignKey(Run, models.CASCADE, related_name="clips")
    start_tick = models.PositiveIntegerField()
    end_tick = models.PositiveIntegerField()
    overlays = JSONText()

    # Of an uploaded video: what `replays.uploads.videos.Original` lists.
    original = JSONText(null=True)

    # Chosen when the clip is ordered, and kept if it has to be made again.
    encoder = models.PositiveSmallIntegerField(default=Encoder.GENERAL.value)

    # Empty until rendered.
    file = models.FileField(blank=True)
    size = models.PositiveIntegerField(default=0)

    objects = Clips.as_manager()

    class Meta:
        constraints = [
            # A worker that has not been upgraded may lack the clip's encoder, and use another.
            models.CheckConstraint(
                condition=models.Q(file="") | WRITTEN_BY_ITS_ENCODER, name="by_its_own_encoder"
            )
        ]

    def __str__(self) -> str:
        return str(self.id)

    @property
    def seconds(self) -> float:
        return (self.end_tick - self.start_tick) / TICKS_PER_SECOND


@owns_its_files
class Upload(models.Model):
    """The video that a clip is cut from, as it came. It is never served."""

    # Not the clip's id, which the blind preview of the pool shows.
    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    clip = models.OneToOneField(Clip, models.CASCADE, related_name="upload")
    file = models.FileField()
    digest = models.CharField(max_length=64)
    # As the manifest has them.
    name = models.CharField(max_length=255)
    set_name = models.CharField(max_length=300, blank=True)

    def __str__(self) -> str:
        return self.name
