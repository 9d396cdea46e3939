"""Which two humans can stand in one pair.

Every other pair comes from one set, so its clips share their level, seed and length. A set has one
human, so two humans are only as alike as two sets are.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from operator import attrgetter
from typing import Any, NamedTuple, TypeVar

from django.db.models import F, QuerySet

from replays.models import HUMAN
from studies.database.columns import as_text
from studies.models import Member

T = TypeVar("T", bound=Hashable)

# What two clips should share, the most telling first. They always share their challenge.
ALIKE_IN = ("level", "length", "seed")
_COMPROMISES = (ALIKE_IN, ("level", "length"), ("level",), ("length",), ())


class Setting(NamedTuple):
    # A clip that names no player is taken to be another person's.
    player: str
    challenge: str
    level: Hashable
    length: int
    seed: Hashable


def settings_of(members: QuerySet[Member]) -> dict[Hashable, Setting]:
    """Those of the human clips, by their sets' ids in hexadecimal."""
    return settings_from(setting_rows(members))


def setting_rows(members: QuerySet[Member]) -> QuerySet[Member, Any]:
    humans = members.filter(source=HUMAN).annotate(
        length=F("clip__end_tick") - F("clip__start_tick")
    )
    fields = "player", "clip_set__challenge", "run__level", "length", "run__seed"
    return humans.values_list(as_text("clip_set"), *fields)


def settings_from(rows: Iterable[Sequence[Any]]) -> dict[Hashable, Setting]:
    return {key: Setting(player or key, *rest) for key, player, *rest in rows}


def best_partners(settings: Mapping[T, Setting]) -> dict[T, tuple[T, int]]:
    """For each clip, the first of the most alike by another player, and how far it falls short.

    A clip without any partner in its challenge is left out.
    """
    found: dict[T, tuple[T, int]] = {}
    for mismatch, shared in enumerate(_COMPROMISES):
        if len(found) == len(settings):
            break
        key = attrgetter("challenge", *shared)
        groups: dict[Hashable, dict[str, T]] = defaultdict(dict)
        for clip, each in settings.items():
            groups[key(each)].setdefault(each.player, clip)
        for clip, each in settings.items():
            if clip not in found and len(group := groups[key(each)]) > 1:
                partner = next(other for by, other in group.items() if by != each.player)
                found[clip] = partner, mismatch
    return found


def doubts_about(settings: Mapping[T, Setting]) -> list[str]:
    """For the blinding audit: what would set a pair of these clips apart from other pairs."""
    partners = best_partners(settings)
    if settings and not partners:
        return ["No pair of two humans can be shown, as no two players share a challenge."]
    pairs = [(settings[one], settings[other]) for one, (other, _) in partners.items()]
    unlike = [
        f"{count} of {len(pairs)} in {name}"
        for name in ALIKE_IN
        if (count := sum(getattr(one, name) != getattr(other, name) for one, other in pairs))
    ]
    text = (
        "Judges may tell a pair of two humans from the other pairs, whose clips share their level, "
        f"length and seed. Human clips differ even from their best partner: {', '.join(unlike)}."
    )
    return [text] if unlike else []
