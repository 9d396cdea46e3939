"""The results again, in groups of judges who gave the same answer. All of it is exploratory."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from typing import Any, NamedTuple
from uuid import UUID

import pandas as pd

from analysis.contrasts import Contrast
from analysis.pairs.summary import summarise_pairs
from analysis.small_groups import coarser, may_be_counted
from analysis.splits import split_verdicts
from analysis.summary import Summary, by_pair, by_source
from replays.models import HUMAN
from studies.design.questions import Choice
from studies.design.steps import ready_blocks
from studies.findings.choices import for_the_verdict, judged_pairs
from studies.findings.covered import Covered
from studies.findings.judgments import question_of
from studies.findings.review.cohorts import Asked, Cohort
from studies.findings.review.comparisons import Column, column_of, comparison_rows
from studies.findings.review.grouping import Group, grouping_of
from studies.findings.review.numbering import with_numbers_for_ids
from studies.recruiting.demographics import SEX

# Unasked, a report holds this many. The console gives any other.
MOST_SPLITS = 4
# Small groups decide nothing, so a scale is cut into few.
MOST_BANDS, MOST_OPTIONS = 3, 6
# A comparison on fewer answers is not shown. A choice says less than a rating does.
LEAST_ANSWERS = {"ratings": 10, "choices": 20, "strengths": 20}


class Offer(NamedTuple):
    """A question to split by or, of one with several ticks, an option."""

    key: str
    text: str
    asked: Asked
    option: str | None = None

    @property
    def is_sensible(self) -> bool:
        """Experience and the researcher's own questions, if the clips cannot have swayed them."""
        demographic = {SEX.id, *(each["id"] for each in ready_blocks()["demographics"])}
        is_own = self.asked.question.id not in demographic
        return is_own and self.asked.before_trials and not self.option


def offers_to(cohort: Cohort) -> list[Offer]:
    offers: dict[str, Offer] = {}
    for asked in cohort.asked:
        question = asked.question
        key = f"{asked.step}/{question.id}"
        if isinstance(question, Choice) and question.multiple:
            for number, option in enumerate(question.options, 1):
                text = f"{question.text} {option}"
                offers[f"{key}/{number}"] = Offer(f"{key}/{number}", text, asked, option)
        else:
            offers[key] = Offer(key, question.text, asked)
    return list(offers.values())


