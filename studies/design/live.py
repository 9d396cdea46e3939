"""The live step: a match with a hidden partner, and then the question who that was.

With more than two seats it is no test, but a squad: one person beside agents, whom nobody rates.
"""

from functools import cached_property
from typing import Any, ClassVar, Literal, Self

from pydantic import (
    Field,
    SerializerFunctionWrapHandler,
    ValidationInfo,
    model_serializer,
    model_validator,
)

from analysis.verdict import default_margin
from replays.games import GameError
from replays.games.registry import DEFAULT, games
from replays.live.terms import DEFAULT_DELAY_MS
from replays.models import HUMAN
from replays.schema import require_distinct
from studies.design.base import Line, is_new
from studies.design.judging import Rating
from studies.design.playing import Order, Playing
from studies.design.questions import Question
from studies.design.reasons import check_own_questions

SEATS_OF_A_TEST = 2
OF_A_TEST_ALONE = ("control", "rating", "margin", "reason", "questions")
DEFAULT_CHALLENGE = "together"


class PartnerQuestion(Rating):
    """The primary question. Its labels run from machine-like to human-like."""

    text: Line = "Who was your partner?"


class Live(Playing):
    type: Literal["live"]  # type: ignore[assignment]
    # These are no fields here: two strangers share a level, and every match counts.
    order: ClassVar[list[Order]] = ["shuffled"]  # type: ignore[misc]
    calibration: ClassVar[bool] = False  # type: ignore[misc]
    practice: ClassVar[bool] = False  # type: ignore[misc]
    think_aloud: ClassVar[Literal["none"]] = "none"  # type: ignore[misc]

    # Half of the partners are people. These share the other half evenly, or all the squads.
    agents: list[Line] = Field(min_length=1, max_length=10)
    # One that is plainly a machine. Storing a design adds it to the agents.
    control: Line | None = None
    # Someone who is alone for this long gets an agent, and that match stays out of the verdict.
    # A squad waits only while the server is full, and for no longer than this.
    wait_seconds: int = Field(120, ge=1, le=900)
    # How long after a key every partner sees it. It is also the longest round trip allowed.
    delay_ms: int = Field(DEFAULT_DELAY_MS, ge=100, le=1000)

    rating: PartnerQuestion = PartnerQuestion()
    # How far from the human partners' mean an agent may be and pass.
    margin: float | None = Field(None, gt=0, le=10)
    reason: Literal["required", "optional", "none"] = "required"
    questions: list[Question] = Field([], max_length=20)

    @model_validator(mode="before")
    @classmethod
    def _completed(cls, given: Any, info: ValidationInfo) -> Any:
        if not (isinstance(given, dict) and cls.knows_its_game):
            return given
        game = str(given.get("game") or DEFAULT)
        if game == DEFAULT:
            given = {"challenge": DEFAULT_CHALLENGE} | given
        return _with_pinned_agents(given, game) if is_new(info) else given

    @model_validator(mode="after")
    def _has_partners(self, info: ValidationInfo) -> Self:
        check_own_questions(self.questions)
        require_distinct(self.agents, "agent")
        if self.agents == [self.control]:
            raise ValueError("agents: expected at least one besides the control")
        for name in self.agents if is_new(info) else ():
            if not all(self.adapter.can_play(name, setup) for setup in self.setups):
                raise ValueError(f"agents: {name} cannot play {self.setups[0].challenge}")
        return self

    @model_validator(mode="after")
    def _squad_rates_nobody(self) -> Self:
        for name in () if self.is_a_test else OF_A_TEST_ALONE:
            if getattr(self, name) != Live.model_fields[name].default:
                raise ValueError(
                    f"{name}: in a squad of {self.seats} no partner is hidden or rated. "
                    "Leave it out, or set `defenders: 2`"
                )
        return self

    @model_serializer(mode="wrap")
    def _without_what_is_not_asked(self, dump: SerializerFunctionWrapHandler) -> dict[str, Any]:
        """So that a squad's pre-registration and materials show no rating."""
        unused = () if self.is_a_test else OF_A_TEST_ALONE
        return {name: value for name, value in dump(self).items() if name not in unused}

    @cached_property
    def seats(self) -> int:
        game = games().get(self.game or DEFAULT)
        return game.seats(self) if game else SEATS_OF_A_TEST

    @property
    def is_a_test(self) -> bool:
        return self.seats <= SEATS_OF_A_TEST

    def check_seats(self) -> None:
        if self.seats < SEATS_OF_A_TEST:
            played = self.setups[0].challenge
            raise ValueError(
                f"expected a challenge for two players, such as {DEFAULT_CHALLENGE}, not '{played}'"
            )

    @property
    def lag_limit(self) -> int:
        return self.delay_ms

    @property
    def sources(self) -> list[str]:
        """Of partners."""
        return [HUMAN, *self.agents]

    @property
    def rating_margin(self) -> float:
        return self.margin or default_margin((1, len(self.rating.labels)))


def _with_pinned_agents(given: dict[str, Any], game: str) -> dict[str, Any]:
    """What is not a name is left for the fields to refuse."""
    names, control = given.get("agents"), given.get("control")
    names = [names] if isinstance(names, str) else names
    if not (isinstance(names, list) and all(isinstance(name, str) for name in names)):
        return given
    names = [_pinned(name, game, "agents") for name in names]
    if isinstance(control, str):
        control = None if control.strip().lower() == "none" else _pinned(control, game, "control")
        names += [control] if control and control not in names else []
    return given | {"agents": names, "control": control}


def _pinned(name: str, game: str, field: str) -> str:
    try:
        return games()[game].pinned(name.strip().lower())
    except GameError as error:
        raise ValueError(f"{field}: {error}") from None
