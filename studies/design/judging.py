"""The judge step, and the rating that every judge step of a study asks for."""

from collections.abc import Collection, Sequence
from itertools import combinations
from math import ceil
from typing import Any, ClassVar, Literal, Self

from pydantic import ConfigDict, Field, ValidationInfo, model_validator

from replays.models import HUMAN
from replays.schema import Part
from studies.design.base import BaseStep, Line, is_new
from studies.design.questions import Labels, Question
from studies.design.reasons import check_own_questions

# What results can be drawn from: a rating of each clip, a choice of one of two, or an order of all.
Evidence = Literal["ratings", "choices", "orders"] | None
PairKind = Literal["human-agent", "agent-agent", "human-human"]
# A browser opens six connections to a site, and a phone's screen holds six pictures.
MOST_CLIPS = 6
# By name. Each module of `studies.judging.trials` adds its own.
TRIAL_TYPES: dict[str, type["Judging"]] = {}


class Rating(Part):
    """The primary question. Its labels run from machine-like to human-like."""

    text: Line = "Who was playing?"
    labels: Labels = [
        "Definitely a computer",
        "Probably a computer",
        "Unsure",
        "Probably a human",
        "Definitely a human",
    ]


class Judging(BaseStep):
    """Reading one gives an object of its trial's type, which is a subclass."""

    model_config = ConfigDict(polymorphic_serialization=True)

    # One of any source, a pair, or those of all sources of one set.
    clips: ClassVar[Literal[1, 2, "all"]] = 1
    # Whether it stores `Annotation`s, which the results plot over the clip's length.
    marks: ClassVar[bool] = False

    type: Literal["judge"]
    trial: str = "single"
    trials: int = Field(6, ge=1, le=200)
    # These two are for pairs, but are part of every stored step, and so of its design's hash.
    task: Literal["choose", "rate-both"] = "choose"
    layout: Literal["side-by-side", "in-turn"] = "side-by-side"
    # Some of the pool's sources. By default all.
    sources: list[Line] = []

    reason: Literal["required", "optional", "none"] = "required"
    questions: list[Question] = Field([], max_length=20)
    think_aloud: Literal["typed", "spoken", "none"] = "typed"
    attention_checks: int = Field(0, ge=0)
    practice: bool = False
    feedback: bool = False

    def gives(self) -> Evidence:
        """With ratings, the form asks for and stores one for each clip."""
        return "ratings"

    def in_methods(self) -> str:
        """Completes "In 6 trials each, 20 judges"."""
        return f"did the task “{self.trial}”"

    @property
    def own_question(self) -> str:
        """What its type asks besides the rating, in the active language. Empty if nothing."""
        return ""

    @property
    def pair_kinds(self) -> Sequence[PairKind]:
        return ["human-agent"] if self.clips == 2 else []

    @property
    def is_adaptive(self) -> bool:
        """Whether earlier judges' answers decide which pairs are shown."""
        return False

    def source_pairs(self, pool: Sequence[str]) -> list[tuple[str, str]]:
        """The sources that may meet. `pool`, here and below, lists the pool's sources."""
        sources = sorted(set(self.sources or pool))
        pairs = [*combinations(sources, 2), *[(HUMAN, HUMAN)] * (HUMAN in sources)]
        return [pair for pair in pairs if kind_of_pair(*pair) in self.pair_kinds]

    def shown_of(self, held: Collection[str]) -> set[str]:
        """Those of a set's sources that it can show."""
        wanted = {source for source in held if source in (self.sources or held)}
        if self.clips == 2:
            return {
                name for pair in self.source_pairs([*held]) if {*pair} <= wanted for name in pair
            }
        return wanted if self.clips == 1 or len(wanted) > 1 else set()

    def sets_needed(self, pool: Sequence[str]) -> int:
        """One for each trial, and a second for each pair of humans."""
        pairs = self.source_pairs(pool)
        return self.trials + (ceil(self.trials / len(pairs)) if (HUMAN, HUMAN) in pairs else 0)

    def fitted_to(self, pool: Sequence[str]) -> Self:
        """As a new design stores it. Raises a `ValueError` if the pool cannot serve it."""
        sources, agents = set(self.sources or pool), ", ".join(s for s in pool if s != HUMAN)
        compares_with_humans = self.clips == 1 or "human-agent" in self.pair_kinds
        if HUMAN in pool and compares_with_humans and not {HUMAN} < sources:
            raise ValueError(f"needs as sources human and some of {agents}")
        met = {kind_of_pair(*pair) for pair in self.source_pairs(pool)}
        if unmet := [kind for kind in self.pair_kinds if kind not in met]:
            named = ", ".join(sorted(sources))
            raise ValueError(f"shows {unmet[0]} pairs, which its sources cannot make: {named}")
        if len(sources) < 2 and not self.pair_kinds:
            raise ValueError(f"needs as sources at least two of {', '.join(pool)}")
        if self.clips == "all" and len(sources) > MOST_CLIPS:
            raise ValueError(
                f"can show {MOST_CLIPS} sources side by side, not {len(sources)}. "
                "List some of them under sources"
            )
        return self

    @model_validator(mode="after")
    def _consistent(self, info: ValidationInfo) -> Self:
        check_own_questions(self.questions)
        as_for_pairs = (self.task, self.layout) != ("choose", "side-by-side")
        if as_for_pairs and self.clips != 2 and is_new(info):
            raise ValueError("expected `trial: pair`, as only pairs have a task and a layout")
        if self.questions and not self.gives():
            raise ValueError("questions: they follow a rating or a choice, and this has neither")
        if self.feedback and not self.practice:
            raise ValueError("feedback: only practice trials may reveal who played")
        if self.attention_checks > self.trials:
            raise ValueError("attention_checks: expected at most one for each trial")
        return self

    @model_validator(mode="wrap")
    @classmethod
    def _of_its_type(cls, given: Any, read: Any, info: ValidationInfo) -> Any:
        if cls is not Judging or not isinstance(given, dict):
            return read(given)
        if (kind := type_of(given)) is _OfALostType and is_new(info):
            known = ", ".join(sorted(TRIAL_TYPES))
            raise ValueError(f"trial: expected one of {known}, not '{given['trial']}'")
        return kind.model_validate(given, context=info.context)


class _OfALostType(Judging):
    """A stored design opens even if its type's module is gone, so that people can withdraw."""

    model_config = ConfigDict(extra="allow")


def kind_of_pair(one: str, other: str) -> PairKind:
    kinds: tuple[PairKind, ...] = ("agent-agent", "human-agent", "human-human")
    return kinds[(one, other).count(HUMAN)]


def type_of(step: dict[str, Any]) -> type[Judging]:
    return TRIAL_TYPES.get(str(step.get("trial", "single")).strip(), _OfALostType)
