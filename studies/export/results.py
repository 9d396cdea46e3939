"""The headline figures of what a package holds, for its scripts to compare theirs with."""

from typing import Any

import pandas as pd

from analysis.carelessness import careless_share
from analysis.live.intervals import partners
from analysis.pairs.summary import summarise_pairs
from analysis.summary import by_pair, standings
from analysis.verdict import samples
from replays.models import HUMAN
from studies.counted import analysed_showings
from studies.export.scope import Scope
from studies.export.tables import builders
from studies.findings.choices import for_the_verdict
from studies.findings.detection import detection_figures
from studies.findings.judgments import question_of
from studies.findings.live.rounds import analysed, live_rounds
from studies.findings.live.verdict import live_findings

FORMAT = 1


def headline_figures(scope: Scope) -> dict[str, Any]:
    found: dict[str, Any] = {"format": FORMAT, "ratings": {}, "contrasts": []}
    found |= {"choices": {}, "pairs": {}, "detection": {}}
    if scope.study.design.live:
        found["live"] = _of_the_live_test(scope)
    if not scope.study.design.judge:
        return found
    rated, paired = question_of(scope.study), question_of(scope.study, pairs=True)
    ratings = _analysed(builders()["ratings"](scope)).astype({"rating": float})
    choices = _analysed(builders()["choices"](scope))
    control, humans = (ratings[ratings["source"] == name] for name in (rated.control, HUMAN))
    careless = careless_share(*samples(control, humans)) if len(control) and len(humans) else 0
    sources, contrasts = standings(ratings, rated)
    return found | {
        "control": rated.control,
        "margin": rated.margin,
        "pair_margin": paired.margin,
        "scale": rated.scale,
        "careless_share": careless,
        "interval": rated.method,
        "has_humans": rated.has_humans,
        "primary": rated.primary,
        "ratings": sources,
        "contrasts": contrasts,
        "choices": by_pair(for_the_verdict(choices), paired),
        "pairs": summarise_pairs(choices, paired.primary) if len(choices) else {},
        "detection": detection_figures(
            scope.study, analysed_showings(scope.study) & scope.showings
        ),
    }


def _of_the_live_test(scope: Scope) -> dict[str, Any]:
    found, ratings = live_findings(scope.covered), analysed(live_rounds(scope.covered))
    control, humans = (ratings[ratings["source"] == name] for name in (found["control"], HUMAN))
    careless = 0.0
    if len(control) and len(humans):
        careless = careless_share(*(each.by_draw for each in partners(control, humans)))
    found.pop("figures", None)
    return found | {"careless_share": careless}


def _analysed(table: pd.DataFrame) -> pd.DataFrame:
    return table[table["analysed"].astype(bool)]
