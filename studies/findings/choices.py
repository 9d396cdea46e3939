"""What pairs and orders say: a ranking of the sources, and a verdict from humans against agents."""

from typing import Any

import pandas as pd

from analysis.pairs.presenting import present_pairs
from analysis.pairs.summary import against
from analysis.presenting import Naming, present_choices
from analysis.summary import Question
from studies.counted import analysed_showings
from studies.database.frames import frame
from studies.models import Study
from studies.pairs.outcomes import ANSWER_FIELDS, pairs_in
from studies.pool.repeats import with_same_run


def judged_pairs(study: Study) -> pd.DataFrame:
    """One row for each analysed pair, as in the exported `choices`."""
    answered = analysed_showings(study).exclude(trial__choice=None)
    showings = frame(
        answered.order_by("trial__answered_at", "trial", "side"),
        trial="trial",
        side="side",
        judge="trial__judge",
        condition="trial__judge__condition",
        simulated="trial__judge__simulated",
        set="member__clip_set",
        challenge="member__clip_set__challenge",
        clip="member__clip",
        source="member__source",
        player="member__player",
        **ANSWER_FIELDS,
    )
    return pairs_in(with_same_run(showings, study))


def for_the_verdict(pairs: pd.DataFrame) -> pd.DataFrame:
    """The pairs of a human and an agent. A tie is half `correct`."""
    return pairs.assign(correct=pairs["correct_score"]).dropna(subset="correct")


def findings_from(pairs: pd.DataFrame, question: Question, naming: Naming) -> dict[str, Any]:
    """The ranking as `pairs` and the verdict as `choices`, each if there is any."""
    if pairs.empty:
        return {}
    labels = {question.human: naming.human}
    choices, primary = for_the_verdict(pairs), question.primary
    if primary and question.human in primary and choices["source"].isin(primary).any():
        # That agent's verdict is the primary comparison, so its contrast is not.
        primary = None
    ranking = present_pairs(pairs, question.sources, labels, question.control, primary)
    if choices.empty:
        return {"pairs": ranking}
    verdict = present_choices(choices, question, naming)
    return {"pairs": ranking, "choices": verdict | {"strengths": against(ranking, question.human)}}
