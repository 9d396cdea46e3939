"""Which runs a replay verifies. The others are taken as they were recorded.

That goes by the step in the version that the player got: a pilot's may since have changed.
"""

from django.db.models import QuerySet

from studies.design.playing import Playing
from studies.models import Round, Study


def steps_played(study: Study, rounds: QuerySet[Round]) -> list[Playing]:
    played = rounds.order_by().values_list(
        "participant__version", "participant__phase__kind", "step"
    )
    places = set(played.distinct())
    return [step for place, step in _play_steps(study).items() if place in places]


def unverifiable(study: Study, rounds: QuerySet[Round]) -> QuerySet[Round]:
    """Those whose game does not play a run again to check it."""
    found = rounds.none()
    for (version, kind, name), step in _play_steps(study).items():
        if not step.is_verified:
            found |= rounds.filter(
                participant__version=version, participant__phase__kind=kind, step=name
            )
    return found


def always_verifies(study: Study) -> bool:
    """For a run whose round is gone, as an agent's is once its matched player has withdrawn."""
    steps = [*_play_steps(study).values(), *study.design.played]
    return bool(steps) and all(step.is_verified for step in steps)


def is_verifiable(round: Round) -> bool:
    steps = round.participant.phase_design.steps
    return any(isinstance(s, Playing) and s.name == round.step and s.is_verified for s in steps)


def _play_steps(study: Study) -> dict[tuple[int, str, str], Playing]:
    return {
        (version.pk, kind, step.name): step
        for version in study.versions.order_by("number")
        for kind, phase in version.design.phases.items()
        for step in phase.steps
        if isinstance(step, Playing)
    }
