"""The types of step. What each does for a participant is in `studies.flow.steps`."""

import math
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from django import forms
from pydantic import Field, model_validator
from ruamel.yaml import YAML

from replays.games.registry import DEFAULT, game_named
from replays.schema import require_distinct
from studies.design.base import BaseStep, Line, Markdown, listed
from studies.design.fields import Age
from studies.design.judging import Judging
from studies.design.live import Live
from studies.design.playing import Playing
from studies.design.questions import Number, Question, fields_of
from studies.design.survey import Survey


@cache
def ready_blocks() -> dict[str, list[Any]]:
    return dict(YAML(typ="safe").load(Path(__file__).with_name("blocks.yaml")))


class Instructions(BaseStep):
    type: Literal["instructions"]
    title: Line | None = None
    text: Markdown


class Questionnaire(BaseStep):
    type: Literal["questionnaire"]
    title: Line | None = None
    # Stays on the page while a comprehension check is answered.
    text: Markdown | None = None
    questions: list[Question] = Field(min_length=1, max_length=100)
    # At the comprehension checks.
    tries: int = Field(2, ge=1, le=10)

    @model_validator(mode="before")
    @classmethod
    def _with_blocks(cls, given: Any) -> Any:
        """The questions of ready blocks follow the researcher's own."""
        if not (isinstance(given, dict) and "blocks" in given):
            return given
        rest = {name: value for name, value in given.items() if name != "blocks"}
        for name in listed(given["blocks"]):
            if not (isinstance(name, str) and name in ready_blocks()):
                raise ValueError(f"blocks: expected {', '.join(ready_blocks())}, not '{name}'")
            if isinstance(questions := rest.get("questions", []), list):
                rest["questions"] = questions + ready_blocks()[name]
        return rest

    @model_validator(mode="after")
    def _distinct(self) -> Self:
        require_distinct((question.id for question in self.questions), "question id")
        return self

    def fields(self, prefix: str, minimum_age: int) -> dict[str, forms.Field]:
        """The consent's age is applied here and not stored, as opening froze the questions."""
        made = fields_of(self.questions, prefix)
        for asked in self.questions:
            if isinstance(asked, Number) and _is_ready_age(asked) and not asked.screens:
                made[prefix + asked.id] = Age(
                    label=asked.text,
                    required=asked.required,
                    min_value=max(minimum_age, math.ceil(asked.min or 0)),
                    max_value=asked.max,
                )
        return made


def _is_ready_age(question: Number) -> bool:
    ready = next(each for each in ready_blocks()["demographics"] if each["id"] == "age")
    return (question.id, question.text) == (ready["id"], ready["text"])


class Tutorial(BaseStep):
    type: Literal["tutorial"]
    goal: Literal[
        "scavenge", "shopping-list", "explore", "hunt", "search", "sneak", "together", "defend"
    ] = "scavenge"

    def page_data(self) -> dict[str, Any] | None:
        return game_named(DEFAULT).tutorial(self.goal)


class Microphone(BaseStep):
    type: Literal["microphone"]


class Commentary(BaseStep):
    """A player watches their last scored run, and says what they were thinking."""

    type: Literal["commentary"]
    text: Markdown | None = None
    think_aloud: Literal["typed", "spoken"] = "typed"


class Debrief(BaseStep):
    type: Literal["debrief"]
    text: Markdown
    # Whether people are told how often they were right, but not about which clip or partner.
    show_results: bool = False


Step = Annotated[
    Instructions
    | Questionnaire
    | Survey
    | Tutorial
    | Microphone
    | Playing
    | Live
    | Commentary
    | Judging
    | Debrief,
    Field(discriminator="type"),
]
