"""Which study a pool's human runs came from, and which studies share players."""

from collections.abc import Mapping, Sequence
from uuid import UUID

from django.db.models import Q, QuerySet

from studies.identity.browsers import browser_in
from studies.models import ClipSet, Participant, Recruit, Study

# From a set to the study in which its human run was played. Null for a set without a player.
ORIGIN = "round__participant__phase__study"


def origin_of(clip_set: ClipSet) -> Study | None:
    return clip_set.round.participant.study if clip_set.round else None


def earlier_studies(study: Study) -> QuerySet[Study]:
    return Study.objects.filter(reused_by__study=study).order_by("created_at")


def later_studies(study: Study) -> QuerySet[Study]:
    """Those that may take its runs, or still hold one."""
    holding = ClipSet.objects.filter(**{ORIGIN: study}).values("study")
    later = Q(pk__in=study.reused_by.values("study")) | Q(pk__in=holding)
    return Study.objects.filter(later).exclude(pk=study.pk).order_by("pk")


def family_of(study: Study) -> list[Study]:
    """It and all that are tied to it by reuse, oldest first, whoever may see them."""
    family, fresh = {study.pk}, {study.pk}
    while fresh:
        tied = Q(reuses__earlier__in=fresh) | Q(reused_by__study__in=fresh)
        fresh = set(Study.objects.filter(tied).values_list("pk", flat=True)) - family
        family |= fresh
    return list(Study.objects.filter(pk__in=family).order_by("created_at"))


def studies_reusing(player: Participant) -> QuerySet[Study]:
    """The later ones that hold a run of theirs."""
    holding = ClipSet.objects.filter(round__participant=player).values("study")
    return Study.objects.filter(pk__in=holding).exclude(pk=player.phase.study_id).order_by("pk")


def recognise_player(judge: Participant, cookies: Mapping[str, str]) -> None:
    """Each study has a cookie of its own, so those of the reused ones are read at the door."""
    pool = judge.version.design.pool
    for earlier in earlier_studies(judge.study) if pool and pool.reuse else ():
        if browser := browser_in(earlier.slug, cookies):
            theirs = Q(browser=browser) | Q(second_browser=browser)
            players = Participant.objects.filter(phase__study=earlier, allows_reuse=True)
            judge.played_as.add(*players.filter(theirs))


def sets_played_by(judge: UUID, study: int, browsers: Sequence[str]) -> QuerySet[ClipSet]:
    """In this study or an earlier one, as far as a recruiter's id or a cookie tells."""
    name = Recruit.objects.filter(participant=judge).values("name")
    by_name = Recruit.objects.filter(name__in=name).order_by().values("participant")
    by_cookie = Participant.objects.filter(phase__study=study, browser__in=browsers)
    earlier = Participant.played_as.through.objects.filter(from_participant=judge)
    players = (
        by_cookie.exclude(browser="").values("pk").union(by_name, earlier.values("to_participant"))
    )
    return ClipSet.objects.filter(round__participant__in=players)


def also_players(study: Study, judges: QuerySet[Participant]) -> QuerySet[Participant]:
    """Those of its `judges` who played one of its sets, by the signs of `sets_played_by`."""
    players = Participant.objects.filter(pk__in=study.sets.values("round__participant"))
    browsers = players.filter(phase__study=study).exclude(browser="").values("browser")
    names = Recruit.objects.filter(participant__in=players).values("name")
    by_cookie = Q(browser__in=browsers) | Q(second_browser__in=browsers) | Q(played_as__in=players)
    return judges.filter(by_cookie | Q(recruit__name__in=names)).distinct()
