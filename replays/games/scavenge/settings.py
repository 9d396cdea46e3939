"""The game's own fields of a play step."""

from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import Field, ValidationInfo, field_validator, model_validator

from agents.game_files import read_level
from replays.games.scavenge.enemies import Guards, Raiders
from replays.schema import Part, require_distinct
from scavenge.challenges import CHALLENGES
from scavenge.goals import GOALS
from scavenge.level import Level
from scavenge.level_file import LevelError, format_level, parse_level
from scavenge.rule_bounds import RULE_BOUNDS
from scavenge.rules import ADVANTAGES, SCOUTING_SECONDS, DefenceRules, Rules
from scavenge.setup import misfit


class LevelChoice(Part):
    """One of the challenge's levels or, with a text, the researcher's own."""

    name: str = Field(min_length=1, max_length=100)
    text: str | None = Field(None, title="Your own level, as text")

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


class ScavengeSettings(Part):
    challenge: Literal[tuple(CHALLENGES)] = "houses"  # type: ignore[valid-type]
    levels: list[LevelChoice] = Field(
        [], max_length=50, description="Empty for all. A built-in level needs only its name."
    )
    difficulty: Literal["easy", "normal", "hard", "evaluation"] | None = Field(
        None, description="The time for scouting."
    )
    seconds: int | None = Field(
        None, ge=5, le=300, title="Seconds a round", description="Empty for the challenge's own."
    )
    guards: Guards | None = Field(None, title="The guards of sneak")
    defenders: int | None = Field(
        None,
        ge=RULE_BOUNDS["defenders"][0],
        le=RULE_BOUNDS["defenders"][1],
        title="Defenders",
        description=f"Empty for {DefenceRules().defenders}. With 2, the other is a hidden partner, "
        "and the default raiders are too strong. With more, all the others are agents, and "
        "nobody is rated.",
    )
    advantages: list[Literal[ADVANTAGES]] | None = Field(  # type: ignore[valid-type]
        None, title="The defenders' advantages"
    )
    raiders: Raiders | None = Field(None, title="The raiders of defend")

    @field_validator("guards", "raiders")
    @classmethod
    def _none_if_empty(cls, rules: Part | None) -> Part | None:
        return rules if _given(rules) else None

    @field_validator("advantages")
    @classmethod
    def _in_one_order(cls, names: list[str] | None) -> list[str] | None:
        return [name for name in ADVANTAGES if name in (names or ())] or None

    @model_validator(mode="after")
    def _can_be_played(self) -> Self:
        if self.guards and not GOALS[self.goal].guarded:
            raise ValueError(f"guards: there are none in {self.challenge}")
        for name in "defenders", "advantages", "raiders":
            if getattr(self, name) and self.goal != "defend":
                raise ValueError(f"{name}: there are none in {self.challenge}")
        require_distinct((level.name for level in self.levels), "level")
        for level in self.playable:
            if reason := misfit(self.goal, level, self.rules):
                raise ValueError(f"levels: {reason}")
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
        changes = self.enemies | dict.fromkeys(self.advantages or (), 1)
        if self.defenders:
            changes["defenders"] = self.defenders
        return replace(rules, seconds=self.seconds or rules.seconds, **changes)

    @property
    def enemies(self) -> dict[str, int]:
        """The rules of guards or raiders that it sets."""
        return _given(self.guards) | _given(self.raiders)

    def _level(self, choice: LevelChoice) -> Level:
        if choice.text:
            try:
                return parse_level(choice.text, choice.name)
            except LevelError as error:
                raise ValueError(f"levels: in the text of {choice.name}, {error}") from None
        known = {level.name: level for level in CHALLENGES[self.challenge].levels}
        if choice.name not in known:
            expected = f"a .txt file or one of {', '.join(known)}"
            raise ValueError(f"levels: expected {expected}, not '{choice.name}'")
        return known[choice.name]


def _given(rules: Part | None) -> dict[str, int]:
    return rules.model_dump(exclude_none=True) if rules else {}
