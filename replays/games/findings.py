"""What `checkgame` finds out about a game of any kind."""

from dataclasses import dataclass, field
from typing import Any


@dataclass
class Findings:
    game: str
    # Whether the same seed and actions give the same run. None if that could not be tried.
    repeatable: bool | None = None
    # How many a player has to choose from. None if the game keeps that to itself.
    actions: int | None = None
    # Anything else that was seen, by a name that is fit to be printed.
    facts: dict[str, Any] = field(default_factory=dict)
    # What a study on it must do without, each with the way to add it.
    lacks: list[str] = field(default_factory=list)
    # What keeps it from being used at all.
    problems: list[str] = field(default_factory=list)
