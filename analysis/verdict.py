"""Does an agent pass for a human? See docs/verdict.md."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
import pandas as pd
from scipy.special import ndtr, ndtri

from analysis.carelessness import careless_share
from analysis.intervals import DEFAULT_METHOD, Estimate, Method, Part, Sample, distinct, estimate
from analysis.lapses import Lapses, lapses
from analysis.scores import holm

Conclusion = Literal["equivalent", "less-human", "more-human", "inconclusive"]

LEAST_JUDGES, LEAST_CLIPS, LEAST_PLAYERS = 5, 3, 3
PAIR_MARGIN = 0.1
# From this share of judges answering at random, a pass is not believed.
MOST_CARELESS = 0.25
# Nor is it if fewer than this share ever change their rating.
LEAST_VARYING = 0.25
# A study that would have to grow by more has too few clips or judges to say by how much.
MOST_GROWTH = 20
POWER = 0.8

NO_SPREAD = "The ratings do not vary, so nothing can be said of how sure this is."
SO = "so they may have missed a real difference too."


@dataclass(frozen=True)
class Verdict:
    source: str
    outcome: Conclusion
    # Agent minus human. For pairs, how far the share of choices for the agent is above a half.
    difference: float | None = None
    interval: tuple[float, float] | None = None
    interval_90: tuple[float, float] | None = None
    p: float | None = None
    p_holm: float | None = None
    # Why it is inconclusive, and what more is needed.
    reason: str = ""
    lapses: Lapses | None = None
    # Whether it would have passed, but for its lapses.
    withheld: bool = False
    t: float | None = None
    df: float | None = None


def default_margin(points: Sequence[float]) -> float:
    return (max(points) - min(points)) / 8


def verdicts(
    ratings: pd.DataFrame,
    human: str,
    control: str | None,
    margin: float,
    doubt: str | None = None,
    lowest: float = 1,
    method: Method = DEFAULT_METHOD,
) -> list[Verdict]:
    """One for each other source. Columns: judge, clip, source, rating, and maybe player and set.

    For a part of a study, `doubt` gives the whole study's check of its control. `lowest` is the
    scale's machine end.
    """
    humans = ratings[ratings["source"] == human]
    found = []
    for source, theirs in ratings[ratings["source"] != human].groupby("source", sort=False):
        agent, baseline = samples(theirs, humans)
        found.append(compare(str(source), agent, baseline, margin, lowest, method))
    if doubt is None and any(each.outcome == "equivalent" for each in found):
        doubt = control_doubt(ratings, human, control, margin, method)
    return doubted(with_holm(found), doubt)


def pair_verdicts(
    choices: pd.DataFrame,
    control: str | None,
    margin: float = PAIR_MARGIN,
    doubt: str | None = None,
    method: Method = DEFAULT_METHOD,
) -> list[Verdict]:
    """One row a pair, about its agent's clip; `correct` says whether the human was chosen."""
    found = []
    for source, theirs in choices.groupby("source", sort=False):
        [sample] = samples(theirs.assign(rating=0.5 - theirs["correct"].astype(float)))
        found.append(compare_pairs(str(source), sample, margin, method))
    spotted = [each.source for each in found if each.outcome == "less-human"]
    if doubt is None and control and control not in spotted:
        doubt = missed(control)
    return doubted(with_holm(found), doubt)


def compare_pairs(
    source: str, sample: Sample, margin: float, method: Method = DEFAULT_METHOD
) -> Verdict:
    """A value is a half if the agent was chosen, and less a half if the human was."""
    result = estimate(sample, method=method)
    if result and not np.ptp(sample.value):
        # A clean sweep shows no spread. Assume that one more cluster would go the other way.
        clusters = distinct(sample.cluster)
        result = result._replace(parts=(Part(clusters**-2, clusters - 1), *result.parts[1:]))
    # A human's clip wins the pairs that the agent's loses.
    caught = lapses(sample, sample._replace(value=-sample.value), 0, -0.5)
    return _with_lapses(_decide(source, [sample], result, margin), caught)


