"""Who may fetch a showing's video, and at what size it goes out."""

from collections.abc import Mapping
from typing import Any
from uuid import UUID

from django.db.models import Exists, OuterRef, QuerySet

from replays.models import Clip
from studies.database.prepared import Blank, Prepared
from studies.identity.browsers import browser_in
from studies.models import ClipSet, Showing, Trial


def may_watch(showing_id: UUID, cookies: Mapping[str, str]) -> bool:
    """Only its judge. The next trial's clips may be fetched early, but none beyond it."""
    return any(browser_in(slug, cookies) in theirs for slug, *theirs in _viewer.rows(showing_id))


def clip_in(showing_id: UUID) -> Clip | None:
    return _clip.first(showing_id)


def largest_beside(showing_id: UUID) -> int | None:
    """How well a clip compresses depends on who played, so the clips of a trial's sets all go out
    at one size. An uploaded video may be a set by itself, and then the whole pool's do.

    None if the showing has just been erased.
    """
    clip_set = _set.first(showing_id)
    if clip_set and not (clip_set.round_id or clip_set.setup):
        sizes = _largest_in_pool.rows(clip_set.study_id)
    else:
        sizes = _largest_in_trial.rows(showing_id)
    return sizes[0][0] if sizes else None


@Prepared
def _viewer(showing: Blank) -> QuerySet[Trial, Any]:
    same_step = Trial.objects.filter(judge=OuterRef("judge"), step=OuterRef("step"))
    begun = same_step.filter(number__gte=OuterRef("number") - 1).exclude(shown_at=None)
    trial = Trial.objects.filter(Exists(begun), showings=showing)
    return trial.values_list("judge__phase__study__slug", "judge__browser", "judge__second_browser")


@Prepared
def _clip(showing: Blank) -> QuerySet[Clip]:
    return Clip.objects.filter(memberships__showings=showing)


@Prepared
def _set(showing: Blank) -> QuerySet[ClipSet]:
    return ClipSet.objects.filter(members__showings=showing)


@Prepared
def _largest_in_trial(showing: Blank) -> QuerySet[Clip, Any]:
    together = Showing.objects.filter(trial__showings=showing)
    return _largest(memberships__clip_set__in=together.values("member__clip_set"))


@Prepared
def _largest_in_pool(study: Blank) -> QuerySet[Clip, Any]:
    return _largest(memberships__clip_set__study=study)


def _largest(**among: Any) -> QuerySet[Clip, Any]:
    return Clip.objects.filter(**among).order_by("-size").values("size")[:1]
