"""A summary together with the sentences and figures that a page shows of it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

import pandas as pd

from analysis.figures import ratings as figures
from analysis.figures.style import source_colours
from analysis.summary import Question, Summary, by_pair, by_source, pair_strengths, summarise
from analysis.verdict import control_doubt, missed
from analysis.wording import is_withheld, pair_sentences, rating_sentences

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
    names = {name: row["label"] for name, row in sources.items()}
    colours = {name: row["colour"] for name, row in sources.items()}
    unit = f"Mean rating, less that of {naming.baseline}"
    labels = naming.labels or {point: f"{point:g}" for point in sorted(ratings["rating"].unique())}
    drawn = {"grid": figures.grid(ratings, names, question.scale)}
    if any(row["difference"] is not None for row in sources.values()):
        width = question.scale[1] - question.scale[0]
        drawn["differences"] = figures.differences(sources, question.margin, colours, unit, width)
    if 2 <= len(labels) <= MOST_POINTS_DRAWN:
        drawn["distribution"] = figures.distribution(ratings, names, labels)

    doubt = control_doubt(ratings, question.human, question.control, question.margin)
    return summary | {
        "sources": sources,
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
    control = sources.get(question.control or "", {})
    doubt = (
        missed(question.control)
        if question.control and control.get("verdict") != "less-human"
        else ""
    )
    return {
        "pairs": len(choices),
        "judges": choices["judge"].nunique(),
        "control": question.control,
        "margin": question.margin,
        "sources": sources,
        "strengths": pair_strengths(choices, question.human),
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
    colours = source_colours(list(dict.fromkeys([question.human, *question.sources, *sources])))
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
        {"by": column, "value": value, "source": name} | _in_view_of(whole[name], row, rows)
        for column in BREAKDOWNS
        if column in table and table[column].nunique() > 1
        for value, rows in table.groupby(column)
        for name, row in summary_of(rows).items()
        if row["verdict"]
    ]


def _in_view_of(whole: Summary, part: Summary, rows: pd.DataFrame) -> Summary:
    """A part may be too small to show the lapses for which the whole study withheld the pass."""
    if (
        part["verdict"] == "equivalent"
        and is_withheld(whole)
        and rows["clip"].astype(str).isin(whole["lapses"]["caught_clips"]).any()
    ):
        return part | {"verdict": "inconclusive", "reason": whole["reason"]}
    return part
