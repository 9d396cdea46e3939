"""Two clips: rate both, or choose the more human."""

from collections.abc import Sequence
from operator import not_
from typing import Annotated, Any, Self, get_args

import pandas as pd
from django import forms
from django.utils.translation import gettext as _
from pydantic import BeforeValidator, Field, model_validator

from replays.models import HUMAN
from studies.database.frames import numbered
from studies.design.base import listed
from studies.design.fields import scale_field
from studies.design.judging import Evidence, PairKind
from studies.judging.trials.base import About, OwnTable, TrialType
from studies.models import Choice, Showing
from studies.pairs.outcomes import ANSWER_FIELDS, pairs_in

KINDS: tuple[PairKind, ...] = get_args(PairKind)
HUMAN_WITH_AGENT: list[PairKind] = ["human-agent"]
# The answer that follows the two clips.
CANNOT_TELL = 3


def _kinds(given: Any) -> Any:
    names = listed(given)
    if names == ["any"]:
        return list(KINDS)
    return [kind for kind in KINDS if kind in names] + [each for each in names if each not in KINDS]


def _rows(about: About) -> pd.DataFrame:
    showings = about(
        Showing.objects.exclude(trial__choice=None),
        via="",
        confidence="trial__choice__confidence",
        reason="trial__choice__reason",
        **ANSWER_FIELDS,
    )
    return numbered(pairs_in(showings), "trial")


class Pair(TrialType):
    clips = 2
    breaks = ("rating1", "confidence", "reason", "check")
    table = OwnTable(
        "choices",
        "pair of clips that a judge chose between, or that an order of a lineup implies. The row "
        "is about the agent's clip if an agent met a human, and else about the left clip",
        {
            "player": ("string", "The human in the pair, or the left of two. Empty if none is."),
            "chosen_side": ("integer", "The side that seemed more human. Empty for a tie."),
            "confidence": (
                "integer",
                "How sure the judge was, from 1. Empty for a tie or an order.",
            ),
            "reason": ("string", "The judge's own words on why."),
            "correct": (
                "boolean",
                "Whether the human's clip was chosen. Empty unless a judge chose one of a pair of "
                "a human and an agent.",
            ),
            "correct_score": (
                "number",
                "What the verdict from pairs takes: 1 if correct, 0 if not, and 0.5 for a tie. "
                "Empty for other pairs, and for orders.",
            ),
            "left": ("string", "The source of the left or first clip."),
            "right": ("string", "The source of the other clip."),
            "winner": ("string", "left or right for the one that seemed more human, or tie."),
            "left_clip": ("string", "The id of the left or first clip."),
            "right_clip": ("string", "The id of the other clip."),
            "left_same_run": ("string", "As `same_run`, for the left clip."),
            "right_same_run": ("string", "As `same_run`, for the other clip."),
            "trial_type": ("string", "The type of the trial."),
            "nth": ("integer", "The pair's place in its trial, from 1. Only a lineup has several."),
        },
        key=("trial", "nth"),
        after="ratings",
        rows=_rows,
    )

    # Their defaults are not stored, so that earlier designs keep their hashes.
    pairs: Annotated[list[PairKind], BeforeValidator(_kinds)] = Field(
        HUMAN_WITH_AGENT,
        min_length=1,
        exclude_if=lambda kinds: kinds == HUMAN_WITH_AGENT,
        title="Who meets in a pair",
        description="To rank agents, let them meet each other.",
    )
    cannot_tell: bool = Field(False, exclude_if=not_, title="Judges may answer “I cannot tell”")
    adaptive: bool = Field(
        False,
        exclude_if=not_,
        title="Adaptive pairs",
        description="Judges get the pairs that tell most about the ranking. For many sources.",
    )

    @model_validator(mode="after")
    def _has_a_choice(self) -> Self:
        if self.cannot_tell and self.task != "choose":
            raise ValueError("cannot_tell: expected `task: choose`, as it is one of the choices")
        if self.adaptive and (self.task != "choose" or self.practice):
            raise ValueError(
                "adaptive: expected `task: choose` and no practice, as choices steer it"
            )
        return self

    @property
    def pair_kinds(self) -> Sequence[PairKind]:
        return self.pairs

    @property
    def is_adaptive(self) -> bool:
        return self.adaptive

    @property
    def has_one_human(self) -> bool:
        """Whether every pair has, so that a judge can be asked to find them."""
        return self.pairs == HUMAN_WITH_AGENT

    def fitted_to(self, pool: Sequence[str]) -> Self:
        """Without humans, the default and `any` both mean agent with agent."""
        if HUMAN not in (self.sources or pool) and len(self.pairs) == len(KINDS):
            return self.model_copy(update={"pairs": ["agent-agent"]}).fitted_to(pool)
        if HUMAN not in pool and self.has_one_human:
            return self.model_copy(update={"pairs": ["agent-agent"]}).fitted_to(pool)
        return super().fitted_to(pool)

    def gives(self) -> Evidence:
        return "choices" if self.task == "choose" else "ratings"

    def in_methods(self) -> str:
        chose = "chose the human in" if self.has_one_human else "chose the more human-like clip of"
        verb = chose if self.task == "choose" else "rated both clips of"
        kinds = "; ".join(kind.replace("-", " with ") for kind in self.pairs)
        who = "" if self.has_one_human else f" ({kinds})"
        unsure = ", or said that they could not tell" * self.cannot_tell
        return f"{verb} a pair{who} shown {self.layout.replace('-', ' ')}{unsure}"

    @property
    def own_question(self) -> str:
        if self.task != "choose":
            return ""
        if self.has_one_human:
            return _("Which one was played by a human?")
        return _("Which one plays more like a human?")

    def ask(self) -> dict[str, forms.Field]:
        if self.task != "choose":
            return {}
        choice = scale_field(
            self.clip_names + [_("I cannot tell")] * self.cannot_tell, label=self.own_question
        )
        certainty = (_("Guessing"), _("Not very"), _("Somewhat"), _("Quite"), _("Certain"))
        confidence = scale_field(certainty, label=_("How sure are you?"))
        return {"choice": choice, "confidence": confidence, **self.ask_why()}

    def check_answers(self, form: forms.Form) -> None:
        if form.cleaned_data.get("choice") == CANNOT_TELL:
            form.errors.pop("confidence", None)
            form.cleaned_data["confidence"] = None

    def keep(self, showings: list[Showing], given: dict[str, Any]) -> None:
        if self.task == "choose":
            Choice.objects.create(
                trial=showings[0].trial,
                showing=None if given["choice"] == CANNOT_TELL else showings[given["choice"] - 1],
                confidence=given["confidence"],
                **self.why(given),
            )
