"""What a live test's own design and data leave open. A sentence appears only where it applies."""

from collections.abc import Iterator
from typing import Any

from replays.models import HUMAN
from studies.design.live import Live
from studies.findings.methods.words import count, listed

Found = dict[str, Any]

MANY_ALONE = 0.1
# Between two kinds of partner, in the share of rounds lost, and in the share collected.
UNEVEN_LOSS, UNEVEN_SCORE = 0.1, 0.1
MOST = 0.75


def live_limitations(step: Live, found: Found, review: Found) -> dict[str, Iterator[str]]:
    """By their headings."""
    return {
        "The live test": _setting(step, found),
        "Other explanations of the live verdict": _confounds(step, found, review["partners"]),
        "The evidence of the live test": _evidence(found, review),
    }


def _setting(step: Live, found: Found) -> Iterator[str]:
    if scripted := found["simulated"]:
        yield (
            f"A script gave or received {scripted} of the {found['ratings']} ratings, and those "
            "say nothing of people."
        )
    yield (
        f"Partners were met for one match of “{step.setups[0].challenge}”, without "
        f"chat and through a delay of {step.delay_ms} ms. Players knew that a partner might be an "
        "agent. The results may not carry over to longer play, or to other games."
    )
    yield (
        "A partner is rated once, so an agent that is plainly a machine in a few matches can "
        "still have the baseline's mean."
    )
    matches = found["matches"]
    if (alone := matches["not_randomised"]["rounds"]) > MANY_ALONE * matches["rounds"]:
        yield (
            f"{alone} of the {matches['rounds']} rounds were not randomised. The verdict is of "
            "those who came while others were there, and their rounds alone may have taught them "
            "what an agent is like."
        )


def _confounds(step: Live, found: Found, review: Found) -> Iterator[str]:
    if not step.control:
        yield "There was no control, so careless rating could make an agent look human."
    for agent in review["agents"]:
        if levels := agent["levels_trained_on"]:
            yield f"{agent['label']} was trained on {count(levels, 'level')} on which it was met."
    kinds = found["matches"]["kinds"]
    tested = [kind for name, kind in kinds.items() if name not in (HUMAN, step.control)]
    people = kinds.get(HUMAN)
    for kind in tested if people else []:
        agent, baseline = kind["label"], found["baseline"]
        if abs(kind["lost"] - people["lost"]) > UNEVEN_LOSS:
            yield (
                f"{kind['lost']:.0%} of the rounds were lost with {agent} and {people['lost']:.0%} "
                f"with {baseline}, so those that remain may not be alike."
            )
        own, usual = (_collected(each) for each in (kind, people))
        if own is not None and usual is not None and abs(own - usual) > UNEVEN_SCORE:
            yield (
                f"Teams collected {own:.0%} with {agent} and {usual:.0%} with {baseline}, so "
                "players may have gone by skill."
            )
    yield from other_verdicts(review["sensitivity"])


def other_verdicts(sensitivity: list[Found]) -> Iterator[str]:
    """With ratings that the analysis leaves out. Without an interval there is no verdict."""
    for row in (each for each in sensitivity if each["adds"]):
        differing = [
            usual
            for cell, usual in zip(row["cells"], sensitivity[0]["cells"], strict=True)
            if cell["difference_low"] is not None and cell["verdict"] != usual["verdict"]
        ]
        if changed := [each["source"] for each in differing if each["difference_low"] is not None]:
            yield f"{row['label']}, the verdict on {listed(changed)} is another."
        if new := [each["source"] for each in differing if each["difference_low"] is None]:
            yield f"{row['label']}, there would be enough ratings for a verdict on {listed(new)}."


def _collected(kind: Found) -> float | None:
    score = kind["score"]
    return float(score["mean"]) if score and score["measure"] == "collection" else None


def _evidence(found: Found, review: Found) -> Iterator[str]:
    playing = next(phase for phase in review["phases"] if phase["kind"] == "play")
    if not playing["frozen"]:
        yield "The analysis was not frozen before these ratings came, so it is exploratory."
    elif review["looks"]:
        yield (
            "The results were looked at early. If that swayed when playing stopped, the intervals "
            "are too narrow."
        )
    rows = found["sources"]
    if unsure := [row["label"] for row in rows.values() if row["verdict"] == "inconclusive"]:
        yield f"The verdict on {listed(unsure)} is inconclusive, which is no pass."
    if HUMAN in rows and (share := rows[HUMAN]["judged_human"]) < MOST:
        yield (
            f"Only {share:.0%} of the ratings of {found['baseline']} took them for a person, so to "
            "match them is not to be always taken for one."
        )
