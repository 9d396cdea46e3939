"""When a phase was to stop, and when it did."""

from studies.findings.methods.words import count
from studies.findings.peeking import hiding_phases, looks_at
from studies.findings.review.statements import kind_in_words
from studies.models import Phase


def planned_end(phase: Phase) -> str:
    doing, quota = kind_in_words(phase.kind), phase.design.quota
    role = "player" if phase.kind == Phase.Kind.PLAY else "judge"
    if not quota:
        return f"No number of {role}s was fixed: {doing} was to go on until it was closed."
    return (
        f"{doing.capitalize()} was to stop once {count(quota, role)} had finished without being "
        "excluded, or earlier if the ceiling on the number of people paid was reached."
    )


def stopping_rule(phase: Phase) -> str:
    study, said = phase.study, [planned_end(phase)]
    if not phase.registration:
        return f"{said[0]} It has not opened, so that is not frozen."
    said.append(
        f"The researchers closed it with {finishers(phase)}."
        if phase.state == Phase.State.CLOSED
        else f"It has not closed, and has {finishers(phase)} so far."
    )
    if phase.kind in hiding_phases(study.design):
        looks = looks_at(study).count()
        looked = f"but they looked {count(looks, 'time')}" if looks else "and no look is on record"
        hidden = f"Results are hidden from them until then, {looked}."
        said.append("A demo hides no results meanwhile." if study.demo else hidden)
    return " ".join(said)


def finishers(phase: Phase) -> int:
    """Those who fill the quota."""
    finished = phase.participants.counted().exclude(finished_at=None)
    return finished.filter(excluded_because="", turned_away="").count()
