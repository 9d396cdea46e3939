"""Which pairs of sources would tell most about the ranking, given what judges have said so far."""

import random
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import partial
from math import ceil
from typing import Any

import numpy as np
from django.db.models import QuerySet

from analysis.pairs.adaptive import picks
from studies.cached_counts import Counts
from studies.judging.pairing import HUMANS, Sources
from studies.judging.peers import Peers, Showings, Subject
from studies.models import Showing, Study


def wins_so_far(peers: Peers) -> Counter[Sources]:
    """In halves, by the winner and the loser. A tie is a half for each.

    Only by those who have finished, as until then the rules may still exclude them.
    """
    return peers.answered(Subject("won", partial(_choices, peers.judge.study), _halves_won))


def _choices(study: Study, showings: Showings) -> QuerySet[Showing, Any]:
    # A set leaves a frozen pool by a withdrawal or an exclusion, and both discard the kept counts.
    lefts = showings.filter(
        trial__choice__isnull=False,
        member__clip_set__in=study.sets.kept(),
        side=0,
        trial__showings__side=1,
    )
    fields = "member__source", "trial__showings__member__source", "trial__choice__showing__side"
    return lefts.order_by().values_list(*fields)


def _halves_won(choices: Iterable[Any]) -> Counts:
    halves: Counts = Counter()
    for left, right, chosen in choices:
        for_left = {0: 2, None: 1, 1: 0}[chosen]
        halves[left, right] += for_left
        halves[right, left] += 2 - for_left
    return halves


def most_telling(
    allowed: Sequence[Sources],
    halves_won: Counter[Sources],
    shown: Counter[Sources],
    count: int,
    rng: random.Random,
) -> list[Sources]:
    """Two humans tell nothing of the ranking, so they keep their even share."""
    mixed = [sources for sources in allowed if sources != HUMANS]
    if not mixed:
        return []
    due = (shown.total() + count) // len(allowed) - shown[HUMANS] if HUMANS in allowed else 0
    of_humans = min(max(due, 0), ceil(count / len(allowed)))
    names = sorted({name for sources in mixed for name in sources})
    wins = np.array([[halves_won[a, b] / 2 * (a != b) for b in names] for a in names])
    met = np.array([[float(shown[a, b] * (a != b)) for b in names] for a in names])
    pairings = np.array([[names.index(name) for name in sources] for sources in mixed])
    generator = np.random.default_rng(rng.getrandbits(64))
    picked = picks(wins, met + met.T, pairings, count - of_humans, generator)
    return [mixed[at] for at in picked] + [HUMANS] * of_humans
