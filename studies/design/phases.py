"""A phase: its steps, and who takes part in it."""

from typing import Literal, Self

from pydantic import Field, field_validator, model_validator

from analysis.intervals import Method
from analysis.verdict import PAIR_MARGIN, default_margin
from replays.games.registry import games
from replays.schema import Part, require_distinct
from studies.design.base import Line, Name, Statement
from studies.design.judging import Evidence, Judging, Rating
from studies.design.live import Live
from studies.design.pay import StatedPay
from studies.design.playing import Playing
from studies.design.recruiters import AnyRecruiter
from studies.design.steps import Commentary, Debrief, Microphone, Questionnaire, Step
from studies.design.survey import Survey

Flag = Literal["speeding", "straight-lining", "unwatched"]
PAID_FOR_EACH_PLACE = 2
UNNAMED_INTERVAL: Method = "banerjee"


class Exclusions(Part):
    """Who is left out of the analysis. It says nothing about who is paid."""

    failed_checks: int = Field(2, ge=1)
    flags: list[Flag] = []
    # Whether the judgments of someone who never reached the debrief are left out.
    unfinished: bool = True


class PhaseDesign(Part):
    # How many participants should finish. By default there is no limit.
    quota: int | None = Field(None, ge=1, le=1_000_000)
    quota_reason: Statement | None = None
    # How many may be owed pay, however many of them are excluded. By default twice the quota.
    max_paid: int | None = Field(None, ge=1, le=10_000_000)
    # By default each participant gets a code of their own.
    completion_code: str | None = Field(None, pattern=r"^[A-Za-z0-9_-]{1,40}$")
    # How long it takes, as participants are told.
    minutes: int | None = Field(None, ge=1, le=600)
    pay: StatedPay = None
    recruiter: AnyRecruiter = Field({}, validate_default=True)
    # The slugs of earlier studies whose participants may not take part.
    not_after: list[Name] = Field([], max_length=50)
    # Each participant is put in one. A step's `only` names those that get it.
    conditions: list[Name] = Field([], max_length=20)
    exclude: Exclusions = Exclusions()
    steps: list[Step] = Field(min_length=1, max_length=50)

    @model_validator(mode="after")
    def _well_ordered(self) -> Self:
        require_distinct(self.conditions, "condition")
        require_distinct((step.name for step in self.steps), "step id (by default its type)")
        debriefs = [index for index, step in enumerate(self.steps) if isinstance(step, Debrief)]
        if debriefs != [len(self.steps) - 1] or self.steps[-1].only:
            raise ValueError("steps: expected exactly one debrief, for everyone, as the last step")
        for index, step in enumerate(self.steps):
            earlier = self.steps[:index]
            if unknown := set(step.only) - set(self.conditions):
                raise ValueError(
                    f"steps: '{step.name}' is only for '{min(unknown)}', which is not a condition: "
                    "add it to conditions, or take it out of only"
                )
            if is_spoken(step) and not any(isinstance(each, Microphone) for each in earlier):
                raise ValueError(f"steps: expected a microphone step before '{step.name}'")
            if isinstance(step, Commentary) and not any(each in self.scored for each in earlier):
                raise ValueError(f"steps: expected a scored play step before '{step.name}'")
            played = [each for each in earlier if each in self.scored]
            if isinstance(step, Commentary) and isinstance(last := played[-1], Live):
                if not last.is_a_test:
                    raise ValueError(
                        f"steps: '{step.name}' cannot follow a squad's matches. Put it after a "
                        "play step, or ask in a questionnaire"
                    )
                raise ValueError(
                    f"steps: '{step.name}' cannot follow the live step, since a match is deleted "
                    "if either player withdraws. Put it after a play step, or ask in the live "
                    "step's questions"
                )
        return self

    @model_validator(mode="after")
    def _quota_can_be_filled(self) -> Self:
        if self.quota and self.max_paid and self.max_paid < self.quota:
            raise ValueError(
                f"max_paid: expected at least the quota, {self.quota}. Raise it, or lower the quota"
            )
        return self

    @property
    def ceiling(self) -> int | None:
        return self.max_paid or (self.quota and PAID_FOR_EACH_PLACE * self.quota)

    @property
    def scored(self) -> list[Playing]:
        return [step for step in self.steps if isinstance(step, Playing) and not step.practice]

    @property
    def live_step(self) -> Live | None:
        return next((step for step in self.steps if isinstance(step, Live)), None)

    @property
    def live(self) -> Live | None:
        """The live test, which a squad is not."""
        return step if (step := self.live_step) and step.is_a_test else None

    @property
    def surveys(self) -> list[Survey]:
        return [step for step in self.steps if isinstance(step, Survey)]

    @property
    def missing_game(self) -> str | None:
        named = (step.game for step in self.steps if isinstance(step, Playing) and step.game)
        return next((name for name in named if name not in games()), None)

    @property
    def lag_limit(self) -> int | None:
        """The longest round trip, in milliseconds, with which its scored runs would count."""
        limits = (step.lag_limit for step in self.scored if not self.missing_game)
        return min(filter(None, limits), default=None)

    @property
    def is_filmed(self) -> bool:
        """Whether a participant's browser must be able to film."""
        return not self.missing_game and any(step.adapter.films_itself for step in self.scored)

    @property
    def judging(self) -> list[Judging]:
        return [step for step in self.steps if isinstance(step, Judging)]

    @property
    def has_attention_checks(self) -> bool:
        asked = (
            q for step in self.steps if isinstance(step, Questionnaire) for q in step.questions
        )
        in_trials = any(step.attention_checks for step in self.judging)
        return in_trials or any(question.type == "attention" for question in asked)

    @property
    def records_speech(self) -> bool:
        return any(map(is_spoken, self.steps))

    @property
    def claims_pay(self) -> bool:
        """Whether it holds codes or addresses that another study must not share."""
        return bool(self.completion_code) or self.recruiter != self.recruiter.for_another_study()

    def for_another_study(self) -> Self:
        """Without what claims this study's pay, or the bonus that its participants came to."""
        recruiter = self.recruiter.for_another_study()
        pay = self.pay and self.pay.model_copy(update={"mean_bonus": None})
        return self.model_copy(update={"completion_code": None, "recruiter": recruiter, "pay": pay})


