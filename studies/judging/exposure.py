"""How often each clip has been given to a judge's peers, and each source in each place."""

from collections import Counter
from collections.abc import Hashable, Iterable
from typing import Any, NamedTuple

from django.db.models import QuerySet

from studies.cached_counts import Counts, People
from studies.database.columns import as_text
from studies.judging.pairing import Sources, unordered
from studies.judging.peers import Peers, Showings, Subject
from studies.models import Showing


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


def exposure(peers: Peers) -> Exposure:
    counts = peers.given(_SHOWN).items()
    return Exposure(
        clips={key[1]: n for key, n in counts if key[0] == "clip"},
        positions={key[1:]: n for key, n in counts if key[0] == "position"},
        sides={key[1:]: n for key, n in counts if key[0] == "side"},
    )


def pair_exposure(peers: Peers) -> PairExposure:
    counts = peers.given(_PAIRED)
    found = PairExposure(Counter(), Counter(), Counter())
    for (left, right, number), times in counts.items():
        sources = unordered((left, right))
        found.pairs[sources] += times
        found.positions[sources, number] += times
        found.sides[left, right] += times
    return found


def pairs_shown(step: str, judges: People, answered: bool = False) -> Counts:
    """By the left source, the right source and the trial's number."""
    showings = Showing.objects.filter(trial__judge__in=judges, trial__step=step)
    return _PAIRED.counted_in(showings.exclude(trial__answered_at=None) if answered else showings)


def _pairs(showings: Showings) -> QuerySet[Showing, Any]:
    lefts = showings.filter(side=0, trial__showings__side=1)
    fields = "member__source", "trial__showings__member__source", "trial__number"
    return lefts.order_by().values_list(*fields)


def _places(showings: Showings) -> QuerySet[Showing, Any]:
    fields = as_text("member__clip"), "member__source", "trial__number", "side"
    return showings.order_by().values_list(*fields)


def _by_clip_and_place(places: Iterable[Any]) -> Counts:
    rows = list(places)
    counts: Counts = Counter(("clip", row[0]) for row in rows)
    for (source, number, side), times in Counter(row[1:] for row in rows).items():
        counts["position", source, number] += times
        counts["side", source, side] += times
    return counts


_SHOWN, _PAIRED = Subject("shown", _places, _by_clip_and_place), Subject("paired", _pairs, Counter)
