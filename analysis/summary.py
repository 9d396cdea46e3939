"""All that is said of a table of ratings or of choices, as plain data."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import pandas as pd

from analysis.agreement import alpha_ordinal, icc
from analysis.contrasts import contrast_rows
from analysis.detection import detection
from analysis.errors import NotEstimable
from analysis.intervals import DEFAULT_METHOD, Method
from analysis.live import verdict as live
from analysis.live.intervals import is_live
from analysis.ordinal import OrdinalModel, fit_ordinal
from analysis.ranks import ranks
from analysis.ratings.contrasts import rating_contrasts
from analysis.verdict import Verdict, mean_interval, pair_verdicts, verdicts

T = TypeVar("T")
Summary = dict[str, Any]

ONE_RATING_EACH = "Each partner is rated once, so there is no agreement and no ordinal model."


@dataclass(frozen=True)
class Question:
    """What was settled before the data came."""

    human: str
    control: str | None
    margin: float
    # The lowest and the highest rating.
    scale: tuple[float, float]
    # The order in which to list sources. Any others follow.
    sources: Sequence[str] = ()
    method: Method = DEFAULT_METHOD
    # The two sources whose comparison the study is about.
    primary: tuple[str, str] | None = None
    # Without humans there are no verdicts, only contrasts and ranks.
    has_humans: bool = True

    def ordered(self, table: pd.DataFrame) -> list[str]:
        present = sorted(table["source"].unique())
        return [
            name for name in dict.fromkeys([self.human, *self.sources, *present]) if name in present
        ]


def summarise(ratings: pd.DataFrame, question: Question) -> Summary:
    """A statistic that cannot be had is None, with its reason under `not_estimable`."""
    missing: dict[str, str] = {}

    def attempt(name: str, compute: Callable[[], T]) -> T | None:
        try:
            return compute()
        except NotEstimable as error:
            missing[name] = str(error)
            return None

    human, (lowest, highest) = question.human, question.scale
    sources, contrasts = standings(ratings, question)
    seen = attempt("detection", lambda: detection(ratings, human, [lowest, highest]))
    for name, row in ({} if seen is None else seen.to_dict("index")).items():
        sources[str(name)] |= {str(key): value for key, value in row.items()}
    model = correlation = alpha = None
    if is_live(ratings):
        missing |= dict.fromkeys(("ordinal_model", "icc", "alpha_ordinal"), ONE_RATING_EACH)
    else:
        model = attempt("ordinal_model", lambda: fit_ordinal(ratings, human))
        correlation = attempt("icc", lambda: icc(ratings))
        alpha = attempt("alpha_ordinal", lambda: alpha_ordinal(ratings))
    of_partners = {"draws": ratings["draw"].nunique()} if is_live(ratings) else {}
    return of_partners | {
        "ratings": len(ratings),
        "judges": ratings["judge"].nunique(),
        "clips": len(ratings[["source", "clip"]].drop_duplicates()),
        "human": human if question.has_humans else None,
        "control": question.control,
        "margin": question.margin,
        "scale": [lowest, highest],
        "interval": question.method,
        "sources": sources,
        "contrasts": contrasts,
        "alpha_ordinal": alpha,
        "icc": correlation._asdict() if correlation else None,
        "ordinal_model": model and _ordinal(model, question.primary),
        "not_estimable": missing,
    }


def _ordinal(model: OrdinalModel, primary: tuple[str, str] | None) -> Summary:
    found = {"loglik": model.loglik, "sd": model.sd, "effects": model.effects.to_dict("index")}
    if not (primary and set(primary) <= set(model.effects.index)):
        return found
    return found | {"primary": {"a": primary[0], "b": primary[1], **model.between(*primary)}}


def standings(
    ratings: pd.DataFrame, question: Question, doubt: str | None = None
) -> tuple[Summary, list[Summary]]:
    """`by_source` with each source's rank, and the contrasts between the agents."""
    sources = by_source(ratings, question, doubt)
    means = {name: row["mean"] for name, row in sources.items()}
    best_first = sorted(means, key=lambda name: -means[name])
    if is_live(ratings):
        contrasts = live.rating_contrasts(ratings, best_first, question.method)
    else:
        contrasts = rating_contrasts(ratings, best_first, question.human, question.method)
    ranked = ranks(means, contrasts)
    of_agents = (each for each in contrasts if question.human not in (each.a, each.b))
    return (
        {name: row | ranked[name] for name, row in sources.items()},
        contrast_rows(of_agents, question.primary),
    )


def by_source(ratings: pd.DataFrame, question: Question, doubt: str | None = None) -> Summary:
    """Each source's mean and each agent's verdict. `doubt` is as in `verdicts`."""
    lowest, highest = question.scale
    asked = ratings, question.human, question.control, question.margin, doubt
    if not question.has_humans:
        found = []
    elif is_live(ratings):
        found = live.verdicts(*asked, question.method)
    else:
        found = verdicts(*asked, lowest, question.method)
    interval_of = live.mean_interval if is_live(ratings) else mean_interval
    told = {each.source: _fields(each, ratings) for each in found}
    sources = {}
    for name in question.ordered(ratings):
        theirs = ratings[ratings["source"] == name]
        low, high = interval_of(theirs, question.method) or (None, None)
        sources[name] = {
            "n": len(theirs),
            "clips": theirs["clip"].nunique(),
            "judges": theirs["judge"].nunique(),
            "mean": float(theirs["rating"].mean()),
            "low": None if low is None else max(low, lowest),
            "high": None if high is None else min(high, highest),
        } | told.get(name, _NO_VERDICT)
    return sources


def by_pair(choices: pd.DataFrame, question: Question, doubt: str | None = None) -> Summary:
    """For each agent, how often judges chose the human, and the verdict."""
    found = pair_verdicts(choices, question.control, question.margin, doubt, question.method)
    told = {each.source: _fields(each, choices) for each in found}
    sources = {}
    for name in question.ordered(choices):
        correct, fields = choices.loc[choices["source"] == name, "correct"], told[name]
        known = fields["difference_low"] is not None
        sources[name] = fields | {
            "n": len(correct),
            "correct": float(correct.mean()),
            "low": max(0.5 - fields["difference_high"], 0) if known else None,
            "high": min(0.5 - fields["difference_low"], 1) if known else None,
        }
    return sources


def _fields(verdict: Verdict, table: pd.DataFrame) -> Summary:
    low, high = verdict.interval or (None, None)
    low_90, high_90 = verdict.interval_90 or (None, None)
    return {
        "difference": verdict.difference,
        "difference_low": low,
        "difference_high": high,
        "difference_low_90": low_90,
        "difference_high_90": high_90,
        "t": verdict.t,
        "df": verdict.df,
        "p": verdict.p,
        "p_holm": verdict.p_holm,
        "verdict": verdict.outcome,
        "reason": verdict.reason,
        "lapses": _lapses(verdict, table),
    }


def _lapses(verdict: Verdict, table: pd.DataFrame) -> Summary | None:
    if not (found := verdict.lapses):
        return None
    fields = found._asdict()
    caught = table.loc[table["source"] == verdict.source, "clip"].iloc[fields.pop("rows")]
    return fields | {"pass_withheld": verdict.withheld, "caught_clips": list(map(str, caught))}


_NO_VERDICT = dict.fromkeys(_fields(Verdict("", "inconclusive"), pd.DataFrame()))
