"""The clips that a judge may still be given."""

from collections.abc import Hashable
from typing import Any

from django.db.models import QuerySet

from studies.database.columns import as_text
from studies.database.prepared import Blank, Prepared
from studies.judging.balance import Candidate
from studies.models import ClipSet, Member, Participant
from studies.models.pool import ClipSets
from studies.pairs.partners import Setting, setting_rows, settings_from
from studies.pool.origins import sets_played_by


def open_to(judge: Participant) -> ClipSets:
    """The sets that this judge neither played in nor has been given a clip of."""
    return _new_sets(*_whose(judge), counted=judge.counted).available()


def candidates_for(judge: Participant, ready: bool = True) -> list[Candidate]:
    """From the sets that are open to them. A clip that they have from another set is left out."""
    rows = _candidates.rows(*_whose(judge), counted=judge.counted, ready=ready)
    return list(map(Candidate._make, rows))


def settings_in_pool(judge: Participant) -> dict[Hashable, Setting]:
    """Of all its human clips."""
    return settings_from(_settings.rows(judge.study))


def _whose(judge: Participant) -> tuple[Any, ...]:
    return judge.pk, judge.study.pk, judge.browser, judge.second_browser


def _new_sets(judge: Blank, study: Blank, *browsers: Blank, counted: bool) -> ClipSets:
    sets = ClipSet.objects.filter(study=study)
    if counted:
        sets = sets.counted()
    own = sets_played_by(judge, study, browsers)
    return sets.exclude(pk__in=own).exclude(pk__in=_given_to(judge).values("clip_set"))


def _given_to(judge: Blank) -> QuerySet[Member]:
    return Member.objects.filter(showings__trial__judge=judge)


@Prepared
def _candidates(judge: Blank, *more: Blank, counted: bool, ready: bool) -> QuerySet[Member, Any]:
    sets = _new_sets(judge, *more, counted=counted)
    members = Member.objects.filter(clip_set__in=sets.ready() if ready else sets.available())
    members = members.exclude(clip__in=_given_to(judge).values("clip")).order_by("pk")
    return members.values_list("pk", as_text("clip_set"), as_text("clip"), "source")


@Prepared
def _settings(study: Blank) -> QuerySet[Member, Any]:
    return setting_rows(Member.objects.filter(clip_set__study=study))