class Splitter:
    def __init__(self, covered: Covered, judges: Cohort, ratings: pd.DataFrame) -> None:
        """Of the `ratings`, it takes those of the `judges`."""
        self.covered, self.judges, self.ratings = covered, judges, ratings

    def sensible(self) -> list[dict[str, Any]]:
        found: list[dict[str, Any]] = []
        for offer in offers_to(self.judges):
            if offer.is_sensible and len(found) < MOST_SPLITS:
                found += [split] if (split := self.by(offer))["tables"] else []
        return found

    def by(self, offer: Offer) -> dict[str, Any]:
        return {
            "key": offer.key,
            "text": offer.text,
            "exploratory": True,
            "simulated": self.judges.simulated,
            "before_trials": offer.asked.before_trials,
            "tables": list(self._tables(offer)),
        }

    @cached_property
    def _evidence(self) -> dict[str, pd.DataFrame]:
        ratings, pairs = self.ratings, judged_pairs(self.covered.study)
        if self.covered.for_sharing:
            sets = set(self.covered.sets.values_list("pk", flat=True))
            clips = set(self.covered.showings.values_list("member__clip", flat=True))
            ratings = ratings[ratings["set"].isin(sets)]
            pairs = pairs[pairs["set"].isin(sets)]
            pairs = pairs[pairs["left_clip"].isin(clips) & pairs["right_clip"].isin(clips)]
        tables = {"ratings": ratings, "choices": for_the_verdict(pairs), "strengths": pairs}
        # Where every pair has a human, the verdict's table says it all.
        if len(tables["choices"]) == len(pairs):
            del tables["strengths"]
        return {
            kind: rows[rows["judge"].isin(self.judges.members)] for kind, rows in tables.items()
        }

    def _tables(self, offer: Offer) -> Iterator[dict[str, Any]]:
        for kind, rows in self._evidence.items():
            if len(groups := _groups(offer, self.judges, set(rows["judge"]))) > 1:
                names = [f"group {number}" for number in range(len(groups))]
                name_of = {j: n for n, (_, js) in zip(names, groups, strict=True) for j in js}
                grouped = rows.assign(group=rows["judge"].map(name_of))
                found = self._in_groups(kind, with_numbers_for_ids(grouped), names)
                columns = [
                    self._guarded(kind, _column(found[name]), grouped[grouped["group"] == name])
                    for name in names
                ]
                if compared := comparison_rows(self.covered.study, columns):
                    heads = [{"answer": label, "judges": len(js)} for label, js in groups]
                    cells = [cell for row in compared for cell in row["cells"] if cell]
                    yield {
                        "evidence": kind,
                        "groups": heads,
                        "rows": compared,
                        "least": LEAST_ANSWERS[kind],
                        "too_few": all(cell["too_few"] for cell in cells),
                    }

    def _guarded(self, kind: str, column: Column, rows: pd.DataFrame) -> Column:
        """Each cell gets its number of answers. Only an agent that passes overall passes in one."""
        of = pd.concat([rows["left"], rows["right"]]) if kind == "strengths" else rows["source"]
        answers, guarded = Counter(of), {}
        for (a, b), cell in column.items():
            n = answers[a] if kind == "choices" else min(answers[a], answers[b])
            too_few = n < LEAST_ANSWERS[kind] or (cell["low"] is None and cell["high"] is None)
            is_picked = cell.get("verdict") == "equivalent" and a not in self._passing[kind]
            withheld = {"verdict": None} if "verdict" in cell and (too_few or is_picked) else {}
            guarded[a, b] = cell | withheld | {"n": n, "too_few": too_few, "no_pass": is_picked}
        return guarded

    @cached_property
    def _passing(self) -> dict[str, set[str]]:
        passing = {}
        for kind, summary_of in ("ratings", by_source), ("choices", by_pair):
            question = question_of(self.covered.study, pairs=kind == "choices")
            rows = self._evidence[kind]
            whole = summary_of(with_numbers_for_ids(rows), question) if len(rows) else {}
            passing[kind] = {name for name, row in whole.items() if row["verdict"] == "equivalent"}
        return passing

    def _in_groups(self, kind: str, rows: pd.DataFrame, names: list[str]) -> dict[str, Summary]:
        if kind == "strengths":
            return {name: _strengths(rows[rows["group"] == name]) for name in names}
        question = question_of(self.covered.study, pairs=kind == "choices")
        groups = split_verdicts(rows, "group", question, order=names)["groups"]
        return {group["value"]: group for group in groups}


def _groups(offer: Offer, cohort: Cohort, present: set[UUID]) -> list[tuple[str, set[UUID]]]:
    """Unions of the groups in the table of participants, so that the two tell no more than it."""
    asked = offer.asked
    if offer.option:
        ticked = {judge for judge, answer in asked.answers.items() if offer.option in answer}
        sides = {"Ticked": ticked, "Not ticked": cohort.members - ticked}
        fit = all(may_be_counted(len(each & present), len(each)) for each in sides.values())
        return [(label, judges & present) for label, judges in sides.items() if fit]
    grouping = grouping_of(asked, cohort.members)
    answered = [each for each in grouping.groups if each.categories != [grouping.size]]
    sizes = [(len(each.members & present), len(each.members)) for each in answered]
    most = MOST_OPTIONS if isinstance(asked.question, Choice) else MOST_BANDS
    unions = [
        Group(
            sorted(category for at in union for category in answered[at].categories),
            {judge for at in union for judge in answered[at].members} & present,
        )
        for union in coarser(sizes, most)
    ]
    return [(grouping.label(each), each.members) for each in unions]


def _strengths(pairs: pd.DataFrame) -> Summary:
    return {"sources": {}, "contrasts": summarise_pairs(pairs)["contrasts"]}


def _column(group: Summary) -> Column:
    contrasts = (Contrast.of(row) for row in group["contrasts"])
    verdicts = {
        (name, HUMAN): {
            "difference": row["difference"],
            "low": row["difference_low"],
            "high": row["difference_high"],
            "verdict": row["verdict"],
        }
        for name, row in group["sources"].items()
        if row["verdict"]
    }
    return verdicts | column_of(contrasts)
