"""A live test's summary, with the sentences and figures that a page shows of it."""

import numpy as np
import pandas as pd

from analysis.figures import ratings as figures
from analysis.figures.style import source_colours
from analysis.live.intervals import estimate, partners
from analysis.live.verdict import too_few
from analysis.presenting import MOST_POINTS_DRAWN, Naming
from analysis.summary import Question, Summary, summarise
from analysis.wording import rating_sentences


def present_partners(ratings: pd.DataFrame, question: Question, naming: Naming) -> Summary:
    summary = summarise(ratings, question)
    if ratings.empty:
        return summary
    known = dict.fromkeys([*(question.sources or [question.human]), *summary["sources"]])
    colours = source_colours(list(known))
    sources = {}
    for name, row in summary["sources"].items():
        label = naming.human if name == question.human else name
        is_right = _is_right(ratings[ratings["source"] == name], question)
        row = row | {"label": label, "colour": colours[name], "right": float(is_right.mean())}
        if row["verdict"]:
            claim, evidence = rating_sentences(name, row, question.margin, naming.baseline)
            row |= {"claim": claim, "evidence": evidence}
        sources[name] = row | {"is_control": name == question.control}

    drawn, width = {}, question.scale[1] - question.scale[0]
    if any(row["difference"] is not None for row in sources.values()):
        unit = f"Mean rating, less that of {naming.baseline}"
        drawn["differences"] = figures.differences(sources, question.margin, colours, unit, width)
    labels = naming.labels or {point: f"{point:g}" for point in sorted(ratings["rating"].unique())}
    if 2 <= len(labels) <= MOST_POINTS_DRAWN:
        names = {name: row["label"] for name, row in sources.items()}
        drawn["distribution"] = figures.distribution(ratings, names, labels)
    return summary | {
        "sources": sources,
        "baseline": naming.baseline,
        "right": how_often_right(ratings, question),
        "figures": {name: figure.to_json() for name, figure in drawn.items()},
        "agents": len(sources.keys() - {question.human, question.control}),
    }


def how_often_right(ratings: pd.DataFrame, question: Question) -> Summary | None:
    """The balanced accuracy: the mean of that with people and that with agents, less the control.

    An unsure rating is half right, so guessing gives a half whichever way people lean.
    """
    ratings = ratings[ratings["source"] != question.control]
    called_human = (np.sign(ratings["rating"] - sum(question.scale) / 2) + 1) / 2
    calls, is_human = ratings.assign(rating=called_human), ratings["source"] == question.human
    if is_human.all() or not is_human.any():
        return None
    humans, agents = partners(calls[is_human], calls[~is_human])
    share = float(1 + humans.value.mean() - agents.value.mean()) / 2
    lead = None if too_few([humans, agents]) else estimate(humans, agents, question.method)
    if not (lead and (reach := lead.half_width(0.95) / 2)):
        return {"share": share, "low": None, "high": None}
    return {"share": share, "low": max(share - reach, 0), "high": min(share + reach, 1)}


def _is_right(ratings: pd.DataFrame, question: Question) -> pd.Series:
    side = ratings["rating"] - sum(question.scale) / 2
    return side.where(ratings["source"] == question.human, -side) > 0
