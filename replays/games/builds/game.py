"""A game that runs in a sandboxed frame, films itself, and plays its own agents."""

import re
from collections.abc import Iterable
from typing import Any

import numpy as np
from django.db.models import QuerySet
from django.templatetags.static import static
from django.urls import reverse
from numpy.typing import ArrayLike
from pydantic import Field, field_validator

from replays.builds.films import TICK
from replays.builds.naming import NAME, LevelName, NamesABuild, address_of
from replays.footage import filmed_pictures
from replays.games import GameError
from replays.games.builds import stand_ins
from replays.games.interface import MAX_SEED, POINTS, Game, Inputs, Replay, Setup, setup_fields
from replays.models import HUMAN, Clip, Run, StoredLevel
from replays.paths import SAMPLES_PER_SECOND, pack_tiles
from replays.schema import require_distinct
from replays.units import EVENT_STEPS_PER_SQUARE, TICKS_PER_SECOND

TICKS_A_PLACE = TICKS_PER_SECOND // SAMPLES_PER_SECOND


class BuildSettings(NamesABuild):
    levels: list[LevelName] = Field(
        ["default"], min_length=1, max_length=100, description="As your build knows them."
    )
    seconds: int = Field(30, ge=1, le=300, description="The longest that a round lasts.")
    seed: int | None = Field(None, ge=0, le=MAX_SEED, description="Empty gives each run its own.")
    columns: int = Field(24, ge=1, le=200, title="Columns of a heatmap")
    rows: int = Field(24, ge=1, le=200, title="Rows of a heatmap")
    load_seconds: int = Field(
        120, ge=1, le=900, title="Seconds to load", description="A slower start fails the run."
    )

    @field_validator("levels", mode="before")
    @classmethod
    def _one_or_more(cls, levels: object) -> object:
        return [levels] if isinstance(levels, str) else levels

    @field_validator("levels")
    @classmethod
    def _distinct(cls, levels: list[str]) -> list[str]:
        require_distinct(levels, "level")
        return levels


class WebBuild(Game[BuildSettings]):
    name, title = "build", "a web build"
    Settings = BuildSettings
    films_itself = True
    scores = POINTS
    # Those that heatmaps show. A build may report any other.
    event_kinds = ("bump", "pickup")

    def setups(self, settings: BuildSettings) -> list[Setup]:
        rules = settings.model_dump(include={"fingerprint", "seconds", "load_seconds"})
        # With the fingerprint as its text, a level of another upload is another level.
        grid = {"columns": settings.columns, "rows": settings.rows}
        levels = (
            StoredLevel(name=name, text=settings.fingerprint or "", **grid)
            for name in settings.levels
        )
        return [
            Setup(level, settings.seconds, settings.build, rules=rules, seed=settings.seed)
            for level in levels
        ]

    def described(self, settings: BuildSettings) -> str:
        fingerprint = (
            f" with the fingerprint {settings.fingerprint[:12]}" if settings.fingerprint else ""
        )
        return f"a web build{fingerprint}, up to {settings.seconds} s"

    def verifies(self, settings: BuildSettings) -> bool:
        return False

    def of_runs_in_methods(self, runs: QuerySet[Run]) -> list[str]:
        filmed = runs.filter(dropped_frames__isnull=False)
        said = {
            "The build ran in a player's browser, which filmed its canvas and reported any "
            "positions and scores.": filmed.filter(source=HUMAN),
            "An agent that was matched with a filmed run played in a researcher's browser, at that "
            "run's mean frame rate (kept within 30 to 120 a second) and with the same pictures "
            "dropped.": filmed.exclude(source=HUMAN),
            "Made-up random walks stood in for the runs of scripted players without a browser, "
            "and of any agents matched with them. The build played no part in those.": (
                stand_ins.made_up(runs)
            ),
        }
        return [sentence for sentence, those in said.items() if those.exists()]

    def script_url(self) -> str:
        return static("js/builds/adapter.js")

    def page_data(self, run: Run) -> dict[str, Any]:
        fingerprint = run.rules["fingerprint"]
        return {
            "address": fingerprint and address_of(fingerprint),
            "film": reverse("run-film", args=[run.pk]),
        }

    def accepts(self, run: Run, inputs: Inputs) -> bool:
        kinds = set(inputs.keys)
        is_known = kinds <= {TICK} or (run.simulated and kinds <= stand_ins.STEPS.keys())
        fits = len(inputs.keys) <= run.rules["seconds"] * TICKS_PER_SECOND
        return is_known and fits and not inputs.hashes

    def is_filmed(self, run: Run) -> bool:
        return not stand_ins.is_made_up(run)

    def resolution(self, run: Run) -> str | None:
        return "{}x{}".format(*run.log["canvas"]) if run.log else None

    def replay(self, run: Run) -> Replay:
        if not (log := run.log if self.is_filmed(run) else stand_ins.report(run)):
            return Replay("its film did not arrive whole")
        size, ticks = run.level.size, len(run.keys)
        places = np.reshape(log["places"][: -(-ticks // TICKS_A_PLACE)], (-1, 2)) * size
        moved = np.flatnonzero((places != places[:1]).any(axis=1))
        wide, high = (side * EVENT_STEPS_PER_SQUARE - 1 for side in size)
        return Replay(
            score=None if log["points"] is None else {"points": log["points"]},
            path=pack_tiles(places, size) if len(places) else b"",
            events=[
                [min(tick, ticks), kind, round(x * wide), round(y * high), None]
                for tick, kind, x, y in log["events"]
            ],
            first_move=float(moved[0]) / SAMPLES_PER_SECOND if len(moved) else None,
        )

    def agents(self) -> list[str]:
        """Only a build knows its own. The checklist compares a study's with its manifest."""
        return ["random"]

    def pinned(self, agent: str) -> str:
        if agent == HUMAN or not re.fullmatch(NAME, agent):
            raise GameError(f"there is no agent '{agent}': expected a name that your build knows")
        return agent

    def play(self, agent: str, run: Run, seed: int) -> Inputs:
        """Only beside a scripted participant. A real agent plays in the console."""
        return stand_ins.walk(run, f"{agent}/{seed}")

    def frames(self, clip: Clip) -> Iterable[ArrayLike]:
        return filmed_pictures(clip) if self.is_filmed(clip.run) else stand_ins.frames(clip)

    def what_else_shows(self, run: Run) -> object:
        if not self.is_filmed(run):
            return setup_fields(run)
        # An agent that goes the same way again gives the same clip, though not the same bytes.
        if run.source != HUMAN and run.log["places"]:
            return setup_fields(run), run.log["places"], run.log["events"]
        return run.footage.digest

    def level_file(self, level: StoredLevel) -> str:
        return ""
