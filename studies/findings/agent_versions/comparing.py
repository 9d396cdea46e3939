"""Each version's difference from the humans of its own study. Means are never set side by side."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from analysis.figures.style import source_colours
from analysis.figures.versions import version_differences
from analysis.summary import Summary
from replays.models import HUMAN
from studies.findings.agent_versions.choosing import judged_from
from studies.models import Study


class Measure(NamedTuple):
    """Differences can share an axis only if they share this."""

    title: str
    unit: str
    # No difference can be larger.
    most: float


PAIRS = Measure("In pairs", "Share of pairs in which the agent was chosen, less a half", 0.5)


def panels(results: Mapping[Study, Summary], sources: Sequence[str]) -> list[dict[str, Any]]:
    """A figure and its rows for each measure. `results` has the judgments, oldest first."""
    by_measure: dict[Measure, list[Summary]] = {}
    # Each study's own would give one source two colours here, and two sources one.
    colours = source_colours([HUMAN, *sources])
    for study, judgments in results.items():
        scripted = judgments["simulated"]
        about = {
            "study": study,
            "judged_from": judged_from(study),
            "simulated": bool(scripted["sets"] or scripted["answers"]),
        }
        for measure, found in _measures(judgments):
            for source in sources:
                if (row := found["sources"].get(source)) and row["verdict"]:
                    drawn = {"margin": found["margin"], "colour": colours[source]}
                    by_measure.setdefault(measure, []).append(row | about | drawn)
    return [
        {"title": measure.title, "rows": rows, "figure": _figure(measure, rows)}
        for measure, rows in by_measure.items()
    ]


def _measures(judgments: Summary) -> Iterator[tuple[Measure, Summary]]:
    if ratings := judgments.get("ratings"):
        lowest, highest = ratings["scale"]
        title = f"By ratings from {lowest:g} to {highest:g}"
        yield (
            Measure(title, "Mean rating, less that of its study's baseline", highest - lowest),
            ratings,
        )
    if choices := judgments.get("choices"):
        yield PAIRS, choices


def _figure(measure: Measure, rows: list[Summary]) -> str | None:
    drawn = {
        f"{row['label']} in {row['study'].slug}" + " (simulated)" * row["simulated"]: row
        for row in rows
        if row["difference"] is not None
    }
    return str(version_differences(drawn, measure.unit, measure.most).to_json()) if drawn else None
