"""How a study ended for someone, as their recruiter must learn it."""

from django.db.models import QuerySet

from studies.database.prepared import Blank, Prepared
from studies.models import CheckResult, Participant, Recruit
from studies.recruiting.credit import ask_for_credit

# Prolific does not let one failed check reject someone in a study of five minutes or more.
LEAST_FAILED_CHECKS = 2
TURNED_AWAY: dict[str, str] = {
    Participant.TurnedAway.SLOW_DEVICE: "incompatible_device",
    Participant.TurnedAway.SCREENED_OUT: "screened_out",
    Participant.TurnedAway.MISUNDERSTOOD: "failed_comprehension",
}


def outcome_of(participant: Participant) -> str:
    if participant.turned_away:
        return TURNED_AWAY[participant.turned_away]
    design = participant.phase_design
    if not design.recruiter.code_for("failed_attention"):
        return "completed"
    failed = participant.checks.filter(kind=CheckResult.Kind.ATTENTION, passed=False).count()
    enough = max(LEAST_FAILED_CHECKS, design.exclude.failed_checks)
    return "failed_attention" if failed >= enough else "completed"


def send_off(participant: Participant) -> str | None:
    """Records the outcome, in the transaction that ends the study, and gives the way back."""
    recruiter, outcome = participant.phase_design.recruiter, outcome_of(participant)
    if not (recruit := _recruit.first(participant)):
        code = participant.completion_code
        return None if recruiter.id_parameter else recruiter.way_back(outcome, "", code)
    if not recruit.outcome:
        recruit.outcome, recruit.code = outcome, recruiter.code_for(outcome)
        # Anyone else who was left out was taken for someone who would not come back.
        recruit.left_out &= recruit.standing == Recruit.Standing.INVENTED
        recruit.save(update_fields=["outcome", "code", "left_out"])
        if recruiter.grants_credit:
            ask_for_credit(participant.phase, recruit.name)
    return recruiter.way_back(recruit.outcome, recruit.name, participant.completion_code)


@Prepared
def _recruit(participant: Blank) -> QuerySet[Recruit]:
    return Recruit.objects.filter(participant=participant)