class PlayPhase(PhaseDesign):
    @model_validator(mode="after")
    def _only_playing(self) -> Self:
        if self.judging or not self.scored:
            raise ValueError("steps: expected a play step that is not practice, and no judge step")
        if sum(isinstance(step, Live) for step in self.steps) > 1:
            raise ValueError("steps: expected at most one live step. Give it more rounds instead")
        return self


class JudgePhase(PhaseDesign):
    rating: Rating = Rating()
    hypothesis: Statement | None = None
    # The two sources whose comparison the study is about.
    primary_comparison: list[Line] | None = None
    # What decides it. By default ratings, if both sources are rated.
    primary_evidence: Literal["ratings", "pairs"] | None = None
    # How far from the humans' mean an agent may be and pass. By default an eighth of the scale.
    margin: float | None = Field(None, gt=0, le=10)
    # The same for the share of correct choices in pairs, around a half.
    pair_margin: float = Field(PAIR_MARGIN, gt=0, lt=0.5)
    margin_reason: Statement | None = None
    # Storing a design fills this in. A stored one without it is from before there was a choice.
    interval: Method | None = None
    # Whether judges play a tutorial and a practice run first, to learn what the controls allow.
    try_the_game: bool = True

    @model_validator(mode="after")
    def _only_judging(self) -> Self:
        if self.scored or all(step.practice for step in self.judging):
            raise ValueError(
                "steps: expected a judge step that is not practice, and no scored play"
            )
        return self

    @field_validator("primary_comparison")
    @classmethod
    def _two_sources(cls, sources: list[str] | None) -> list[str] | None:
        if sources and len(sources) != 2:
            raise ValueError(f"expected two sources, not {len(sources)}")
        return sources or None

    @property
    def primary(self) -> tuple[str, str] | None:
        named = self.primary_comparison
        return (named[0], named[1]) if named else None

    @property
    def is_primary_by_pairs(self) -> bool:
        if self.primary_evidence:
            return self.primary_evidence == "pairs"
        return not all(self.is_judged(source, "ratings") for source in self.primary or ())

    def is_judged(self, source: str, evidence: Evidence) -> bool:
        """An order counts as choices."""
        gives = (evidence, "orders") if evidence == "choices" else (evidence,)
        return any(
            step.gives() in gives and source in (step.sources or [source])
            for step in self.judging
            if not step.practice
        )

    @property
    def interval_method(self) -> Method:
        return self.interval or UNNAMED_INTERVAL

    def for_another_study(self) -> Self:
        return super().for_another_study().model_copy(update={"interval": self.interval_method})

    @property
    def rating_margin(self) -> float:
        return self.margin or default_margin((1, len(self.rating.labels)))

    @property
    def sets_per_judge(self) -> int:
        """Each trial needs a set of its own."""
        return max(
            sum(step.trials for step in self.judging if step.is_for(condition))
            for condition in self.conditions or [""]
        )


def is_spoken(step: Step) -> bool:
    return isinstance(step, Judging | Playing | Commentary) and step.think_aloud == "spoken"
