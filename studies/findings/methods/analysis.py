"""How the verdict was reached."""

from collections.abc import Iterator
from typing import Any

from analysis.carelessness import MOST_POINTS
from replays.models import HUMAN
from studies.counted import analysed_members
from studies.design.phases import JudgePhase
from studies.design.pool import Pool
from studies.findings.methods.words import count
from studies.models import Study


def sentences(study: Study, phase: JudgePhase, pool: Pool, found: dict[str, Any]) -> Iterator[str]:
    labels = phase.rating.labels
    if "ratings" in found:
        yield (
            f"The rating (“{phase.rating.text}”) had {len(labels)} points, from “{labels[0]}” to "
            f"“{labels[-1]}”. An agent was called equivalent if the 90% interval of its difference "
            f"from the baseline's mean rating lay within ±{phase.rating_margin:g}."
        )
    if "choices" in found:
        yield (
            "In pairs, an agent was called equivalent if the 90% interval of the share of correct "
            f"choices lay within 0.5 ± {phase.pair_margin:g}."
        )
    if "ratings" in found or "choices" in found:
        named = analysed_members(study).filter(source=HUMAN).exclude(player="").exists()
        yield (
            "Otherwise it was called different if the 95% interval lay wholly on one side. "
            f"Intervals came from a jackknife over both judges and {'players' if named else 'sets'}"
            ". A pass was withheld if judges clearly caught a larger share of the agent's clips "
            "than of the baseline's (Fisher's exact test, one-sided, mid-p under 0.05)."
        )
        yield _control(pool, mixture="ratings" in found and len(labels) <= MOST_POINTS)
    if found["looks"]:
        yield f"Results were looked at {count(found['looks'], 'time')} before judging closed."


def _control(pool: Pool, mixture: bool) -> str:
    if not pool.control_source:
        return "There was no control source, so the judges' care is unchecked."
    told = f"A pass also required that judges told the control, {pool.control}, from the baseline"
    guessing = ", and that a mixture model found under a quarter of them rating at random"
    return f"{told}{guessing * mixture}."
