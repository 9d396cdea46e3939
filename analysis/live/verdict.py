"""Does an agent pass for a human partner? The rules are those of `analysis.verdict`."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np
import pandas as pd

from analysis.carelessness import careless_share
from analysis.contrasts import Contrast
from analysis.intervals import DEFAULT_METHOD, Method, distinct
from analysis.live.intervals import Partners, estimate, partners
from analysis.verdict import (
    LEAST_JUDGES,
    LEAST_VARYING,
    MOST_CARELESS,
    NO_SPREAD,
    SO,
    Verdict,
    conclude,
    doubted,
    missed,
    share_who_varied,
    with_holm,
)

LEAST_DRAWS = 3


def verdicts(
    ratings: pd.DataFrame,
    human: str,
    control: str | None,
    margin: float,
    doubt: str | None = None,
    method: Method = DEFAULT_METHOD,
) -> list[Verdict]:
    """One for each agent. For a part of a study, `doubt` gives the whole's check of its control."""
    humans = ratings[ratings["source"] == human]
    found = []
    for source, theirs in ratings[ratings["source"] != human].groupby("source", sort=False):
        agent, baseline = partners(theirs, humans)
        found.append(compare(str(source), agent, baseline, margin, method))
    if doubt is None and any(each.outcome == "equivalent" for each in found):
        doubt = control_doubt(ratings, human, control, margin, method)
    return doubted(with_holm(found), doubt)


def compare(
    source: str, agent: Partners, human: Partners, margin: float, method: Method = DEFAULT_METHOD
) -> Verdict:
    if not (len(agent.value) and len(human.value)):
        reason = "No match of two people, or none of its own, was rated."
        return Verdict(source, "inconclusive", reason=reason)
    difference, reason = float(agent.value.mean() - human.value.mean()), too_few([agent, human])
    if reason or not (np.ptp(agent.value) or np.ptp(human.value)):
        return Verdict(source, "inconclusive", difference, reason=reason or NO_SPREAD)
    result = estimate(agent, human, method)
    assert result
    if not result.half_width(0.95):
        return Verdict(source, "inconclusive", difference, reason=NO_SPREAD)
    verdict = conclude(source, result, margin, "", "players")
    if share_who_varied(agent.by_draw, human.by_draw) < LEAST_VARYING:
        [verdict] = doubted([verdict], f"Most players gave every partner the same rating, {SO}")
    return verdict


def too_few(compared: Sequence[Partners], claim: str = "A verdict") -> str:
    for what, least, codes in (
        ("players who rated", LEAST_JUDGES, [each.judge for each in compared]),
        ("draws that gave", LEAST_DRAWS, [each.draw for each in compared]),
    ):
        if (count := min(map(distinct, codes))) < least:
            return (
                f"{claim} needs at least {least} {what} each kind of partner, and this has {count}."
            )
    return ""


def control_doubt(
    ratings: pd.DataFrame,
    human: str,
    control: str | None,
    margin: float,
    method: Method = DEFAULT_METHOD,
) -> str:
    """Why a pass should not be believed, or nothing."""
    if not control:
        return ""
    machine, humans = partners(*(ratings[ratings["source"] == name] for name in (control, human)))
    return doubt_about(control, machine, humans, margin, method)


def doubt_about(
    name: str, control: Partners, human: Partners, margin: float, method: Method = DEFAULT_METHOD
) -> str:
    if compare(name, control, human, margin, method).outcome != "less-human":
        return missed(name)
    if (share := careless_share(control.by_draw, human.by_draw)) >= MOST_CARELESS:
        return f"About {share:.0%} of the players seem to have answered at random, {SO}"
    return ""


def mean_interval(
    ratings: pd.DataFrame, method: Method = DEFAULT_METHOD
) -> tuple[float, float] | None:
    """The 95% interval of the mean rating of one kind of partner."""
    [sample] = partners(ratings)
    result = None if too_few([sample]) else estimate(sample, method=method)
    return result.interval() if result and result.half_width(0.95) else None


def rating_contrasts(
    ratings: pd.DataFrame, sources: Sequence[str], method: Method
) -> list[Contrast]:
    """One for each two of `sources`, the earlier as `a`."""
    found = []
    for a, b in combinations(sources, 2):
        of_a, of_b = partners(*(ratings[ratings["source"] == name] for name in (a, b)))
        difference = float(of_a.value.mean() - of_b.value.mean())
        reason = too_few([of_a, of_b], "A comparison")
        if not reason and (result := estimate(of_a, of_b, method)) and result.half_width(0.95):
            found.append(Contrast.estimated(a, b, result))
        else:
            found.append(Contrast(a, b, difference, reason=reason or NO_SPREAD))
    return found
