"""The verdicts, and the rest of what the judges' answers say."""

from typing import Any

import pandas as pd
from django.db.models import QuerySet

from analysis.annotations import time_course
from analysis.carelessness import MOST_POINTS, careless_share
from analysis.figures import ratings as figures
from analysis.presenting import Naming, present_ratings
from analysis.summary import Question
from analysis.verdict import LEAST_PLAYERS, samples
from replays.models import HUMAN
from replays.units import TICKS_PER_SECOND
from studies.counted import analysed_judgments, analysed_members, analysed_showings, counted_sets
from studies.database.frames import frame
from studies.design.judging import TRIAL_TYPES
from studies.findings.cached_results import Request, computes
from studies.findings.choices import findings_from, judged_pairs
from studies.findings.covered import Covered
from studies.findings.detection import present_detection
from studies.findings.flow import participant_flow
from studies.findings.live.verdict import live_findings
from studies.findings.methods import methods_paragraphs
from studies.findings.methods.clips import part_shown
from studies.findings.peeking import hidden_during, looks_at
from studies.findings.primary import primary_comparison
from studies.findings.scales import scale_reliabilities
from studies.findings.software import basis_of
from studies.models import Annotation, Judgment, Study
from studies.naming import baseline_words, colours_of, source_label
from studies.pool.audit import audit_pool
from studies.pool.repeats import with_same_run

JUDGMENTS = "judgments"

_COLUMNS = {
    "judge": "trial__judge",
    "condition": "trial__judge__condition",
    "simulated": "trial__judge__simulated",
    "answered_at": "trial__answered_at",
    "member": "member",
}


@computes(JUDGMENTS)
def judgments(request: Request) -> dict[str, Any]:
    study = request.study
    found: dict[str, Any] = {
        "basis": basis_of(study),
        "flow": participant_flow(study),
        "scales": scale_reliabilities(study),
        "looks": looks_at(study).count(),
        "hidden_during": hidden_during(study.design),
    }
    if study.design.live:
        found["live"] = live_findings(Covered.whole(study))
    if study.design.judge and study.design.pool:
        sets = counted_sets(study).kept()
        scripted, total = sets.filter(simulated=True).count(), sets.count()
        naming = naming_of(study)
        ratings, pairs = rated(study), judged_pairs(study)
        # An order is one answer, however many pairs it implies.
        choices = pairs.drop_duplicates("trial")
        found["simulated"] = {
            "sets": scripted,
            "of_sets": total,
            "answers": int(ratings["simulated"].sum() + choices["simulated"].sum()),
            "of_answers": len(ratings) + len(choices),
        }
        warnings = audit_pool(study)
        found["audit"] = [each.text for each in warnings]
        found["audit_topics"] = list(dict.fromkeys(f"the {each.topic}" for each in warnings))
        found["part_shown"] = list(part_shown(study, study.design.pool))
        named = analysed_members(study).filter(source=HUMAN).exclude(player="").exists()
        found["clustered_by"] = "players" if named else "sets"
        found["detection"] = present_detection(study, naming)
        if len(ratings):
            found["ratings"] = present_ratings(ratings, question_of(study), naming)
            found["careless"] = _careless(ratings, question_of(study))
            found["players"] = _spread_of_players(ratings)
            found["course"] = _marks_over_time(study, naming)
        found |= findings_from(pairs, question_of(study, pairs=True), naming)
        found["primary"] = primary_comparison(study, found, naming)
    paragraphs = methods_paragraphs(study, found)
    return found | {"methods": " ".join(paragraphs.values()), "paragraphs": [*paragraphs.items()]}


def _careless(ratings: pd.DataFrame, question: Question) -> float | None:
    """The share of judges who seem to rate at random. None if the model cannot be fitted."""
    compared = [ratings[ratings["source"] == name] for name in (question.control, HUMAN)]
    if any(each.empty for each in compared) or question.scale[1] > MOST_POINTS:
        return None
    is_fitted = pd.concat(compared)["rating"].nunique() > 1
    return careless_share(*samples(*compared)) if is_fitted else None


def _spread_of_players(ratings: pd.DataFrame) -> dict[str, float] | None:
    """Of the mean rating of each player's clips."""
    named = ratings[(ratings["source"] == HUMAN) & (ratings["player"] != "")]
    if len(means := named.groupby("player")["rating"].mean()) < LEAST_PLAYERS:
        return None
    return {"n": len(means)} | {
        name: float(means.agg(name)) for name in ("min", "median", "max", "std")
    }


def naming_of(study: Study) -> Naming:
    assert study.design.judge
    sets = counted_sets(study).kept()
    scripted, total = sets.filter(simulated=True).count(), sets.count()
    labels = {
        float(point): label for point, label in enumerate(study.design.judge.rating.labels, 1)
    }
    return Naming(source_label(HUMAN, scripted, total), baseline_words(scripted, total), labels)


def question_of(study: Study, pairs: bool = False) -> Question:
    judging, pool = study.design.judge, study.design.pool
    assert judging and pool
    margin = judging.pair_margin if pairs else judging.rating_margin
    return Question(
        HUMAN,
        pool.control_source,
        margin,
        (1, len(judging.rating.labels)),
        pool.sources,
        judging.interval_method,
        primary=judging.primary if judging.is_primary_by_pairs == pairs else None,
        has_humans=pool.has_humans,
    )


def rated(study: Study, given: QuerySet[Judgment] | None = None) -> pd.DataFrame:
    """Those of the judgments `given` that are of analysed clips. By default the analysed ones."""
    columns = {name: f"showing__{field}" for name, field in _COLUMNS.items()}
    given = analysed_judgments(study) if given is None else given
    table = frame(given.order_by("pk"), **columns, rating="rating")
    return table.astype({"rating": float}).merge(_members(study), on="member")


def _members(study: Study) -> pd.DataFrame:
    members = frame(
        analysed_members(study),
        member="pk",
        set="clip_set",
        challenge="clip_set__challenge",
        clip="clip",
        source="source",
        player="player",
    )
    return with_same_run(members, study)


def _marks_over_time(study: Study, naming: Naming) -> str | None:
    marking = [name for name, kind in TRIAL_TYPES.items() if kind.marks]
    answered = analysed_showings(study).exclude(trial__answered_at=None)
    annotated = answered.filter(trial__kind__in=marking)
    showings = frame(
        annotated,
        showing="pk",
        source="member__source",
        start="member__clip__start_tick",
        end="member__clip__end_tick",
    )
    if showings.empty:
        return None
    showings["seconds"] = (showings["end"] - showings["start"]).astype(float) / TICKS_PER_SECOND
    marks = Annotation.objects.filter(showing__in=annotated)
    stretches = frame(marks, showing="showing", start="start", end="end", human_like="human_like")
    colours = colours_of(study)
    names = {source: source for source in colours} | {HUMAN: naming.human}
    table = time_course(stretches.infer_objects(), showings[["showing", "source", "seconds"]])
    return str(figures.time_course(table, names, colours).to_json())
