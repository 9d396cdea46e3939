"""How often each clip has been given to a judge's peers, and each source in each place."""

from collections import Counter
from collections.abc import Callable, Hashable
from datetime import datetime
from functools import partial
from typing import NamedTuple

from django.db.models import TextField, Value
from django.db.models.functions import Cast, Replace

from studies.cached_counts import Counts, People, cached_counts
from studies.judging.pairing import Sources, unordered
from studies.models import Participant, Showing


class Exposure(NamedTuple):
    clips: dict[Hashable, int]
    # By source and trial number, and by source and side.
    positions: dict[tuple[str, int], int]
    sides: dict[tuple[str, int], int]


class PairExposure(NamedTuple):
    # By the two sources, by those and the trial number, and by the left source and the right.
    pairs: Counter[Sources]
    positions: Counter[tuple[Sources, int]]
    sides: Counter[Sources]


def exposure(judge: Participant, step: str, now: datetime) -> Exposure:
    """Each step is balanced in itself, so each condition is too."""
    counts = among_peers(judge, f"shown in {step}", partial(_shown, step), now).items()
    return Exposure(
        clips={key[1]: n for key, n in counts if key[0] == "clip"},
        positions={key[1:]: n for key, n in counts if key[0] == "position"},
        sides={key[1:]: n for key, n in counts if key[0] == "side"},
    )


def pair_exposure(judge: Participant, step: str, now: datetime) -> PairExposure:
    counts = among_peers(judge, f"paired in {step}", partial(pairs_shown, step), now)
    found = PairExposure(Counter(), Counter(), Counter())
    for (left, right, number), times in counts.items():
        found.pairs[unordered((left, right))] += times
        found.positions[unordered((left, right)), number] += times
        found.sides[left, right] += times
    return found


def among_peers(
    judge: Participant, subject: str, count: Callable[[People], Counts], now: datetime
) -> Counts:
    among = "counted" if judge.counted else f"pilot {judge.pilot}, simulated {judge.simulated}"
    return cached_counts(judge.study, f"{subject} to {among}", judge.peers(now), count, now)


def pairs_shown(step: str, judges: People, answered: bool = False) -> Counts:
    """By the left source, the right source and the trial's number."""
    lefts = Showing.objects.filter(
        trial__judge__in=judges, trial__step=step, side=0, trial__showings__side=1
    )
    if answered:
        lefts = lefts.exclude(trial__answered_at=None)
    fields = "member__source", "trial__showings__member__source", "trial__number"
    return Counter(lefts.order_by().values_list(*fields))


def as_text(field: str) -> Replace:
    """An id, spelt alike by both databases. Thousands of UUID objects are slow to make and hash."""
    return Replace(Cast(field, TextField()), Value("-"), output_field=TextField())


def _shown(step: str, judges: People) -> Counts:
    showings = Showing.objects.filter(trial__judge__in=judges, trial__step=step).order_by()
    fields = as_text("member__clip"), "member__source", "trial__number", "side"
    rows = list(showings.values_list(*fields))
    counts: Counts = Counter(("clip", row[0]) for row in rows)
    for (source, number, side), times in Counter(row[1:] for row in rows).items():
        counts["position", source, number] += times
        counts["side", source, side] += times
    return counts
