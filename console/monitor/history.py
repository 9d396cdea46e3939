"""What one participant did."""

from typing import Any

from studies.findings.peeking import is_under_way
from studies.models import Participant, Showing, Trial


def history(participant: Participant) -> dict[str, Any]:
    rounds = list(participant.rounds.select_related("run__level"))
    shown = participant.trials.exclude(shown_at=None).select_related("choice")
    shown = shown.order_by("shown_at", "number")
    trials = list(
        shown.prefetch_related("showings__member__clip", "showings__judgment", "showings__chosen")
    )
    # Only runs and trials are stamped with a time.
    starts = [(round.step, round.run.created_at) for round in rounds]
    starts += [(trial.step, trial.shown_at) for trial in trials if trial.shown_at]
    began = dict(sorted(starts, reverse=True))
    hidden = is_under_way(participant.study)
    return {
        "steps": [(step.name, began.get(step.name)) for step in participant.steps],
        "groups": participant.allocations.order_by("factor"),
        "answers": [
            (answer, _in_words(answer.value)) for answer in participant.answers.order_by("pk")
        ],
        "checks": participant.checks.order_by("pk"),
        "rounds": rounds,
        "hidden": hidden,
        "seats": participant.seats.select_related("match", "rating"),
        "trials": [(trial, _showings(trial, hidden)) for trial in trials],
    }


def _showings(trial: Trial, hidden: bool) -> list[Showing]:
    """They lead to the source and the rating, so the template gets none while those are hidden."""
    return [] if hidden else list(trial.showings.all())


def _in_words(value: object) -> str:
    if value is None:
        return "skipped"
    return ", ".join(map(str, value)) if isinstance(value, list) else str(value)
