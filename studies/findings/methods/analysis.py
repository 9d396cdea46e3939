"""How the verdict was reached."""

from collections.abc import Iterator
from typing import Any

from analysis.carelessness import MOST_POINTS
from analysis.lapses import TOWARDS_MACHINE
from studies.design.phases import JudgePhase
from studies.design.pool import Pool
from studies.findings.methods.words import count

_QUANTILES = {
    "satterthwaite": "Satterthwaite's degrees of freedom (or Banerjee's method where there were "
    "effectively only two clusters)",
    "banerjee": "a t quantile for each part of the variance (Banerjee's method)",
}


def of_the_verdict(phase: JudgePhase, pool: Pool, found: dict[str, Any]) -> Iterator[str]:
    labels = phase.rating.labels
    if "ratings" in found:
        yield (
            f"The rating (“{phase.rating.text}”) had {len(labels)} points, from “{labels[0]}” to "
            f"“{labels[-1]}”."
        )
    if pool.has_humans and ("ratings" in found or "choices" in found):
        yield from _verdicts(phase, found)


def of_the_checks(phase: JudgePhase, pool: Pool, found: dict[str, Any]) -> Iterator[str]:
    if not (pool.has_humans and ("ratings" in found or "choices" in found)):
        return
    yield (
        "A pass was withheld if judges clearly caught a larger share of the agent's clips "
        "than of the baseline's (Fisher's exact test, one-sided, mid-p under 0.05)."
    )
    if "ratings" in found:
        yield (
            "A clip was clearly caught if the one-sided 95% bound of its mean lay over "
            f"{TOWARDS_MACHINE:.0%} of the way from the baseline to the machine end of the scale."
        )
    if "choices" in found:
        yield (
            "In pairs, a clip was clearly caught if the one-sided 95% bound of the share that it "
            f"won lay under {(1 - TOWARDS_MACHINE) / 2:.0%}, with the variance pooled over clips."
        )
    yield _control(pool, mixture="ratings" in found and len(phase.rating.labels) <= MOST_POINTS)
    if (share := found.get("careless")) is not None:
        yield f"The model found {f'about {share:.0%}' if share else 'no evidence of any'} who did."


def of_the_comparisons(phase: JudgePhase, found: dict[str, Any]) -> Iterator[str]:
    if "ratings" in found or "choices" in found:
        yield from _intervals(phase, found["clustered_by"])
    yield from _comparisons(found)


def of_the_rest(found: dict[str, Any]) -> Iterator[str]:
    if found["detection"]["shown"]:
        yield (
            "As an exploratory analysis, the time into a clip of a judge's earliest machine-like "
            "mark was described by a Kaplan-Meier curve for each source, with unmarked viewings "
            "censored at the clip's end and intervals from a jackknife over judges and "
            f"{found['clustered_by']}."
        )
    yield from of_looks(found)


def of_looks(found: dict[str, Any]) -> Iterator[str]:
    if looks := found["looks"]:
        during = found["hidden_during"]
        yield f"Results were looked at {count(looks, 'time')} before {during} closed."


def _verdicts(phase: JudgePhase, found: dict[str, Any]) -> Iterator[str]:
    yield "The baseline was the players' runs."
    if "ratings" in found:
        yield (
            "An agent was called equivalent if the 90% interval of its difference "
            f"from the baseline's mean rating lay within ±{phase.rating_margin:g}."
        )
    if "choices" in found:
        yield (
            "In pairs, an agent was called equivalent if the 90% interval of the share of correct "
            f"choices lay within 0.5 ± {phase.pair_margin:g}."
        )
    yield "Otherwise it was called different if the 95% interval lay wholly on one side."
    yield "Only an equivalent agent could pass."


def _intervals(phase: JudgePhase, clusters: str) -> Iterator[str]:
    yield (
        f"Intervals came from a jackknife over both judges and {clusters}, "
        f"with {_QUANTILES[phase.interval_method]}."
    )
    whole = "a player's clips and the agents' clips that were matched with them"
    yield (
        f"A cluster was {whole if clusters == 'players' else 'the clips of one set'}; an agent's "
        "clip that several sets shared was a cluster by itself."
    )


def _comparisons(found: dict[str, Any]) -> Iterator[str]:
    ratings = found.get("ratings", {})
    if tested := sum(row["p"] is not None for row in ratings.get("contrasts", [])):
        corrected = f", with Holm's correction over {tested} comparisons" * (tested > 1)
        yield f"The agents' mean ratings were compared two by two in the same way{corrected}."
    if "ranking" in ratings.get("figures", {}):
        yield (
            "Sources were ranked by mean rating, with simultaneous 95% intervals on the ranks from "
            "Holm-corrected tests of every two sources."
        )
    if primary := found.get("primary"):
        frozen = ", fixed before judging opened," * primary["is_frozen"]
        told = f"The primary comparison{frozen} was of {' with '.join(primary['sources'])}"
        alone = "; it was tested at 5% without correction" * primary["is_tested_alone"]
        yield f"{told}, by {primary['by']}{alone}."


def _control(pool: Pool, mixture: bool) -> str:
    if not pool.control_source:
        return "There was no control source, so the judges' care is unchecked."
    told = f"A pass also required that judges told the control, {pool.control}, from the baseline"
    guessing = ", and that a mixture model found under a quarter of them rating at random"
    return f"{told}{guessing * mixture}."