def control_doubt(
    ratings: pd.DataFrame,
    human: str,
    control: str | None,
    margin: float,
    method: Method = DEFAULT_METHOD,
) -> str:
    """Why a pass should not be believed, or nothing."""
    theirs, humans = (ratings[ratings["source"] == name] for name in (control, human))
    if not control:
        return ""
    if theirs.empty or humans.empty:
        return missed(control)
    machine, baseline = samples(theirs, humans)
    return doubt_about(control, machine, baseline, margin, method)


def doubt_about(
    name: str, control: Sample, human: Sample, margin: float, method: Method = DEFAULT_METHOD
) -> str:
    """Careless judges make everything look alike, and their ratings of the control show it."""
    if compare(name, control, human, margin, method=method).outcome != "less-human":
        return missed(name)
    if (share := careless_share(control, human)) >= MOST_CARELESS:
        return f"About {share:.0%} of the judges seem to have answered at random, {SO}"
    return ""


def missed(control: str) -> str:
    return f"The judges did not clearly spot the control, {control}, {SO}"


def mean_interval(
    ratings: pd.DataFrame, method: Method = DEFAULT_METHOD
) -> tuple[float, float] | None:
    """The 95% interval of one source's mean."""
    result = estimate(samples(ratings)[0], method=method)
    return result.interval() if result and ratings["rating"].nunique() > 1 else None


def compare(
    source: str,
    agent: Sample,
    human: Sample,
    margin: float,
    lowest: float = 1,
    method: Method = DEFAULT_METHOD,
) -> Verdict:
    if not (len(agent.value) and len(human.value)):
        return Verdict(
            source, "inconclusive", reason="No human clip, or none of its own, was rated."
        )
    if not (np.ptp(agent.value) or np.ptp(human.value)):
        difference = float(agent.value[0] - human.value[0])
        return Verdict(source, "inconclusive", difference, reason=NO_SPREAD)
    verdict = _decide(source, [agent, human], estimate(agent, human, method), margin)
    if share_who_varied(agent, human) < LEAST_VARYING:
        [verdict] = doubted([verdict], f"Most judges gave every clip the same rating, {SO}")
    return _with_lapses(verdict, lapses(agent, human, human.value.mean(), lowest))


def _with_lapses(verdict: Verdict, found: Lapses) -> Verdict:
    """An equal mean is not enough: good clips can make up for plainly mechanical ones."""
    if verdict.outcome == "equivalent" and found.surely_more:
        reason = "On average it would pass, but too many of its clips give it away."
        verdict = replace(verdict, outcome="inconclusive", reason=reason, withheld=True)
    return replace(verdict, lapses=found)


def share_who_varied(*compared: Sample) -> float:
    """Of the judges with several ratings. If there is none, nothing speaks against them."""
    judge, value = (
        np.concatenate(each) for each in zip(*((s.judge, s.value) for s in compared), strict=True)
    )
    one_of_theirs = np.zeros(judge.max() + 1)
    one_of_theirs[judge] = value
    varied = np.bincount(judge, value != one_of_theirs[judge])[np.bincount(judge) > 1] > 0
    return float(varied.mean()) if len(varied) else 1


def samples(*sources: pd.DataFrame) -> list[Sample]:
    """Puts each clip in a cluster: its player, else its set, else by itself.

    An agent's clip goes with the player of its set, unless several sets share the clip. Clips that
    agree in `same_run` are cuts of one run, and are placed as one.
    """
    rows = pd.concat(sources, keys=range(len(sources)), names=["sample"]).reset_index(level=0)
    optional = ["set", "player", "same_run"]
    rows = rows.reindex(columns=["sample", "judge", "clip", "rating", *optional])
    rows = rows.reset_index(drop=True)
    rows[optional] = rows[optional].astype(object).replace("", None)
    # Two sources may number their clips alike.
    clip = rows.groupby(["sample", "clip"], sort=False).ngroup()
    named_run = rows["same_run"].where(rows["same_run"].notna(), rows["clip"])
    run = rows.groupby(["sample", named_run], sort=False).ngroup()
    in_one_set = rows["set"].where(rows.groupby(run)["set"].transform("nunique") == 1)
    # Only the last sample's players are people: a table may give an agent's own name as one.
    player = rows["player"].where(rows["sample"] == len(sources) - 1)
    if player.notna().any():
        player = player.fillna(player.groupby(in_one_set).transform("first"))
    cluster = run.to_numpy()
    for known in in_one_set, player:
        codes = pd.factorize(known)[0]
        cluster = np.where(codes >= 0, codes + cluster.max() + 1, cluster)
    columns: tuple[Any, ...] = (
        rows["rating"].to_numpy(float),
        pd.factorize(rows["judge"])[0],
        clip.to_numpy(),
    )
    return [
        Sample._make(column[rows["sample"] == index] for column in (*columns, cluster))
        for index in range(len(sources))
    ]


