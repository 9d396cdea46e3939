"""What the API tells of a study's results.

These pick from what the results page is drawn from, so the page can change and the API stay.
"""

from ninja import Schema
from pydantic import Field

from analysis.verdict import Conclusion


class Verdict(Schema):
    """A source against the humans. A figure that the data cannot give is null."""

    label: str = Field(description="As the report names it. Scripts are never called human.")
    is_control: bool
    n: int
    difference: float | None
    difference_low: float | None = Field(description="Of the 95% interval.")
    difference_high: float | None
    difference_low_90: float | None = Field(description="Of the interval that tests equivalence.")
    difference_high_90: float | None
    p: float | None
    p_holm: float | None
    verdict: Conclusion | None
    reason: str | None = Field(description="Why there is no better verdict.")
    claim: str | None = Field(None, description="The report's sentence.")


class RatedSource(Verdict):
    clips: int
    judges: int
    mean: float
    low: float | None = Field(description="Of the mean's 95% interval.")
    high: float | None
    judged_human: float | None = Field(None, description="The share of ratings above the middle.")
    d_prime: float | None = None


class Ratings(Schema):
    ratings: int
    judges: int
    clips: int
    control: str | None
    margin: float
    scale: tuple[float, float]
    sources: dict[str, RatedSource]
    alpha_ordinal: float | None = Field(description="Krippendorff's.")
    not_estimable: dict[str, str] = Field(description="Why a statistic is missing.")


class ChosenSource(Verdict):
    correct: float = Field(description="The share of its pairs in which the human was chosen.")
    low: float | None = Field(description="Of that share's 95% interval.")
    high: float | None


class Choices(Schema):
    """From the pairs of a human and an agent."""

    pairs: int
    judges: int
    control: str | None
    margin: float
    sources: dict[str, ChosenSource]


class Flow(Schema):
    """Who started a phase, and who is in the analysis."""

    kind: str
    started: int
    simulated: int
    finished: int
    left_out: dict[str, int] = Field(description="By reason.")
    included: int


class Simulated(Schema):
    """How much was made by scripts. Outside a demo, nothing."""

    sets: int
    of_sets: int
    answers: int
    of_answers: int
