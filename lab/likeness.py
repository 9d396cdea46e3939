"""A study's players, as the target that an agent is compared with or tuned towards."""

from typing import NamedTuple

from agents import AgentError
from agents.likeness.samples import Played
from agents.spec import AgentSpec
from agents.tuning import Likeness, Objective
from agents.tuning.objectives import is_held_out
from lab.runs import PlayedRun, human_runs, only_matches
from studies.models import Study
from studies.naming import baseline_words


class Target(NamedTuple):
    runs: list[PlayedRun]

    @property
    def simulated(self) -> int:
        return sum(run.simulated for run in self.runs)

    @property
    def name(self) -> str:
        return baseline_words(self.simulated, len(self.runs))

    @property
    def players(self) -> set[str]:
        return {run.player for run in self.runs}


def target_of(study: Study, goals: tuple[str, ...] | None, challenge: str | None = None) -> Target:
    """The players' runs with one of these goals, or with any."""
    if lack := only_matches(study):
        raise AgentError(lack)
    everything = human_runs(study)
    runs = [
        run
        for run in everything
        if challenge in (None, run.challenge) and (not goals or run.recording.setup.goal in goals)
    ]
    if everything and not runs:
        played = ", ".join(sorted({run.challenge for run in everything}))
        wanted = challenge or "a challenge that the agent plays"
        raise AgentError(f"{study.slug} has runs of {played}, and none of {wanted}")
    return Target(runs)


def only_checking(objective: Objective) -> set[str]:
    return objective.checking_players if isinstance(objective, Likeness) else set()


def likeness_to(
    study: Study, agent: AgentSpec, challenge: str | None = None
) -> tuple[Likeness, set[str]]:
    """The aim for a search, and the ids of the players whose runs it reads."""
    target = target_of(study, agent.info.goals, challenge)
    aim = Likeness([Played(run.player, run.recording) for run in target.runs], target.name)
    return aim, {run.player for run in target.runs if not is_held_out(run.recording.setup)}
