"""What several tools ask for."""

from collections.abc import Sequence

from django import forms

from agents import registry
from agents.episodes import setups_of
from agents.saved import MAX_NAME_LENGTH
from lab.runs import human_rounds, only_matches
from replays.games.scavenge.settings import ScavengeSettings
from scavenge.challenges import CHALLENGES
from scavenge.setup import MAX_SEED, Setup
from studies.models import Study

Choices = list[tuple[str, str]]


class AgentName(forms.CharField):
    def __init__(self, label: str, *, required: bool = True) -> None:
        hint = "A name that this study has used gets its next version."
        super().__init__(label=label, max_length=MAX_NAME_LENGTH, required=required, help_text=hint)

    def to_python(self, value: object) -> str:
        return (super().to_python(value) or "").lower()


def seed_field() -> forms.IntegerField:
    return forms.IntegerField(initial=0, min_value=0, max_value=MAX_SEED)


def rules_field(example: str) -> forms.CharField:
    hint = f"Such as: {example}. All are listed below."
    return forms.CharField(label="Rules to change", required=False, max_length=500, help_text=hint)


def suggested_name(study: Study, ending: str) -> str:
    return f"{study.slug[: MAX_NAME_LENGTH - len(ending) - 1]}-{ending}"


def agent_choices(study: Study, *, recorded: bool = False) -> list[tuple[str, Choices]]:
    """The control comes after the agents that the study is about."""
    pool, names = study.design.pool, registry.names()
    pooled = [*pool.agents, *pool.recorded * recorded] if pool else []
    groups = {
        "In this study's pool": sorted(pooled, key=lambda n: bool(pool and n == pool.control)),
        "With nothing added": names,
        "With hands": [f"{name}+hands" for name in names],
        "With errors": [f"{name}+errors" for name in names],
        "With hands and errors": [f"{name}+hands+errors" for name in names],
    }
    return [(label, [(name, name) for name in its]) for label, its in groups.items() if its]


def challenge_choices(study: Study) -> Choices:
    own = dict.fromkeys(step.challenge for step in _steps(study))
    others = [(name, name) for name in CHALLENGES if name not in own]
    return [(name, f"{name}, as in this study") for name in own] + others


def setups_in(study: Study, challenge: str) -> list[Setup]:
    """The study's levels, under the rules of its first step with them, or else the challenge's."""
    if not (steps := [step for step in _steps(study) if step.challenge == challenge]):
        return setups_of(challenge)
    levels = {level.name: level for step in steps for level in step.playable}
    return [Setup(steps[0].goal, level, steps[0].rules, 0) for level in levels.values()]


def lack_of_runs(study: Study) -> str:
    if not study.design.play:
        return "This needs players' runs, and this study has no playing phase."
    if not _steps(study):
        return "The lab learns from runs of Lookalike's own game, and this study has another."
    if not human_rounds(study).exists():
        wait = "No run counts yet. Open playing, and come back when people have played."
        return only_matches(study) or wait
    return ""


def _steps(study: Study) -> list[ScavengeSettings]:
    steps: Sequence[object] = study.design.play.scored if study.design.play else []
    return [step for step in steps if isinstance(step, ScavengeSettings)]
