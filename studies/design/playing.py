"""The play step: which levels, in which order, under which rules."""

from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, ValidationInfo, field_validator, model_validator

from agents.game_files import read_level
from scavenge.challenges import CHALLENGES
from scavenge.goals import GOALS
from scavenge.level import Level
from scavenge.level_file import LevelError, format_level, parse_level
from scavenge.rules import SCOUTING_SECONDS, TUNABLE, Rules
from scavenge.setup import misfit
from studies.design.base import BaseStep, Line, Part, listed, require_distinct

Order = Literal["ascending", "descending", "shuffled", "latin-square"]


class LevelChoice(Part):
    """One of the challenge's levels or, with a text, the researcher's own."""

    name: Line = Field(max_length=100)
    text: str | None = None

    @model_validator(mode="before")
    @classmethod
    def _from_a_name(cls, given: Any, info: ValidationInfo) -> Any:
        if not isinstance(given, str):
            return given
        if not given.lower().endswith(".txt"):
            return {"name": given.lower()}
        if not (folder := (info.context or {}).get("folder")):
            raise ValueError("a level file can be named only in a study given to loadstudy")
        try:
            level = read_level(Path(folder) / given)
        except OSError as error:
            raise ValueError(f"cannot read {given}: {error.strerror}") from None
        except LevelError as error:
            raise ValueError(f"in {given}, {'; '.join(error.problems)}") from None
        return {"name": level.name, "text": format_level(level)}


class Playing(BaseStep):
    type: Literal["play"]
    challenge: str = "houses"
    # By default all of the challenge's.
    levels: list[LevelChoice] = Field([], max_length=50)
    rounds: int = Field(1, ge=1, le=50)
    # With several, each participant is given one.
    order: Annotated[list[Order], BeforeValidator(listed)] = Field(["shuffled"], min_length=1)
    # The first round only lets the player settle in.
    calibration: bool = False
    # Practice is stored, but is never scored or shown to a judge.
    practice: bool = False
    think_aloud: Literal["spoken", "none"] = "none"
    difficulty: Literal["easy", "normal", "hard", "evaluation"] | None = None
    seconds: int | None = Field(None, ge=5, le=300)
    # The guards' rules, as `tune` gives them.
    guards: dict[str, int] | None = None

    @field_validator("challenge")
    @classmethod
    def _known_challenge(cls, name: str) -> str:
        if name not in CHALLENGES:
            raise ValueError(f"expected one of {', '.join(CHALLENGES)}, not '{name}'")
        return name

    @field_validator("guards")
    @classmethod
    def _known_rules(cls, rules: dict[str, int] | None) -> dict[str, int] | None:
        for name, value in (rules or {}).items():
            if name not in TUNABLE:
                raise ValueError(f"expected one of {', '.join(TUNABLE)}, not '{name}'")
            low, high = TUNABLE[name]
            if not low <= value <= high:
                raise ValueError(f"expected {name} from {low} to {high}, not {value}")
        return rules or None

    @model_validator(mode="after")
    def _can_be_played(self) -> Self:
        if self.guards and not GOALS[self.goal].guarded:
            raise ValueError(f"guards: there are none in {self.challenge}")
        require_distinct((level.name for level in self.levels), "level")
        require_distinct(self.order, "order")
        for level in self.playable:
            if reason := misfit(self.goal, level, self.rules):
                raise ValueError(f"levels: {reason}")
        if self.calibration and self.rounds < 2:
            raise ValueError("calibration: expected at least 2 rounds, as the first does not count")
        return self

    @property
    def goal(self) -> str:
        return CHALLENGES[self.challenge].goal

    @cached_property
    def playable(self) -> list[Level]:
        return [self._level(choice) for choice in self.levels] or [
            *CHALLENGES[self.challenge].levels
        ]

    @property
    def rules(self) -> Rules:
        rules = CHALLENGES[self.challenge].rules
        if self.difficulty:
            rules = replace(rules, scouting_seconds=SCOUTING_SECONDS[self.difficulty])
        return replace(rules, seconds=self.seconds or rules.seconds, **self.guards or {})

    def _level(self, choice: LevelChoice) -> Level:
        if choice.text:
            return parse_level(choice.text, choice.name)
        known = {level.name: level for level in CHALLENGES[self.challenge].levels}
        if choice.name not in known:
            expected = f"a .txt file or one of {', '.join(known)}"
            raise ValueError(f"levels: expected {expected}, not '{choice.name}'")
        return known[choice.name]
