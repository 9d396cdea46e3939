"""What a type of trial may define. `Judging` has what the rest of a study asks of it."""

from collections.abc import Callable
from string import ascii_uppercase
from typing import Any, ClassVar, NamedTuple

import pandas as pd
from django import forms
from django.utils.translation import gettext as _

from studies.design import reasons
from studies.design.judging import MOST_CLIPS, TRIAL_TYPES, Judging
from studies.models import Showing

# Takes rows that belong to showings, and gives those to export, with their showings' columns.
About = Callable[..., pd.DataFrame]


class OwnTable(NamedTuple):
    """A table of the export, described as in `codebook.yaml`. A showing's columns come first."""

    name: str
    row: str
    columns: dict[str, tuple[str, str]]
    key: tuple[str, ...] = ("trial", "side")
    after: str = "notes"
    # By default, one for each `Showing.answer`.
    rows: Callable[[About], pd.DataFrame] | None = None


class TrialType(Judging):
    """A judge step of one type, named after its module. Its own fields need defaults."""

    table: ClassVar[OwnTable | None] = None
    # The form's fields that begin a new section, which a wide page sets beside the one before.
    breaks: ClassVar[tuple[str, ...]] = ()

    def __init_subclass__(cls) -> None:
        TRIAL_TYPES[cls.__module__.rpartition(".")[2]] = cls

    def ask(self) -> dict[str, forms.Field]:
        """The form's fields, besides any ratings."""
        return {}

    def ask_among(self, count: int) -> dict[str, forms.Field]:
        """Fields that depend on how many clips are on show. They come before those of `ask`."""
        return {}

    def check_answers(self, form: forms.Form) -> None:
        """Checks that involve several fields, as in a form's `clean`."""

    def keep(self, showings: list[Showing], given: dict[str, Any]) -> None:
        """Stores the answers to them. A showing's `answer` takes any JSON, and is saved after."""
        showings[0].answer = {name: given[name] for name in self.ask()}

    @property
    def template(self) -> str:
        return f"participant/trials/{self.trial}.html"

    @property
    def clip_names(self) -> list[str]:
        """As many as it may show."""
        letters = ascii_uppercase[: MOST_CLIPS if self.clips == "all" else self.clips]
        return [_("Clip %(letter)s") % {"letter": x} for x in letters] if letters[1:] else [""]

    def ask_why(self, side: int | str = "") -> dict[str, forms.Field]:
        """The step's own questions, and the reason."""
        return reasons.ask_why(self, side)

    def why(self, given: dict[str, Any], side: int | str = "") -> dict[str, Any]:
        return reasons.why(self, given, side)
