"""Who waits for a partner, and who plays. No rating is read here."""

from collections import Counter
from datetime import datetime
from typing import Any

from django.db.models import Count, Max, Q

from replays.models import HUMAN
from studies.models import Match, Seat, Study, Wait
from studies.models.participants import DROPOUT_AFTER

LISTED = 25


def room(study: Study, now: datetime) -> dict[str, Any]:
    waits = Wait.objects.filter(participant__phase__study=study)
    in_view = waits.present(now)
    away = waits.exclude(pk__in=in_view).filter(participant__seen_at__gt=now - DROPOUT_AFTER)
    running = Match.objects.filter(phase__study=study).running(now)
    return {
        "waits": in_view.select_related("participant").order_by("since")[:LISTED],
        "waiting": in_view.count(),
        "away": away.count(),
        "matches": running.prefetch_related("seats__participant").order_by("-drawn_at")[:LISTED],
        "playing": running.count(),
        "ended": _ended(study, now),
        "failures": _failures(study),
    }


def _ended(study: Study, now: datetime) -> list[dict[str, Any]]:
    """What became of each person's matches, by kind of partner."""
    matches = Match.objects.filter(phase__study=study)
    ended = matches.exclude(pk__in=matches.running(now))
    rows = (
        Seat.objects.filter(match__in=ended, source=HUMAN)
        .values_list(
            *("match__pilot", "match__simulated", "partner_source"),
            *("match__state", "match__randomised", "match__flags"),
        )
        .order_by()
        .annotate(Count("pk"))
    )
    fates: dict[tuple[bool, bool, str], Counter[str]] = {}
    for pilot, simulated, partner, state, randomised, flags, count in rows:
        fate = "void" if state != Match.State.OVER else "flagged" if flags else "sound"
        fates.setdefault((pilot, simulated, partner), Counter())[
            fate if randomised or study.design.squad else "alone"
        ] += count
    return [
        {"pilot": pilot, "simulated": simulated, "partner": partner, "fates": counts}
        for (pilot, simulated, partner), counts in sorted(fates.items())
    ]


def _failures(study: Study) -> list[dict[str, Any]]:
    """An agent that fails costs a match each time, so the researcher must hear of it at once."""
    failed = Seat.objects.filter(~Q(problem=""), match__phase__study=study, participant=None)
    agents = list(
        failed.values_list("source")
        .annotate(Count("match", distinct=True), Max("pk"))
        .order_by("source")
    )
    causes = dict(failed.filter(pk__in=[each[-1] for each in agents]).values_list("pk", "problem"))
    return [
        {"source": source, "count": count, "problem": causes.get(latest, "")}
        for source, count, latest in agents
    ]
