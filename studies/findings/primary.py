"""The answer to the comparison that a study named before its data came."""

from typing import Any

from analysis.presenting import Naming
from analysis.wording import contrast_sentences
from replays.models import HUMAN
from studies.models import Study


def primary_comparison(
    study: Study, found: dict[str, Any], naming: Naming
) -> dict[str, Any] | None:
    """Against the humans it is that agent's verdict, if it has one. Otherwise it is a contrast."""
    judging = study.design.judge
    if not (judging and judging.primary and found["simulated"]["of_answers"]):
        return None
    by_pairs = judging.is_primary_by_pairs
    claim, evidence = "The primary comparison cannot be made.", "Too few of its clips were judged."
    names, is_tested_alone = {HUMAN: naming.baseline}, False
    sources = found.get("choices" if by_pairs else "ratings", {}).get("sources", {})
    agents = [each for each in judging.primary if each != HUMAN]
    if is_verdict := len(agents) == 1 and agents[0] in sources:
        claim, evidence = sources[agents[0]]["claim"], sources[agents[0]]["evidence"]
    else:
        for row in found.get("pairs" if by_pairs else "ratings", {}).get("contrasts", []):
            if row["primary"]:
                measure = "strength (log odds)" if by_pairs else "mean rating"
                claim, evidence = contrast_sentences(row, measure, names)
                is_tested_alone = row["p"] is not None
    return {
        "sources": [names.get(each, each) for each in judging.primary],
        "by": "pairs" if by_pairs else "ratings",
        "is_verdict": is_verdict,
        "is_tested_alone": is_tested_alone,
        "is_frozen": "judge" in study.opened_phases and not study.viewed_as_pilot,
        "claim": claim,
        "evidence": evidence,
    }
