"""What could keep a live test from its verdict, or cost its players more than they were told."""

from collections.abc import Iterator
from math import ceil

from analysis.live.verdict import LEAST_DRAWS
from analysis.verdict import LEAST_JUDGES
from studies.design.steps import Tutorial
from studies.live.draw import COUNTDOWN, TOLD_AFTER
from studies.models import Phase


def doubts_on_live_test(phase: Phase) -> Iterator[str]:
    design, step = phase.design, phase.design.live
    assert step
    if quota := design.quota:
        # Half of the draws give two people each other, and no two are drawn twice.
        draws = quota * min(step.rounds, quota - 1) // 2
        if quota < LEAST_JUDGES or draws < 2 * LEAST_DRAWS * len(step.agents):
            yield (
                f"A quota of {quota} gives at most {draws} tosses of the coin, which is likely to "
                "be too few for any verdict. Raise the quota or the rounds."
            )
    goal, earlier = step.setups[0].goal, design.steps[: design.steps.index(step)]
    if not any(isinstance(each, Tutorial) and each.goal == goal for each in earlier):
        yield (
            f"No tutorial with the goal {goal} comes first. People who are still finding the keys "
            "are taken for machines, which flatters the agents."
        )
    a_round = step.wait_seconds + (TOLD_AFTER + COUNTDOWN).total_seconds() + step.setups[0].seconds
    if design.minutes and design.minutes < (longest := ceil(step.rounds * a_round / 60)):
        yield (
            f"Participants are told {design.minutes} minutes, but with the longest waits the "
            f"matches alone take {longest}. Waiting is work that they are paid for."
        )
