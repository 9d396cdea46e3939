"""Flags on how someone took part, and the exclusions that the study's rules make of them."""

from statistics import median

from studies.models import CheckResult, Choice, Judgment, Participant, Showing
from studies.models.participants import NOT_SENT

# To read the question, choose and confirm.
LEAST_SECONDS_TO_ANSWER = 2
# With fewer, identical answers come about honestly too often.
LEAST_ANSWERS_IN_A_LINE = 6
LEAST_SHARE_WATCHED = 0.9


def assess(participant: Participant) -> None:
    """Sets `flags` and `excluded_because`. A wrong guess about a clip never plays a part."""
    participant.flags = [*dict.fromkeys(participant.flags + _flags(participant))]
    rules = participant.phase_design.exclude
    failed = participant.checks.filter(kind=CheckResult.Kind.ATTENTION, passed=False).count()
    reasons: list[str] = [flag for flag in participant.flags if flag in rules.flags]
    if failed >= rules.failed_checks:
        reasons.insert(0, "failed attention checks")
    # That one may be taken back, and these must then stand.
    if participant.excluded_because == NOT_SENT:
        participant.excluded_because = ", ".join([NOT_SENT, *reasons])
    participant.excluded_because = participant.excluded_because or ", ".join(reasons)


def _flags(judge: Participant) -> list[str]:
    if not judge.phase_design.judging:
        return []
    trials = judge.trials.filter(practice=False, answered_at__isnull=False)
    times = [
        time for time in trials.values_list("seconds_to_answer", flat=True) if time is not None
    ]
    ratings = Judgment.objects.filter(showing__trial__in=trials).values_list("rating")
    sides = Choice.objects.filter(trial__in=trials).values_list("showing__side")
    found = {
        "speeding": times and median(times) < LEAST_SECONDS_TO_ANSWER,
        "straight-lining": any(
            len(answers) >= LEAST_ANSWERS_IN_A_LINE and len(set(answers)) == 1
            for answers in (ratings, sides)
        ),
        "unwatched": Showing.objects.filter(trial__in=trials)
        .exclude(watched__gte=LEAST_SHARE_WATCHED)
        .exists(),
    }
    return [flag for flag, raised in found.items() if raised]
