"""What was taken from where, and what should be known before judging opens."""

from collections.abc import Iterator
from typing import NamedTuple

from django.db.models import Q, QuerySet

from studies.models import Reuse, Study
from studies.pool.origins import earlier_studies
from studies.pool.reuse.choosing import REASONS, select


class Account(NamedTuple):
    reuse: Reuse
    # Numbers of runs, each with its reason in words.
    left_out: list[tuple[int, str]]

    @property
    def is_deleted(self) -> bool:
        return not self.reuse.earlier or bool(self.reuse.earlier.deleted_slug)


def accounts(study: Study) -> list[Account]:
    return [
        Account(
            each,
            [(each.left_out[key], why) for key, why in REASONS.items() if key in each.left_out],
        )
        for each in study.reuses.select_related("earlier")
    ]


def runs_to_take(study: Study) -> int:
    """Those that have come since, or that a dropped set has made room for."""
    can_grow = study.design.pool and study.design.pool.reuse and not study.pool_is_frozen
    return len(select(study).rounds) if can_grow else 0


def doubts_on_reuse(study: Study) -> Iterator[str]:
    judge, game = study.design.judge, study.design.installed_game
    assert judge
    if more := runs_to_take(study):
        yield f"More runs can be taken, on the Pool tab: {more}."
    for account in accounts(study):
        if account.is_deleted:
            yield f"“{account.reuse.slug}” has been deleted, and its runs with it."
    for other in _showing_the_same_humans(study).exclude(slug__in=judge.not_after):
        if "judge" in other.opened_phases:
            name = f"“{other.slug}”"
            yield f"The judges of {name} have seen these humans. Keep them out with not_after."
    for earlier in earlier_studies(study).exclude(slug__in=judge.not_after):
        if days := earlier.design.consent.retention_days:
            yield (
                f"“{earlier.slug}” removes ids after {days} days. Then only a cookie keeps its "
                "players from judging their own runs."
            )
    older = study.sets.counted().kept().exclude(round=None)
    if game and (sets := older.exclude(round__run__rules_version=game.version).count()):
        yield (
            f"Sets that were played by older rules: {sets}. Their agents play by those too, "
            "but judges practise by today's."
        )


def _showing_the_same_humans(study: Study) -> QuerySet[Study]:
    """The earlier studies, and the others that reuse them, unless those are strangers' work."""
    earlier = earlier_studies(study)
    familiar = Q(team=None) | Q(team__user__in=study.team.values("user"))
    siblings = Study.objects.filter(familiar, reuses__earlier__in=earlier).exclude(pk=study.pk)
    return Study.objects.filter(Q(pk__in=earlier) | Q(pk__in=siblings)).order_by("created_at")
