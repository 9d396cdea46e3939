"""What could keep a live test from its verdict, or cost its players more than they were told."""

from collections.abc import Iterator
from math import ceil

from analysis.live.verdict import LEAST_DRAWS
from analysis.verdict import LEAST_JUDGES
from studies.design.steps import Tutorial
from studies.live.draw import COUNTDOWN, TOLD_AFTER
from studies.models import Phase


def doubts_on_live_step(phase: Phase) -> Iterator[str]:
    design, step = phase.design, phase.design.live_step
    assert step
    if step.is_a_test and (quota := design.quota):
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
    wait = step.wait_seconds if step.is_a_test else 0
    a_round = wait + (TOLD_AFTER + COUNTDOWN).total_seconds() + step.setups[0].seconds
    if design.minutes and design.minutes < (longest := ceil(step.rounds * a_round / 60)):
        told = f"Participants are told {design.minutes} minutes, but"
        yield (
            f"{told} with the longest waits the matches alone take {longest}. "
            "Waiting is work that they are paid for."
            if step.is_a_test
            else f"{told} the matches alone may take {longest}."
        )
