"""The fields of a play step on an environment."""

from collections.abc import Callable
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from replays.games.interface import MAX_SEED
from replays.schema import Part, require_distinct
from replays.units import TICKS_PER_SECOND

# Their pictures are held in memory until the run is stored.
MOST_FILMED_STEPS = 3600


class GymnasiumSettings(Part):
    seconds: int = Field(
        30,
        ge=2,
        le=600,
        title="Length of a round, in seconds",
        description="As a clip shows it. When an episode ends sooner, the next one begins.",
    )
    episodes: int | None = Field(
        None, ge=1, title="Most episodes in a round", description="Empty for no limit."
    )
    seeds: list[Annotated[int, Field(ge=0, le=MAX_SEED)]] = Field(
        [],
        max_length=50,
        title="Seeds",
        description="Each is one level, with its own heatmap. Without any, every episode is new.",
    )
    pace: Literal["turns", "real-time"] | None = Field(
        None, title="Pace", description="In turns, each key is one step."
    )
    steps_per_second: int | None = Field(
        None,
        ge=1,
        le=TICKS_PER_SECOND,
        title="Steps a second",
        description="The speed of the game in real time, or of its clips if it is played in turns.",
    )
    timing: Literal["even", "real"] = Field(
        "even",
        title="Timing of turns in clips",
        description="Real timing shows how long a player thought, and lends agents such times.",
    )
    max_lag_ms: int = Field(
        150,
        ge=10,
        le=2000,
        title="Longest round trip in real time, in ms",
        description="Slower connections are turned away before consent, and slower runs flagged.",
    )
    keep: Literal["actions", "frames"] | None = Field(
        None,
        title="What a run keeps",
        description="Frames, if the same seed and actions do not give the same run.",
    )
    columns: int | None = Field(None, ge=1, le=600, title="Columns of a heatmap")
    rows: int | None = Field(None, ge=1, le=600, title="Rows of a heatmap")

    @model_validator(mode="after")
    def _fit_together(self) -> Self:
        require_distinct(map(str, self.seeds), "seed")
        if self.pace == "real-time" and self.timing == "real":
            raise ValueError("timing: 'real' is for a game in turns. Leave it out")
        if (
            self.keep == "frames"
            and self.seconds * (self.steps_per_second or 1) > MOST_FILMED_STEPS
        ):
            raise ValueError(
                f"seconds: a run that keeps frames has at most {MOST_FILMED_STEPS} steps"
            )
        return self


FROM_THE_ENVIRONMENT = ("pace", "steps_per_second", "keep", "columns", "rows")


def settings_with(defaults: Callable[[dict[str, Any]], dict[str, Any]]) -> type[GymnasiumSettings]:
    """A new step spells out what its environment decides. A stored one then opens without it."""

    class Settings(GymnasiumSettings):
        @model_validator(mode="before")
        @classmethod
        def _spelled_out(cls, given: Any) -> Any:
            if not isinstance(given, dict) or all(map(given.get, FROM_THE_ENVIRONMENT)):
                return given
            stated = {name: value for name, value in given.items() if value is not None}
            return defaults(stated) | stated

    return Settings
