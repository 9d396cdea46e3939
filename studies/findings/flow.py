"""Who started, who finished, and who was left out and why."""

from collections import Counter
from typing import Any

from studies.counted import counted_participants
from studies.models import Participant, Study
from studies.models.participants import without_remark

TURNED_AWAY = {
    Participant.TurnedAway.SLOW_DEVICE: "turned away: slow device",
    Participant.TurnedAway.SCREENED_OUT: "turned away: screening",
    Participant.TurnedAway.MISUNDERSTOOD: "turned away: comprehension check",
}


def participant_flow(study: Study) -> list[dict[str, Any]]:
    """Each participant is in one row: the first that applies."""
    flows = []
    for phase in study.phases.all():
        people = counted_participants(study).filter(phase=phase)
        fates: Counter[str] = Counter()
        for away, excluded, finished in people.values_list(
            "turned_away", "excluded_because", "finished_at"
        ):
            if away:
                fates[TURNED_AWAY[Participant.TurnedAway(away)]] += 1
            elif excluded:
                fates[f"excluded: {without_remark(excluded)}"] += 1
            elif not finished:
                fates["did not finish"] += 1
        withdrew = 0 if study.viewed_as_pilot else phase.withdrawals.filter(counted=True).count()
        fates += Counter(withdrew=withdrew)
        started = people.count() + withdrew
        flows.append(
            {
                "kind": phase.kind,
                "phase": str(phase),
                "started": started,
                "simulated": people.filter(simulated=True).count(),
                "finished": people.exclude(finished_at=None).count(),
                "withdrew": withdrew,
                "left_out": fates.most_common(),
                "included": started - fates.total(),
            }
        )
    return flows
