"""Taking players' runs out of every pool that holds them."""

from uuid import UUID

from django.db.models import Q

from replays.models import HUMAN, Clip
from studies.models import ClipSet, Member
from studies.models.pool import ClipSets


def leave_pools(own: ClipSets, because: str) -> set[UUID]:
    """Gives the human runs of these sets. Judgments of their other clips stay, unanalysed."""
    runs = set(own.values_list("round__run", flat=True))
    sharing = Member.objects.filter(clip__in=Clip.objects.filter(run__in=runs)).values("clip_set")
    sets = ClipSet.objects.filter(Q(pk__in=own) | Q(pk__in=sharing))
    sets.filter(dropped_because="").update(dropped_because=because, dropped_source=HUMAN)
    sets.update(built=True)
    Member.objects.filter(run__in=runs).update(player="")
    own.update(round=None)
    return runs
