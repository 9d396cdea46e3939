"""The answer to the comparison that a study named before its data came."""

from typing import Any, NamedTuple

from analysis.contrasts import Contrast
from analysis.presenting import Naming
from analysis.wording import contrast_sentences, head_to_head
from replays.models import HUMAN
from studies.models import Study
from studies.pool.audit import audit_between


class Answer(NamedTuple):
    claim: str
    evidence: str
    # The verdict, or the source that is surely the higher, if either is.
    outcome: str | None = None
    is_verdict: bool = False
    # Of a contrast.
    p: float | None = None
    p_holm: float | None = None


UNSETTLED = None, "inconclusive"
UNANSWERED = Answer("The primary comparison cannot be made.", "Too few of its clips were judged.")


def primary_comparison(
    study: Study, found: dict[str, Any], naming: Naming
) -> dict[str, Any] | None:
    """By the evidence that decides it, and under `other` by the evidence that does not."""
    judging = study.design.judge
    if not (judging and judging.primary and found["simulated"]["of_answers"]):
        return None
    by, other_by = ("pairs", "ratings") if judging.is_primary_by_pairs else ("ratings", "pairs")
    names = {HUMAN: naming.baseline}
    answer = _answer(judging.primary, by, found, names) or UNANSWERED
    other = _answer(judging.primary, other_by, found, names)
    return {
        "sources": [names.get(each, each) for each in judging.primary],
        "by": by,
        "is_verdict": answer.is_verdict,
        "is_tested_alone": answer.p is not None,
        "is_frozen": "judge" in study.opened_phases and not study.viewed_as_pilot,
        "claim": answer.claim,
        "evidence": answer.evidence,
        "audit": audit_between(study, *judging.primary),
        "other": other
        and {
            "by": other_by,
            "claim": other.claim,
            "evidence": other.evidence,
            "p_holm": other.p_holm,
            "relation": _relation(answer, other),
        },
    }


def _relation(answer: Answer, other: Answer) -> str | None:
    """An unsettled answer contradicts nothing, and a verdict is no contrast."""
    if other.outcome in UNSETTLED:
        return "open"
    if answer.outcome in UNSETTLED or answer.is_verdict != other.is_verdict:
        return None
    return "agrees" if other.outcome == answer.outcome else "differs"


def _answer(
    sources: tuple[str, str], by: str, found: dict[str, Any], names: dict[str, str]
) -> Answer | None:
    """Against the humans it is that agent's verdict, if it has one. Otherwise it is a contrast."""
    verdicts = found.get("choices" if by == "pairs" else by, {}).get("sources", {})
    agents = [each for each in sources if each != HUMAN]
    if len(agents) == 1 and (row := verdicts.get(agents[0])) and row["verdict"]:
        return Answer(row["claim"], row["evidence"], row["verdict"], is_verdict=True)
    measure = "strength (log odds)" if by == "pairs" else "mean rating"
    for row in found.get(by, {}).get("contrasts", []):
        if {row["a"], row["b"]} == set(sources):
            turned = Contrast.of(row).swapped()._asdict() if row["a"] != sources[0] else {}
            claim, evidence = contrast_sentences(row | turned, measure, names)
            if by == "pairs":
                evidence += head_to_head(row | turned, found[by]["wins"], names)
            return Answer(claim, evidence, row["higher"], p=row["p"], p_holm=row["p_holm"])
    return None
