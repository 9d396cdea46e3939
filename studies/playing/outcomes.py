"""What became of the players' scored runs. Only a verified one with no flag can make a set."""

from collections import Counter
from dataclasses import dataclass, field

from django.db.models import Count

from replays.models import FLAGGED, LEAST_FPS, UNCHECKED, Run
from studies.database.snapshot import snapshot
from studies.models import Round, Study

FLAG_MEANINGS: dict[str, str] = {
    Run.Flag.PAUSED: "The game's window lost the focus.",
    Run.Flag.HIDDEN: "The player went to another tab or app.",
    Run.Flag.RELOADED: "The page was reloaded, closed, left idle or cut off half way.",
    Run.Flag.SLOW: f"The device drew fewer than {LEAST_FPS} frames a second.",
    Run.Flag.MOTIONLESS: "The player never moved, or stood still for half of a match.",
    Run.Flag.UNVERIFIED: "The server's replay did not match what was played.",
    Run.Flag.LAGGING: "The connection or the server was slower than the study allows.",
    Run.Flag.FAILED: "The game broke down. The player's page gives the cause.",
}


@dataclass
class Outcomes:
    runs: int = 0
    # No run is in both. A flagged one may have several flags.
    pending: int = 0
    flagged: int = 0
    flags: Counter[str] = field(default_factory=Counter)

    @property
    def verified(self) -> int:
        """Inferred, because runs are large: only the few of the other two kinds are read."""
        return self.runs - self.pending - self.flagged


def run_outcomes(study: Study) -> tuple[Outcomes, Outcomes]:
    """Of the participants who count, and of the others."""
    counted, uncounted = Outcomes(), Outcomes()

    def outcomes_of(pilot: bool, simulated: bool) -> Outcomes:
        return uncounted if pilot or (simulated and not study.demo) else counted

    marks = "participant__pilot", "participant__simulated"
    scored = Round.objects.filter(participant__phase__study=study, purpose=Round.Purpose.SCORED)
    pending = scored.filter(run__in=Run.objects.filter(UNCHECKED).exclude(FLAGGED))
    flagged = scored.filter(run__in=Run.objects.filter(FLAGGED))
    with snapshot():
        for *player, runs in scored.values_list(*marks).annotate(Count("pk")):
            outcomes_of(*player).runs += runs
        for *player, runs in pending.values_list(*marks).annotate(Count("pk")):
            outcomes_of(*player).pending += runs
        for *player, flags, runs in flagged.values_list(*marks, "run__flags").annotate(Count("pk")):
            outcomes_of(*player).flagged += runs
            outcomes_of(*player).flags.update(dict.fromkeys(flags, runs))
    return counted, uncounted
