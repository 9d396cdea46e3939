"""Where the clips come from, and what they show."""

from contextlib import suppress
from functools import cached_property
from operator import not_
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import BeforeValidator, Field, ValidationInfo, field_validator, model_validator

from replays.games import GameError
from replays.games.interface import Game
from replays.games.registry import DEFAULT
from replays.models import HUMAN
from replays.schema import Part, require_distinct
from studies.design.base import Line, Name, is_new, listed
from studies.design.playing import Playing, step_of

NO_CONTROL = "none"
MOST_SETS_WITHOUT_HUMANS = 1000

Names = Annotated[list[Name], BeforeValidator(listed)]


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

    # The next five are stored only where they are set, so that older designs keep their hashes.
    # The slugs of earlier studies, whose players' runs stand in for a playing phase.
    reuse: Names = Field([], max_length=10, exclude_if=not_)
    # The ids of their players on whom an agent was trained elsewhere.
    held_out: Names = Field([], max_length=2000, exclude_if=not_)
    # Without them, the agents are compared with each other.
    humans: bool = Field(True, exclude_if=bool)
    # What is played where nobody plays here: our game's challenges, or some of the reused ones.
    challenges: Names = Field([], max_length=20, exclude_if=not_)
    # The same as play steps, for any game. Storing a design fills these in from `reuse`.
    play: list[Playing] = Field([], max_length=50, exclude_if=not_)

    # How many sets to make. By default one of each human run that is eligible.
    sets: int | None = Field(None, ge=1)
    sets_per_player: int = Field(2, ge=1)
    # A set is kept only if each agent's collection, or points, is within this of the human's.
    match_score: float | None = Field(None, gt=0)

    # The window of a clip, in seconds. It never outlasts the shortest run of its set.
    start: int = Field(2, ge=0, le=300)
    seconds: int | None = Field(None, ge=1, le=300)
    least_seconds: int = Field(5, ge=1, le=300)
    show: Shown = Shown()

    @field_validator("play", mode="before")
    @classmethod
    def _typed(cls, steps: Any) -> Any:
        if not isinstance(steps, list):
            return steps
        return [{"type": "play"} | each if isinstance(each, dict) else each for each in steps]

    @model_validator(mode="after")
    def _one_origin(self, info: ValidationInfo) -> Self:
        require_distinct(self.reuse, "reused study")
        require_distinct(self.challenges, "challenge")
        if self.reuse and (self.uploaded or not self.humans):
            other = "uploaded agents" if self.uploaded else "a pool without humans"
            raise ValueError(f"reuse: players' runs cannot be reused with {other}")
        if self.held_out and not self.reuse:
            raise ValueError("held_out: expected only with 'reuse', whose players it names")
        if not (self.reuse or self.plays_alone):
            if self.challenges or self.play:
                raise ValueError(
                    f"{'challenges' if self.challenges else 'play'}: expected only where runs "
                    "are reused, or agents play without humans"
                )
        elif self.plays_alone:
            self._check_alone(is_new(info))
        if not self.humans and self.is_of_paths:
            raise ValueError(
                "humans: a table of paths needs them, as its sets are made round theirs"
            )
        if not self.humans and len(self.sources) < 2:
            raise ValueError("humans: without them, expected at least two agents to compare")
        return self

    def _check_alone(self, is_new: bool) -> None:
        if bool(self.challenges) == bool(self.play):
            raise ValueError("humans: without them, expected either 'challenges' or 'play'")
        known = get_args(step_of(DEFAULT).model_fields["challenge"].annotation)
        if is_new and (unknown := [name for name in self.challenges if name not in known]):
            raise ValueError(f"challenges: expected some of {', '.join(known)}, not '{unknown[0]}'")
        if not self.sets or self.sets > MOST_SETS_WITHOUT_HUMANS:
            raise ValueError(
                f"sets: without humans, expected a number of sets, up to {MOST_SETS_WITHOUT_HUMANS}"
            )
        if self.match_score:
            raise ValueError("match_score: there is no human's score to match")

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        require_distinct(self.sources, "source")
        if not set(self.sources) - {HUMAN, self.control}:
            raise ValueError("expected 'agents', with at least one besides the control")
        if self.control not in (NO_CONTROL, *self.all_agents) and not self.awaits_its_game:
            raise ValueError(f"control: expected none, or one of {', '.join(self.all_agents)}")
        if self.uploaded and (self.agents or self.recorded or self.match_score):
            raise ValueError("uploaded: videos cannot be mixed or matched with runs of our game")
        if self.uploaded_as == "paths" and not self.uploaded:
            raise ValueError("uploaded_as: expected the table's agents under 'uploaded'")
        if self.uploaded and not self.seconds:
            raise ValueError("expected 'seconds', the length to which every video is cut")
        return self

    @property
    def sources(self) -> list[str]:
        return [HUMAN] * self.humans + self.all_agents

    @property
    def all_agents(self) -> list[str]:
        return [*self.agents, *self.recorded, *self.uploaded]

    @property
    def has_humans(self) -> bool:
        return self.humans

    @property
    def plays_alone(self) -> bool:
        """Whether its agents play here, on setups that no person played."""
        return not (self.humans or self.uploaded)

    @property
    def awaits_its_game(self) -> bool:
        """Only the earlier studies know it, so such a design is completed when it is stored."""
        return bool(self.reuse) and not self.play

    @cached_property
    def played(self) -> list[Playing]:
        """What its runs are of, in a study that has no playing phase."""
        if self.reuse or self.play:
            return self.play
        named = ({"type": "play", "id": name, "challenge": name} for name in self.challenges)
        return [Playing.model_validate(step) for step in named]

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
    if given.get("reuse") and not given.get("play"):
        return given | {"control": control}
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
