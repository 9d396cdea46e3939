"""The verdicts and contrasts again, in each group of ratings that a column makes."""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from analysis.groups import MOST_GROUPS, groups_in
from analysis.live import verdict as live
from analysis.live.intervals import is_live
from analysis.summary import Question, Summary, by_pair, by_source, standings
from analysis.verdict import LEAST_JUDGES, control_doubt, missed
from analysis.wording import is_withheld

EXPLORATORY = (
    "This split is exploratory. Its intervals and p-values do not allow for the number of groups, "
    "and a result in one group but not in another does not show that the groups differ. Only "
    "the whole study can pass an agent."
)


def split_verdicts(
    ratings: pd.DataFrame,
    column: str,
    question: Question,
    name: str = "",
    order: Sequence[str] = (),
) -> Summary:
    """`name` is what readers call the column, and `order` lists its values as they were offered.

    The table may also hold choices, as `by_pair` takes them, which give no contrasts.
    A group that is too small for a verdict has a `reason`, and no `sources` or `contrasts`.
    """
    ratings = ratings.reset_index(drop=True)
    of_rating, names, notes = groups_in(ratings[column], ratings["judge"], order)
    judges = ratings["judge"].groupby(of_rating).nunique().reindex(names)
    shown = set(judges.nlargest(MOST_GROUPS).index) if names else set()
    if empty := int(of_rating.isna().sum()):
        notes.append(f"Ratings left out of this split for having no value: {empty}.")
    if len(names) > len(shown):
        notes.append(f"It has {len(names)} values. The {len(shown)} with most judges are shown.")
    whole = (by_source if "rating" in ratings else by_pair)(ratings, question)
    doubt = doubt_of(ratings, question, whole)
    groups = [
        {"value": value} | _of_group(ratings[of_rating == value], question, whole, doubt)
        for value in names
        if value in shown
    ]
    return {
        "column": name or column,
        "exploratory": True,
        "notes": [EXPLORATORY, *notes],
        "groups": groups,
    }


def _of_group(rows: pd.DataFrame, question: Question, whole: Summary, doubt: str) -> Summary:
    judges = rows["judge"].nunique()
    found = {"judges": judges, "ratings": len(rows), "sources": {}, "contrasts": [], "reason": ""}
    if judges < LEAST_JUDGES:
        return found | {"reason": f"Too few judges: it takes {LEAST_JUDGES}."}
    if "rating" in rows and rows["source"].nunique() < 2:
        return found | {"reason": "Its ratings are all of one source."}
    # One group may be careless where the rest are not, so it must also pass its own check.
    has_own_check = not doubt and (rows["source"] == question.control).any()
    its_doubt, unplanned = None if has_own_check else doubt, replace(question, primary=None)
    if "rating" in rows:
        sources, contrasts = standings(rows, unplanned, its_doubt)
    else:
        sources, contrasts = by_pair(rows, unplanned, its_doubt), []
    sources = {name: in_view_of(whole[name], row, rows) for name, row in sources.items()}
    return found | {"sources": sources, "contrasts": contrasts}


def doubt_of(table: pd.DataFrame, question: Question, sources: Summary) -> str:
    """Why no part of these ratings or choices may pass, or nothing."""
    control = question.control
    if "rating" in table:
        check = live.control_doubt if is_live(table) else control_doubt
        return check(table, question.human, control, question.margin, question.method)
    is_missed = control and sources.get(control, {}).get("verdict") != "less-human"
    return missed(str(control)) if is_missed else ""


def in_view_of(whole: Summary, part: Summary, rows: pd.DataFrame) -> Summary:
    """A part may be too small to show the lapses for which the whole study withheld the pass."""
    if (
        part["verdict"] == "equivalent"
        and is_withheld(whole)
        and rows["clip"].astype(str).isin(whole["lapses"]["caught_clips"]).any()
    ):
        return part | {"verdict": "inconclusive", "reason": whole["reason"]}
    return part
