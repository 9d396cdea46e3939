"""What the API tells of a study's results.

These pick from what the results page is drawn from, so the page can change and the API stay.
"""

from typing import Literal

from ninja import Schema
from pydantic import Field

from analysis.intervals import Method
from analysis.verdict import Conclusion


class Source(Schema):
    label: str = Field(description="As the report names it. Scripts are never called human.")
    is_control: bool


class Rank(Schema):
    rank: int | None = Field(description="1 is the most human-like.")
    rank_low: int | None = Field(description="Of 95% intervals that hold for all ranks at once.")
    rank_high: int | None


class Contrast(Schema):
    """How far `a` lies above `b`."""

    a: str
    b: str
    difference: float | None
    low: float | None = Field(description="Of the 95% interval.")
    high: float | None
    p: float | None
    p_holm: float | None
    higher: str | None = Field(description="The source that is surely higher, if either is.")
    primary: bool = Field(description="Whether the study named it before its data came.")
    reason: str = Field(description="Why a figure is missing.")


class Verdict(Source):
    """A source against the humans. A figure that the data cannot give is null."""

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


class RatedSource(Verdict, Rank):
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
    interval: Method
    sources: dict[str, RatedSource]
    contrasts: list[Contrast] = Field(description="Between the agents, in mean rating.")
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


class Record(Schema):
    n: int
    wins: int
    ties: int
    losses: int
    win_rate: float = Field(description="A tie counts as half a win.")


class RankedSource(Source, Rank, Record):
    strength: float | None = Field(description="In log odds.")
    low: float | None = Field(description="Of the strength's 95% interval.")
    high: float | None


class Pairs(Schema):
    """From all pairs and orders, by the Bradley-Terry model with ties."""

    pairs: int
    ties: int
    judges: int
    sources: dict[str, RankedSource]
    wins: dict[str, dict[str, Record]] = Field(description="Each source's, against each other.")
    contrasts: list[Contrast] = Field(description="In strength.")
    notes: list[str] = Field(description="Why a figure is missing, or should be doubted.")


class Primary(Schema):
    """The comparison that the study named before its data came, in the report's words."""

    by: Literal["ratings", "pairs"]
    claim: str
    evidence: str


class DetectedSource(Source):
    """In seconds."""

    viewings: int
    detected: int
    median: float | None = Field(description="Null if most viewings ended without a mark.")
    median_low: float | None
    median_high: float | None
    restricted_mean: float = Field(description="The mean time without a mark, up to the horizon.")
    restricted_mean_low: float | None
    restricted_mean_high: float | None


class Detection(Schema):
    """How long each source lasts before a judge marks it as a machine."""

    instrument: str = Field(description="How the judges could mark a clip.")
    horizon: float
    sources: dict[str, DetectedSource]


class Partner(Verdict):
    judges: int
    mean: float
    low: float | None = Field(description="Of the mean's 95% interval.")
    high: float | None
    right: float = Field(description="The share of its ratings on the right side of the middle.")
    judged_human: float
    d_prime: float | None


class Right(Schema):
    """The mean of the accuracy with people and with agents. An unsure rating is half right."""

    share: float
    low: float | None = Field(description="Of the 95% interval.")
    high: float | None


class KindOfPartner(Source):
    """The randomised rounds with it. A match of two people is two rounds."""

    matches: int
    rounds: int
    analysed: int
    left_out: dict[str, int] = Field(description="By the first reason that applies.")


class NotRandomised(Schema):
    rounds: int
    players: int


class Matches(Schema):
    players: int
    rounds: int
    draws: int
    kinds: dict[str, KindOfPartner]
    not_randomised: NotRandomised


class Live(Schema):
    """From the ratings of hidden partners."""

    ratings: int
    judges: int
    draws: int
    simulated: int = Field(description="Ratings that a script gave or received.")
    control: str | None
    margin: float
    scale: tuple[float, float]
    sources: dict[str, Partner]
    contrasts: list[Contrast] = Field(description="Between the agents, in mean rating.")
    right: Right | None = None
    matches: Matches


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
