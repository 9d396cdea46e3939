"""Who is at which step, and where people stop."""

from collections import Counter, defaultdict
from datetime import datetime
from typing import Any

from django.db.models import Count, Q

from replays.models import Run
from studies.models import Participant, Round, Study
from studies.models.participants import is_active

PEOPLE_LISTED = 25


def funnels(study: Study, now: datetime) -> list[dict[str, Any]]:
    """A table for each phase, with pilots and scripts in tables of their own."""
    under_way = Q(finished_at=None, turned_away="")
    recent = is_active(now)
    places = (
        Participant.objects.filter(phase__study=study)
        .values_list("phase", "pilot", "simulated", "version", "condition", "position")
        .annotate(
            here=Count("pk", filter=under_way & recent),
            dropped=Count("pk", filter=under_way & ~recent),
            turned=Count("pk", filter=~Q(turned_away="")),
            finished=Count("finished_at", filter=Q(turned_away="")),
        )
    )
    phases, versions = study.phases.in_bulk(), study.versions.in_bulk()
    tables: dict[tuple[int, bool, bool], dict[str, Counter[str]]] = defaultdict(dict)
    for phase, pilot, simulated, version, condition, position, *counts in places:
        steps = versions[version].design.phases[phases[phase].kind].steps
        rows = tables[phase, pilot, simulated]
        for step in steps:
            rows.setdefault(step.name, Counter())
        theirs = [step.name for step in steps if step.is_for(condition)]
        for name in theirs[: position + 1]:
            rows[name]["reached"] += sum(counts)
        fates = zip(("here", "dropped", "turned_away", "finished"), counts, strict=True)
        rows[theirs[position]].update(dict(fates))

    found = []
    for (phase, pilot, simulated), rows in sorted(tables.items()):
        total = sum(rows.values(), Counter[str]())
        found.append(
            {
                "phase": phases[phase],
                "pilot": pilot,
                "simulated": simulated,
                "started": total.total() - total["reached"],
                "total": total,
                "steps": list(rows.items()),
            }
        )
    return found


def present(study: Study, now: datetime) -> list[tuple[Participant, Round | None]]:
    """The newest of those who are under way, each with the round that they have open."""
    people = list(
        Participant.objects.filter(
            is_active(now), phase__study=study, finished_at=None, turned_away=""
        )
        .prefetch_related("phase", "version")
        .order_by("-consented_at")[:PEOPLE_LISTED]
    )
    rounds = Round.objects.filter(participant__in=people, run__state=Run.State.OPEN)
    playing = {round.participant_id: round for round in rounds}
    return [(person, playing.get(person.pk)) for person in people]
