"""The play step: which game, how many rounds, in which order. The game adds fields of its own."""

from collections.abc import Callable
from functools import cache, cached_property
from typing import Annotated, Any, ClassVar, Literal, Self, cast

from pydantic import (
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationInfo,
    create_model,
    field_validator,
    model_validator,
)

from replays.games import GameError
from replays.games.interface import Game, Setup
from replays.games.registry import DEFAULT, game_named, games
from replays.schema import Part, require_distinct
from studies.design.base import BaseStep, Name, is_new, listed

Order = Literal["ascending", "descending", "shuffled", "latin-square"]


class Playing(BaseStep):
    model_config = ConfigDict(polymorphic_serialization=True)

    # True of the classes that `step_of` makes.
    knows_its_game: ClassVar[bool] = False

    type: Literal["play"]
    # By default our own.
    game: Name | None = None
    rounds: int = Field(1, ge=1, le=50)
    # With several, each participant is given one.
    order: Annotated[list[Order], BeforeValidator(listed)] = Field(["shuffled"], min_length=1)
    # The first round only lets the player settle in.
    calibration: bool = False
    # Practice is stored, but is never scored or shown to a judge.
    practice: bool = False
    think_aloud: Literal["spoken", "none"] = "none"

    @model_validator(mode="wrap")
    @classmethod
    def _as_its_games(cls, given: Any, validate: Callable[[Any], Any], info: ValidationInfo) -> Any:
        if cls.knows_its_game or not isinstance(given, dict):
            return validate(given)
        name = str(given.get("game") or DEFAULT)
        if not _settings_of(name) and is_new(info):
            known = ", ".join(name for name, game in games().items() if game.Settings)
            raise ValueError(f"game: expected one of {known}, not '{name}'. See LOOKALIKE_GAMES")
        return step_of(name, cls).model_validate(given, context=info.context)

    @field_validator("game")
    @classmethod
    def _one_spelling(cls, name: str | None) -> str | None:
        return None if name == DEFAULT else name

    @model_validator(mode="after")
    def _consistent(self, info: ValidationInfo) -> Self:
        require_distinct(self.order, "order")
        if self.calibration and self.rounds < 2:
            raise ValueError("calibration: expected at least 2 rounds, as the first does not count")
        if is_new(info):
            for setup in self.setups:
                setup.check()
            self.check_seats()
        return self

    def check_seats(self) -> None:
        if self.adapter.seats(self) > 1:
            raise ValueError(
                f"{self.setups[0].challenge} is played with a partner: expected `type: live`"
            )

    @property
    def adapter(self) -> Game[Any]:
        return game_named(self.game or DEFAULT)

    @property
    def is_verified(self) -> bool:
        """Whether its runs are checked by replay. Of a game that is gone, nothing is claimed."""
        game = games().get(self.game or DEFAULT)
        return bool(game and game.verifies(self))

    @property
    def lag_limit(self) -> int | None:
        """The longest round trip, in milliseconds, with which its runs would count."""
        return self.adapter.lag_limit(self)

    @cached_property
    def setups(self) -> list[Setup]:
        """One for each level."""
        game = self.adapter
        return [each._replace(challenge=each.challenge or game.name) for each in game.setups(self)]


class _LostSettings(Part):
    """A stored design opens even if its game is gone, so that people can still withdraw."""

    model_config = ConfigDict(extra="allow")


def step_of(game: str, kind: type[Playing] = Playing) -> type[Playing]:
    """A kind of step, with that game's fields."""
    return _step_with(_settings_of(game) or _LostSettings, kind)


def _settings_of(game: str) -> type[Part] | None:
    return getattr(games().get(game), "Settings", None)


@cache
def _step_with(settings: type[Part], kind: type[Playing]) -> type[Playing]:
    if taken := sorted(settings.model_fields.keys() & kind.model_fields):
        raise GameError(f"game: its setting '{taken[0]}' has the name of a play step's own field")
    # Naming `BaseStep` last puts the game's fields between its and the play step's.
    bases: Any = kind, settings, BaseStep
    extra = ConfigDict(extra="allow") if settings is _LostSettings else None
    made = cast(type[Playing], create_model(kind.__name__, __base__=bases, __config__=extra))
    made.knows_its_game = True
    return made
