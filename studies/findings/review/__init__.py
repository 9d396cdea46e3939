"""What a paper's reviewer asks for besides the verdict: who took part, and how it was run."""

from typing import Any

from studies.findings.cached_results import Request, computes, made_before
from studies.findings.covered import Covered
from studies.findings.example_clip import example_clips
from studies.findings.judgments import naming_of, question_of, rated
from studies.findings.review.amendments import versions_record, versions_seen
from studies.findings.review.blinding import audit_record, early_looks
from studies.findings.review.cohorts import Cohort, cohorts_of
from studies.findings.review.earlier_results import earlier_results
from studies.findings.review.ethics import ethics_record
from studies.findings.review.levels import ratings_by_level
from studies.findings.review.live import live_review
from studies.findings.review.participants import participant_tables
from studies.findings.review.phases import phase_records
from studies.findings.review.questions import trial_questions
from studies.findings.review.reasons import written_reasons
from studies.findings.review.sensitivity import everyones_ratings, of_analysed_judges, sensitivity
from studies.findings.review.sets import ratings_by_set
from studies.findings.review.sources import source_records
from studies.findings.review.splits import Splitter, offers_to
from studies.findings.review.statements import paper_record
from studies.findings.software import basis_of, versions_used
from studies.models import Study

REVIEW, SPLIT = "review", "split"


@computes(REVIEW)
def review(request: Request) -> dict[str, Any]:
    """With the clip and the quotations, which a package has in full, and others' results."""
    study = request.study
    is_judged = bool(study.design.judge)
    return review_of(Covered.whole(study)) | {
        "basis": basis_of(study),
        "example_clips": example_clips(study) if is_judged else [],
        "reasons": written_reasons(study) if is_judged else [],
        "earlier_results": earlier_results(study) if is_judged else [],
    }


@computes(SPLIT)
def split(request: Request) -> dict[str, Any] | None:
    """By the one question that was chosen in the console. None if no judge was asked it."""
    covered = Covered.whole(request.study)
    if judges := _largest(list(cohorts_of(covered, "judge"))):
        for offer in offers_to(judges):
            if offer.key == request.options["by"]:
                return Splitter(covered, judges, rated(request.study)).by(offer)
    return None


def split_keys(study: Study) -> set[str]:
    """Those that the results page has offered. Asking for any other would only store a row."""
    made = (each.content for each in made_before(study, REVIEW) if each.made)
    return {key for content in made for key in content["split_by"]}


def review_of(covered: Covered) -> dict[str, Any]:
    study, design = covered.study, covered.study.design
    cohorts = list(cohorts_of(covered, "judge")) if design.judge else []
    judges = _largest(cohorts)
    variations, levels, sets, splits = None, None, None, []
    if judges:
        ratings = everyones_ratings(study)
        analysed = of_analysed_judges(study, ratings)
        variations = sensitivity(covered, analysed, ratings)
        levels, sets = ratings_by_level(covered, analysed), ratings_by_set(covered, analysed)
        splits = Splitter(covered, judges, ratings).sensible()
    return {
        "authors": [each.model_dump(exclude_none=True) for each in design.authors or []],
        "licence": design.licence,
        "paper": paper_record(study),
        "participants": participant_tables(covered, cohorts),
        "questions": trial_questions(covered, question_of(study), naming_of(study))
        if judges
        else [],
        "scale_range": design.judge and len(design.judge.rating.labels) - 1,
        "sensitivity": variations,
        "levels": levels,
        "sets": sets,
        "splits": splits,
        "split_by": {each.key: each.text for each in offers_to(judges)} if judges else {},
        "partners": live_review(covered),
        "sources": source_records(study),
        "phases": phase_records(covered),
        "ethics": ethics_record(study),
        "audit": audit_record(study),
        "versions": versions_record(study),
        "versions_seen": versions_seen(study),
        "looks": early_looks(study),
        "software": versions_used(design),
    }


def _largest(cohorts: list[Cohort]) -> Cohort | None:
    """In a demo, a split is of the people or of the scripts, and never mixes them."""
    return max(cohorts, key=lambda each: len(each.members), default=None)
