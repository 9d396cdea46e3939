"""The runs of a study that `train` learns from."""

from typing import NamedTuple

from agents import AgentError
from agents.likeness.samples import Played
from agents.training.training import may_learn_from, require_enough
from analysis.skill import FEWEST_GROUPS
from lab.runs import human_runs, only_matches
from studies.findings.play import skill_of_runs
from studies.models import Study


class Demonstrations(NamedTuple):
    runs: list[Played]
    # Whose they are, in words.
    source: str


def demonstrations(study: Study, groups: int | None = 1) -> Demonstrations:
    """The completed runs of the best skill groups or, with None, of all players."""
    if lack := only_matches(study):
        raise AgentError(lack)
    runs, whose = [run for run in human_runs(study) if run.completed], "all players"
    if groups is not None:
        skills = {str(run): label for run, label in skill_of_runs(study).items()}
        if not skills:
            raise AgentError(
                f"Skill groups need at least {2 * FEWEST_GROUPS} players, with {FEWEST_GROUPS} "
                f"different scores among them. Until {study.slug} has them, train on all players."
            )
        best = sorted(set(skills.values()))[-groups:]
        runs = [run for run in runs if skills.get(run.run) in best]
        whose = "the top skill group" if groups == 1 else f"the top {len(best)} skill groups"
    source = f"the completed runs of {whose} of {study.slug}"
    usable = [run for run in runs if may_learn_from(run.recording.setup)]
    if simulated := sum(run.simulated for run in usable):
        source += f" ({simulated} of {len(usable)} simulated)"
    try:
        require_enough([run.player for run in usable], source, len(runs) - len(usable))
    except AgentError as error:
        raise AgentError(f"{error}{' Take in more skill groups.' if groups else ''}") from None
    return Demonstrations([Played(run.player, run.recording) for run in runs], source)