def doubted(found: list[Verdict], doubt: str | None) -> list[Verdict]:
    return [
        replace(each, outcome="inconclusive", reason=doubt)
        if doubt and each.outcome == "equivalent"
        else each
        for each in found
    ]


def _decide(source: str, compared: list[Sample], result: Estimate | None, margin: float) -> Verdict:
    if not result:
        means = [float(each.value.mean()) for each in compared]
        return Verdict(source, "inconclusive", means[0] - sum(means[1:]), reason=too_few(compared))
    *clips, judges = (part.variance for part in result.parts)
    scarce = "judges" if judges > sum(clips) else "players and clips"
    return conclude(source, result, margin, too_few(compared), scarce)


def conclude(source: str, result: Estimate, margin: float, reason: str, scarce: str) -> Verdict:
    """A `reason` rules out any verdict. `scarce` names what a wide interval needs more of."""
    (low, high), (low_90, high_90) = result.interval(0.95), result.interval(0.9)
    outcome: Conclusion = "inconclusive"
    if not reason:
        if -margin < low_90 and high_90 < margin:
            outcome = "equivalent"
        elif high < 0 or low > 0:
            outcome = "less-human" if high < 0 else "more-human"
        else:
            reason = _more_needed(result, margin, scarce)
    interval, interval_90 = (low, high), (low_90, high_90)
    t, df = result.t_test()
    return Verdict(
        source,
        outcome,
        result.value,
        interval,
        interval_90,
        result.p_value(),
        None,
        reason,
        t=t,
        df=df,
    )


def too_few(compared: list[Sample], claim: str = "A verdict") -> str:
    for what, least, codes in (
        ("judges for each source", LEAST_JUDGES, [each.judge for each in compared]),
        ("clips of each source", LEAST_CLIPS, [each.clip for each in compared]),
        ("different players or sets", LEAST_PLAYERS, [each.cluster for each in compared]),
    ):
        if (count := min(map(distinct, codes))) < least:
            return f"{claim} needs at least {least} {what}, and this has {count}."
    return ""


def _more_needed(result: Estimate, margin: float, scarce: str) -> str:
    """By how much the study must grow for either verdict, by a normal approximation."""
    factors = np.arange(1.5, MOST_GROWTH + 0.5, 0.5)
    half_90, half_95 = (result.half_width(level) / np.sqrt(factors) for level in (0.9, 0.95))
    error = half_95 / ndtri(0.975)
    # An estimate decides nothing if it is too large to pass, and too small to differ from 0.
    passes_under = np.clip(margin - half_90, 0, half_95)
    undecided = sum(
        ndtr((half_95 - truth) / error) - ndtr((passes_under - truth) / error)
        for truth in (result.value, -result.value)
    )
    enough = factors[undecided <= 1 - POWER]
    size = (
        f"a study about {enough[0]:g} times this size"
        if len(enough)
        else "only a much larger study"
    )
    return (
        f"The interval is too wide to say. If the true difference is the one seen, {size} "
        f"would decide it four times in five, above all with more {scarce}."
    )


def with_holm(found: list[Verdict]) -> list[Verdict]:
    adjusted = holm({each.source: each.p for each in found})
    return [replace(each, p_holm=adjusted.get(each.source)) for each in found]
