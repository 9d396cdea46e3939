"""What follows a rating or a choice: the step's own questions, and the reason."""

from collections.abc import Sequence
from typing import Any, Protocol

from django import forms
from django.utils.translation import gettext as _

from replays.schema import require_distinct
from studies.design.fields import text_field
from studies.design.questions import Check, Question, fields_of, stored_of


class AsksWhy(Protocol):
    @property
    def questions(self) -> list[Question]: ...
    @property
    def reason(self) -> str: ...


def check_own_questions(questions: Sequence[Question]) -> None:
    require_distinct((question.id for question in questions), "question id")
    if any(isinstance(question, Check) or question.screens for question in questions):
        raise ValueError("questions: checks and screening belong in a questionnaire")


def ask_why(step: AsksWhy, side: int | str = "") -> dict[str, forms.Field]:
    fields = fields_of(step.questions, f"q{side}-")
    if step.reason != "none":
        fields[f"reason{side}"] = text_field(label=_("Why?"), required=step.reason == "required")
    return fields


def why(step: AsksWhy, given: dict[str, Any], side: int | str = "") -> dict[str, Any]:
    """As it is stored."""
    answers = stored_of(step.questions, f"q{side}-", given)
    return {"reason": given.get(f"reason{side}", ""), "answers": answers}
