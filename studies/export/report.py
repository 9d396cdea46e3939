"""The rest of the report, as `results.json` holds it."""

from typing import Any

from studies.design.sharing import Mask
from studies.export.scope import Scope
from studies.findings import references
from studies.findings.flow import participant_flow
from studies.findings.review import review_of
from studies.findings.scales import scale_reliabilities

# The researcher's own words, in which a completion code may be quoted.
PROSE = ("text", "answer", "option", "ends", "in_words", "other")


def report_data(scope: Scope, headlines: dict[str, Any]) -> dict[str, Any]:
    study = scope.study
    covered = scope.covered
    found = review_of(covered) | {
        "flow": participant_flow(study),
        "scales": scale_reliabilities(study, covered),
    }
    del found["split_by"]
    as_on_the_page = {
        "interval": headlines.get("interval"),
        "ratings": {"sources": headlines["ratings"], "contrasts": headlines["contrasts"]},
        "choices": {"sources": headlines["choices"]},
        "live": headlines.get("live"),
        "pairs": headlines["pairs"],
        "detection": {"shown": headlines["detection"]},
    }
    found["references"] = references.references(references.of_judgments(found | as_on_the_page))
    return _masked(found, study.mask) if scope.for_sharing else found


def _masked(content: Any, mask: Mask, name: str = "") -> Any:
    if isinstance(content, dict):
        return {key: _masked(value, mask, key) for key, value in content.items()}
    if isinstance(content, list):
        return [_masked(each, mask, name) for each in content]
    return mask(content) if name in PROSE and isinstance(content, str) else content
