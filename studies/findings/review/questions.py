"""The researcher's own questions in the trials, and the judges' confidence, by source."""

from collections import Counter
from collections.abc import Iterator
from operator import methodcaller
from typing import Any

import pandas as pd

from analysis import secondary
from analysis.figures.style import source_colours
from analysis.presenting import Naming
from analysis.ratings.contrasts import rating_contrasts
from analysis.summary import Question as Analysis
from studies.database.frames import frame
from studies.design.judging import Judging
from studies.design.questions import Choice, Differential, Likert, Question, Scale, Slider, Text
from studies.findings.covered import Covered
from studies.findings.review.cohorts import is_an_answer
from studies.findings.review.numbering import with_numbers_for_ids

CONFIDENCE = Likert(
    id="confidence",
    type="likert",
    text="How sure are you?",
    labels=["Guessing", "Not very", "Somewhat", "Quite", "Certain"],
)
_SHOWING = {
    "trial": "trial",
    "step": "trial__step",
    "version": "trial__judge__version",
    "judge": "trial__judge",
    "clip": "member__clip",
    "set": "member__clip_set",
    "player": "member__player",
    "source": "member__source",
}


def trial_questions(covered: Covered, analysis: Analysis, naming: Naming) -> list[dict[str, Any]]:
    """After a rating a question is about one clip, and after a choice about the whole trial."""
    found, rows = [], dict[bool, pd.DataFrame]()
    for step, question, versions in _asked(covered):
        of_clips = step.gives() == "ratings"
        if of_clips not in rows:
            given = _of_clips(covered) if of_clips else _of_trials(covered, analysis)
            rows[of_clips] = with_numbers_for_ids(given)
        table = rows[of_clips]
        table = table[(table["step"] == step.name) & table["version"].isin(versions)]
        if question is CONFIDENCE:
            answers = table["confidence"]
        else:
            answers = table["answers"].map(methodcaller("get", question.id))
        table = table.assign(answer=answers)[
            answers.notna() & answers.map(is_an_answer).astype(bool)
        ]
        if len(table):
            about = {"step": step.name, "id": question.id, "text": question.text}
            kind = {"type": question.type, "of_clips": of_clips, "answers": len(table)}
            kind["only_of_a_choice"] = question is CONFIDENCE and bool(answers.isna().any())
            primary = {"primary": _between_primary(question, table, analysis) if of_clips else None}
            found.append(about | kind | primary | summary_of(question, table, analysis, naming))
    texts = Counter(each["text"] for each in found)
    return [each | {"is_repeated": texts[each["text"]] > 1} for each in found]


def _between_primary(
    question: Question, table: pd.DataFrame, analysis: Analysis
) -> dict[str, Any] | None:
    """Of two agents. Each one's difference from the humans is in its row."""
    primary, agents = analysis.primary, set(table["source"]) - {analysis.human}
    if isinstance(question, Choice | Text) or not (primary and agents.issuperset(primary)):
        return None
    rated = table.assign(rating=table["answer"].astype(float))
    [contrast] = rating_contrasts(rated, primary, analysis.human, analysis.method)
    return {key: getattr(contrast, key) for key in ("a", "b", "difference", "low", "high")}


def ends_of(question: Question) -> str:
    """What its least and greatest answers mean, if it says."""
    if isinstance(question, Likert | Scale):
        low, high = question.labels[0], question.labels[-1]
    elif isinstance(question, Differential | Slider):
        low, high = question.left, question.right
    else:
        return ""
    least, most = _range_of(question)
    return f"from {least:g} (“{low}”) to {most:g} (“{high}”)"


def _range_of(question: Question) -> tuple[float | None, float | None]:
    if isinstance(question, Likert | Scale):
        return 1, len(question.labels)
    if isinstance(question, Differential):
        return 1, question.points
    return getattr(question, "min", None), getattr(question, "max", None)


def _asked(covered: Covered) -> Iterator[tuple[Judging, Question, list[int]]]:
    """With the versions that ask it so, as a pilot's questions may have changed."""
    distinct: dict[tuple[str, ...], tuple[Judging, Question, list[int]]] = {}
    for version in covered.study.versions.order_by("number"):
        for step in version.design.judge.judging if version.design.judge else []:
            own: list[Question] = [CONFIDENCE] if step.gives() == "choices" else []
            for question in [] if step.practice else [*own, *step.questions]:
                key = step.name, str(step.gives()), question.model_dump_json(exclude={"required"})
                distinct.setdefault(key, (step, question, []))[-1].append(version.pk)
    return iter(distinct.values())


def _of_clips(covered: Covered) -> pd.DataFrame:
    rated = covered.showings.exclude(judgment=None).order_by("judgment")
    return frame(rated, **_SHOWING, answers="judgment__answers")


def _of_trials(covered: Covered, analysis: Analysis) -> pd.DataFrame:
    """One row a trial, whose `source` and `clip` are tuples of all that it showed."""
    chosen = covered.showings.exclude(trial__choice=None).order_by("trial__choice", "side")
    said = {"answers": "trial__choice__answers", "confidence": "trial__choice__confidence"}
    order = {source: at for at, source in enumerate(analysis.sources)}
    shown: dict[object, list[Any]] = {}
    for row in frame(chosen, **_SHOWING, **said).itertuples(index=False):
        shown.setdefault(row.trial, []).append(row)
    rows = []
    for clips in shown.values():
        clips.sort(key=lambda each: (order.get(each.source, len(order)), str(each.clip)))
        # One clip alone is what remains of a pair whose other set was dropped.
        if len(clips) > 1:
            sources, ids = zip(*((each.source, each.clip) for each in clips), strict=True)
            rows.append(clips[0]._replace(source=sources, clip=" ".join(map(str, ids))))
    return pd.DataFrame(rows, columns=[*_SHOWING, *said], dtype=object)


def summary_of(
    question: Question, table: pd.DataFrame, analysis: Analysis, naming: Naming
) -> dict[str, Any]:
    if isinstance(question, Text):
        return {"rows": []}
    order = {source: at for at, source in enumerate(analysis.sources)}
    colours = source_colours(list(analysis.sources))

    def parts(shown: str | tuple[str, ...]) -> tuple[str, ...]:
        return (shown,) if isinstance(shown, str) else shown

    kinds = sorted(set(table["source"]), key=lambda s: [order.get(n, len(order)) for n in parts(s)])
    names = {kind: " vs ".join(parts(kind)) for kind in kinds}
    table = table.assign(source=[names[kind] for kind in table["source"]])
    compared = secondary.Compared(table, list(names.values()), analysis.human, analysis.method)
    if isinstance(question, Choice):
        found: dict[str, Any] = {
            "rows": secondary.shares(compared, question.options),
            "several": question.multiple,
        }
    else:
        found = secondary.means(compared, *_range_of(question)) | {"ends": ends_of(question)}
    if isinstance(question, Scale):
        found["items_count"] = len(question.items)
    labels = {
        name: " vs ".join(naming.human if n == analysis.human else n for n in parts(kind))
        for kind, name in names.items()
    }
    for row in found["rows"]:
        row |= {"label": labels[row["source"]], "colour": colours.get(row["source"])}
    return found | {"has_baseline": analysis.human in labels, "baseline": naming.baseline}
