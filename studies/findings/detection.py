"""Time to detection, for each way in which a study's judges could mark a clip."""

from collections.abc import Iterator
from typing import Any

import pandas as pd
from django.db.models import QuerySet

from analysis.figures.survival import survival_curves
from analysis.presenting import Naming
from analysis.summary import Summary
from analysis.time_to_detection import between_agents, curve_of, time_to_detection
from replays.models import HUMAN
from studies.counted import analysed_showings
from studies.findings.first_marks import Instrument, first_marks, spoken_viewings
from studies.models import Showing, Study
from studies.naming import colours_of

TITLES = {
    Instrument.ANNOTATIONS: "in annotation trials",
    Instrument.NOTES: "by notes on a single clip",
    Instrument.NOTES_AMONG_SEVERAL: "by notes in trials with several clips",
}


def detection_figures(study: Study, showings: QuerySet[Showing]) -> dict[str, Summary]:
    """By instrument, as plain data."""
    return {
        instrument.value: _summary(study, viewings)
        for instrument, viewings in _by_instrument(study, showings)
        if viewings["detected"].any()
    }


def present_detection(study: Study, naming: Naming) -> dict[str, Any]:
    """What `report/detection.html` shows."""
    showings, colours = analysed_showings(study), colours_of(study)
    names = {source: source for source in colours} | {HUMAN: naming.human}
    control = study.design.pool and study.design.pool.control_source
    shown, unused = [], []
    for instrument, viewings in _by_instrument(study, showings):
        about = {"instrument": instrument.value, "title": TITLES[instrument]}
        # Curves that all stay at 100% would look like a pass.
        if not viewings["detected"].any():
            unused.append(about | {"viewings": len(viewings)})
            continue
        summary = _summary(study, viewings)
        curves = {
            name: curve_of(viewings[viewings["source"] == name]) for name in summary["sources"]
        }
        for name, row in summary["sources"].items():
            row |= {"label": names[name], "colour": colours[name], "is_control": name == control}
        rows = summary["sources"].values()
        summary["too_few"] = [row["label"] for row in rows if not row["has_intervals"]]
        summary["figure"] = survival_curves(curves, names, colours).to_json()
        shown.append(summary | about | {"has_humans": HUMAN in curves})
    spoken = spoken_viewings(showings)
    return {"shown": shown, "unused": unused, "spoken": spoken, "baseline": naming.baseline}


def _by_instrument(
    study: Study, showings: QuerySet[Showing]
) -> Iterator[tuple[Instrument, pd.DataFrame]]:
    table = first_marks(study, showings)
    for instrument in Instrument:
        if len(viewings := table[table["instrument"] == instrument.value]):
            yield instrument, viewings


def _summary(study: Study, viewings: pd.DataFrame) -> Summary:
    summary = time_to_detection(viewings, HUMAN, list(colours_of(study)))
    counts = viewings.groupby("source")[["noted_after_end", "replayed"]].sum()
    for name, row in summary["sources"].items():
        row |= {str(column): int(count) for column, count in counts.loc[name].items()}
    primary = study.design.judge and study.design.judge.primary
    if primary and set(primary) <= summary["sources"].keys() - {HUMAN}:
        summary["primary"] = between_agents(viewings, *primary, HUMAN, summary["horizon"])
    return summary | {str(column): int(count) for column, count in counts.sum().items()}
