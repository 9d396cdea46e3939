"""Who may fetch a showing's video, and at what size it goes out."""

from collections.abc import Mapping
from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import Case, Exists, OuterRef, QuerySet, When

from replays.models import Clip
from studies.database.prepared import Blank, Prepared
from studies.identity.browsers import browser_in
from studies.models import Member, Showing, Trial

_VIEWER = [f"trial__judge__{name}" for name in ("phase__study__slug", "browser", "second_browser")]


class Video(NamedTuple):
    # Only its file and its size.
    clip: Clip
    as_large_as: int


def may_watch(showing_id: UUID, cookies: Mapping[str, str]) -> bool:
    """Only its judge. The next trial's clips may be fetched early, but none beyond it."""
    return any(browser_in(slug, cookies) in theirs for slug, *theirs in _viewer.rows(showing_id))


def video_for(showing_id: UUID, cookies: Mapping[str, str]) -> Video | None:
    """None unless they may watch it."""
    for file, size, largest, slug, *theirs in _video.rows(showing_id):
        if file is not None and browser_in(slug, cookies) in theirs:
            return Video(Clip(file=file, size=size), largest)
    return None


@Prepared
def _viewer(showing: Blank) -> QuerySet[Showing, Any]:
    return _if_due(showing).values_list(*_VIEWER)


@Prepared
def _video(showing: Blank) -> QuerySet[Showing, Any]:
    """How well a clip compresses depends on who played, so the clips of a trial's sets all go out
    at one size. An uploaded video may be a set by itself, and then the whole pool's do."""
    together = Showing.objects.filter(trial=OuterRef(OuterRef("trial")))
    in_trial = _largest(clip_set__in=together.values("member__clip_set"))
    in_pool = _largest(clip_set__study=OuterRef("member__clip_set__study"))
    if_uploaded = When(member__clip_set__round=None, member__clip_set__setup=None, then=in_pool)
    clip = "member__clip__file", "member__clip__size", Case(if_uploaded, default=in_trial)
    return _if_due(showing).values_list(*clip, *_VIEWER)


def _if_due(showing: Blank) -> QuerySet[Showing]:
    same_step = Trial.objects.filter(judge=OuterRef("trial__judge"), step=OuterRef("trial__step"))
    begun = same_step.filter(number__gte=OuterRef("trial__number") - 1).exclude(shown_at=None)
    return Showing.objects.filter(Exists(begun), pk=showing).order_by()


def _largest(**among: Any) -> QuerySet[Member, Any]:
    members = Member.objects.filter(**among, clip__isnull=False)
    return members.order_by("-clip__size").values("clip__size")[:1]
