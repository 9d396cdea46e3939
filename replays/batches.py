"""Taking in a run's keys, in the numbered batches that a browser sends while it plays."""

import logging
from collections.abc import Collection
from datetime import datetime
from typing import Annotated, Any, Literal
from uuid import UUID

from django.db import DEFAULT_DB_ALIAS, connections
from django.db import Error as DatabaseError
from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from replays.games.interface import Game, Inputs
from replays.games.registry import games
from replays.models import Run
from replays.units import TICKS_PER_SECOND

logger = logging.getLogger(__name__)

MAX_MESSAGE_BYTES = 16_384
MAX_BATCH_TICKS = 300
# Clocks run at slightly different speeds.
CLOCK_TOLERANCE_SECONDS = 2
# The fields of a run that every batch changes, and those that only flags and an ending do.
GROWTH = ("tab", "batches", "keys", "hashes")
MARKS = ("simulated", "flags", "state", "device", "fps", "problem")


class Message(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, allow_inf_nan=False)


def _one_line(text: str) -> str:
    return " ".join("".join(each if each.isprintable() else " " for each in text).split())


# Why a game broke down, in a browser's words.
Cause = Annotated[str, Field(min_length=1, max_length=500), AfterValidator(_one_line)]
Device = Literal["keyboard", "touch", "gamepad"]


class Ending(Message):
    device: Device
    fps: float = Field(ge=0, le=10_000)


class Batch(Message):
    tab: str = Field(pattern=r"^[0-9a-z-]{8,40}$")
    number: int = Field(ge=0)
    keys: str = Field(pattern="^[ -~]*$", max_length=MAX_BATCH_TICKS)
    hashes: list[Annotated[int, Field(ge=0, lt=2**32)]]
    flags: list[Literal["paused", "hidden", "synthetic"]] = Field([], max_length=3)
    end: Ending | None = None
    # It ends the run too. The keys of such a batch are not taken, as they may be the fault.
    failure: Cause | None = None

    @property
    def is_last(self) -> bool:
        return self.end is not None or self.failure is not None


# For the client's program: see docs/architecture.md.
Reason = Literal["malformed", "elsewhere", "over", "out-of-order", "early"]


class Refused(Exception):
    def __init__(self, reason: Reason) -> None:
        super().__init__(reason)
        self.reason = reason


def locked_runs(ids: Collection[UUID]) -> dict[UUID, Run]:
    # In one order, so that two processes cannot each hold a run that the other waits for.
    runs = Run.objects.select_for_update(no_key=True).filter(pk__in=ids).order_by("pk")
    return {
        run.pk: run
        for run in runs.only(
            "game", "rules_version", "goal", "rules", "seed", "created_at", *GROWTH, *MARKS
        )
    }


def append(run: Run, batch: Batch, now: datetime) -> bool:
    """Adds the batch to a locked run, but does not save it. False if it was added before."""
    if run.tab not in ("", batch.tab):
        raise Refused("elsewhere")
    if batch.number < run.batches:
        return False
    if run.state != Run.State.OPEN:
        raise Refused("over")
    if batch.number > run.batches:
        raise Refused("out-of-order")

    if batch.failure is None:
        _grow(run, batch, now)
    else:
        run.state, run.problem = Run.State.ENDED, f"The browser reported: {batch.failure}"
        run.flag(Run.Flag.FAILED)
    run.tab, run.batches = batch.tab, batch.number + 1
    run.simulated |= "synthetic" in batch.flags
    run.flag(*(flag for flag in batch.flags if flag != "synthetic"))
    return True


def _grow(run: Run, batch: Batch, now: datetime) -> None:
    grown = Inputs(run.keys + batch.keys, run.hashes + batch.hashes)
    if not (batch.keys or batch.end) or not _is_accepted(run, grown):
        raise Refused("malformed")
    # Below zero, the server's clock has stepped back, and says nothing of the run.
    playable = (now - run.created_at).total_seconds() + CLOCK_TOLERANCE_SECONDS
    if 0 <= playable < len(grown.keys) / TICKS_PER_SECOND:
        raise Refused("early")
    run.keys, run.hashes = grown.keys, grown.hashes
    if batch.end:
        run.state, run.device, run.fps = Run.State.ENDED, batch.end.device, batch.end.fps


def _is_accepted(run: Run, inputs: Inputs) -> bool:
    """Many players' batches are committed together, so a game's error must not get out."""
    # The keys of a missing game are kept for its replay.
    game: Game[Any] = games().get(run.game) or Game()
    try:
        return game.accepts(run, inputs)
    except DatabaseError:
        raise
    except Exception:
        logger.exception("The game %s could not tell whether it accepts a batch.", run.game)
        return False


def save_growth(runs: Collection[Run]) -> None:
    """In one statement, which the ORM would take longer to write than the database to run."""
    if not runs:
        return
    database, table = connections[DEFAULT_DB_ALIAS], Run._meta.db_table
    fields = [Run._meta.get_field(name) for name in ("id", *GROWTH)]
    values = [
        field.get_db_prep_value(getattr(run, field.name), database)  # type: ignore[union-attr]
        for run in runs
        for field in fields
    ]
    columns, row = ", ".join(GROWTH), f"({', '.join(['%s'] * len(fields))})"
    with database.cursor() as cursor:
        cursor.execute(
            f"WITH grown (id, {columns}) AS (VALUES {', '.join([row] * len(runs))}) "
            f"UPDATE {table} SET ({columns}) = (SELECT {columns} FROM grown WHERE id = {table}.id) "
            "WHERE id IN (SELECT id FROM grown)",
            values,
        )
