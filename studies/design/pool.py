"""Where the clips come from, and what they show."""

from contextlib import suppress
from typing import Any, Literal, Self

from pydantic import Field, model_validator

from replays.games import GameError
from replays.games.interface import Game
from replays.models import HUMAN
from replays.schema import Part, require_distinct
from studies.design.base import Line, Name

NO_CONTROL = "none"


class Shown(Part):
    fog: bool = True
    timer: bool = True
    bag: bool = True
    score: bool = False


class Pool(Part):
    agents: list[Line] = Field([], max_length=10)
    # Agents that run elsewhere, and whose recordings the researcher brings.
    recorded: list[Name] = Field([], max_length=10)
    # The agents of another game, whose videos or paths the researcher uploads with the humans'.
    uploaded: list[Name] = Field([], max_length=10)
    uploaded_as: Literal["videos", "paths"] = "videos"
    # A source that is plainly a machine. Judges who cannot tell it are not to be believed.
    control: Line = NO_CONTROL

    # How many human runs to take. By default all that are eligible.
    sets: int | None = Field(None, ge=1)
    sets_per_player: int = Field(2, ge=1)
    # A set is kept only if each agent's collection, or points, is within this of the human's.
    match_score: float | None = Field(None, gt=0)

    # The window of a clip, in seconds. It never outlasts the shortest run of its set.
    start: int = Field(2, ge=0, le=300)
    seconds: int | None = Field(None, ge=1, le=300)
    least_seconds: int = Field(5, ge=1, le=300)
    show: Shown = Shown()

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        require_distinct(self.sources, "source")
        if not set(self.sources) - {HUMAN, self.control}:
            raise ValueError("expected 'agents', with at least one besides the control")
        if self.control not in (NO_CONTROL, *self.sources[1:]):
            raise ValueError(f"control: expected none, or one of {', '.join(self.sources[1:])}")
        if self.uploaded and (self.agents or self.recorded or self.match_score):
            raise ValueError("uploaded: videos cannot be mixed or matched with runs of our game")
        if self.uploaded_as == "paths" and not self.uploaded:
            raise ValueError("uploaded_as: expected the table's agents under 'uploaded'")
        if self.uploaded and not self.seconds:
            raise ValueError("expected 'seconds', the length to which every video is cut")
        return self

    @property
    def sources(self) -> list[str]:
        return [HUMAN, *self.agents, *self.recorded, *self.uploaded]

    @property
    def is_of_paths(self) -> bool:
        return self.uploaded_as == "paths"

    @property
    def control_source(self) -> str | None:
        return None if self.control == NO_CONTROL else self.control

    @property
    def shortest(self) -> int:
        return min(self.least_seconds, self.seconds or self.least_seconds)

    def source_named(self, name: str, game: Game[Any]) -> str | None:
        """Takes an agent's name with or without its version."""
        with suppress(GameError):
            name = name if name in self.sources else game.pinned(name.lower())
        return name if name in self.sources else None


def completed(given: dict[str, Any], game: Game[Any]) -> dict[str, Any]:
    """A new pool pins its agents' versions, and gains the control as an agent."""
    if given.get("uploaded"):
        return {"start": 0} | given
    names, control = given.get("agents", []), given.get("control", "random")
    if not (isinstance(names, list) and all(isinstance(n, str) for n in [*names, control])):
        return given
    names = [_pinned(name, game, "agents") for name in names]
    if control != NO_CONTROL and control not in given.get("recorded", []):
        control = _pinned(control, game, "control")
        names += [] if control in names else [control]
    return given | {"agents": names, "control": control}


def _pinned(name: str, game: Game[Any], field: str) -> str:
    try:
        return game.pinned(name.lower())
    except GameError as error:
        raise ValueError(f"{field}: {error}") from None
