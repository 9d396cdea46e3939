"""Putting participants into groups at random, while keeping the groups equal in size."""

import random
from collections import Counter
from collections.abc import Sequence
from datetime import datetime
from typing import Any

from django.db.models import Count, QuerySet

from studies.database.prepared import Blank, Prepared
from studies.models import Allocation, Participant
from studies.models.participants import Cohort


def allocate(participant: Participant, factor: str, groups: Sequence[str], now: datetime) -> str:
    """One of the smallest groups, and the same one whenever it is asked again."""
    if earlier := _allocation.first(participant, factor):
        return earlier.group
    participant.study.lock()
    group = a_smallest_group(participant, factor, groups, now)
    return participant.allocations.create(factor=factor, group=group).group


def a_smallest_group(
    participant: Participant, factor: str, groups: Sequence[str], now: datetime
) -> str:
    """The study must stay locked until their allocation is stored."""
    sizes = Counter(dict(_sizes.rows(participant.phase, factor, now, cohort=participant.cohort)))
    return min(groups, key=lambda name: (sizes[name], random.random()))


@Prepared
def _allocation(participant: Blank, factor: Blank) -> QuerySet[Allocation]:
    return Allocation.objects.filter(participant=participant, factor=factor)


@Prepared
def _sizes(phase: Blank, factor: Blank, now: Blank, cohort: Cohort) -> QuerySet[Allocation, Any]:
    peers = Participant.objects.peers(phase, now, cohort)
    others = Allocation.objects.filter(factor=factor, participant__in=peers)
    return others.values_list("group").annotate(Count("pk"))
