"""A summary together with the sentences and figures that a page shows of it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

import pandas as pd

from analysis.figures import ratings as figures
from analysis.figures.ranking import ranking
from analysis.figures.style import source_colours
from analysis.splits import doubt_of, in_view_of
from analysis.summary import Question, Summary, by_pair, by_source, summarise
from analysis.wording import pair_sentences, rating_sentences

MOST_POINTS_DRAWN = 11
BREAKDOWNS = ("challenge", "condition")


@dataclass(frozen=True)
class Naming:
    # The human source as a label, and in a sentence. Scripts that stand in are never called human.
    human: str = "human"
    baseline: str = "the humans"
    # Of the scale's points. By default their numbers.
    labels: Mapping[float, str] = field(default_factory=dict)


def present_ratings(ratings: pd.DataFrame, question: Question, naming: Naming) -> Summary:
    summary = summarise(ratings, question)
    if ratings.empty:
        return summary
    sources = _worded(summary["sources"], question, naming, rating_sentences)
    for name, spread in ratings.groupby("source")["rating"].std().dropna().items():
        sources[str(name)]["sd"] = float(spread)
    names = {name: row["label"] for name, row in sources.items()}
    colours = {name: row["colour"] for name, row in sources.items()}
    unit = f"Mean rating, less that of {naming.baseline}"
    labels = naming.labels or {point: f"{point:g}" for point in sorted(ratings["rating"].unique())}
    drawn = {"grid": figures.grid(ratings, names, question.scale)}
    if any(row["difference"] is not None for row in sources.values()):
        width = question.scale[1] - question.scale[0]
        drawn["differences"] = figures.differences(sources, question.margin, colours, unit, width)
    if len(sources) > 1:
        drawn["ranking"] = ranking(sources)
    if 2 <= len(labels) <= MOST_POINTS_DRAWN:
        drawn["distribution"] = figures.distribution(ratings, names, labels)

    doubt = doubt_of(ratings, question, sources)
    return summary | {
        "sources": sources,
        "ranked": sorted(sources.values(), key=lambda row: row["rank"]),
        "figures": {name: figure.to_json() for name, figure in drawn.items()},
        "grid_is_cut": summary["judges"] > figures.GRID_JUDGES
        or summary["clips"] > figures.GRID_CLIPS,
        "breakdowns": _breakdowns(ratings, sources, lambda rows: by_source(rows, question, doubt)),
        "agents": len(sources.keys() - {question.human, question.control}),
    }


def present_choices(choices: pd.DataFrame, question: Question, naming: Naming) -> Summary:
    sources = _worded(by_pair(choices, question), question, naming, pair_sentences)
    colours = {name: row["colour"] for name, row in sources.items()}
    unit = "Share of pairs in which the agent was chosen, less a half"
    doubt = doubt_of(choices, question, sources)
    return {
        "pairs": len(choices),
        "judges": choices["judge"].nunique(),
        "control": question.control,
        "margin": question.margin,
        "sources": sources,
        "figures": {
            "differences": figures.differences(
                sources, question.margin, colours, unit, 0.5
            ).to_json()
        },
        "breakdowns": _breakdowns(choices, sources, lambda rows: by_pair(rows, question, doubt)),
        "agents": len(sources.keys() - {question.control}),
    }


def _worded(
    sources: Summary,
    question: Question,
    naming: Naming,
    sentences: Callable[[str, Summary, float, str], tuple[str, str]],
) -> Summary:
    humans = [question.human] * question.has_humans
    colours = source_colours(list(dict.fromkeys([*humans, *question.sources, *sources])))
    worded = {}
    for name, row in sources.items():
        label = naming.human if name == question.human else name
        worded[name] = row | {
            "label": label,
            "colour": colours[name],
            "is_control": name == question.control,
        }
        if row["verdict"]:
            claim, evidence = sentences(name, row, question.margin, naming.baseline)
            worded[name] |= {"claim": claim, "evidence": evidence}
    return worded


def _breakdowns(
    table: pd.DataFrame, whole: Summary, summary_of: Callable[[pd.DataFrame], Summary]
) -> list[Summary]:
    return [
        {"by": column, "value": value, "source": name} | in_view_of(whole[name], row, rows)
        for column in BREAKDOWNS
        if column in table and table[column].nunique() > 1
        for value, rows in table.groupby(column)
        for name, row in summary_of(rows).items()
        if row["verdict"]
    ]
