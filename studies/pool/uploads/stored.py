"""The videos that a study has.

Each row of a manifest is an upload with a run, a clip and a member of its own. A repeat's member
shows the clip of the video that it repeats, and its own clip is not encoded while it does.
"""

from django.db.models import QuerySet

from replays.games.registry import PATHS, UPLOADS
from replays.models import Upload
from replays.uploads import UploadError
from studies.design.pool import Pool
from studies.models import Member, Study


def open_pool(study: Study, kind: str) -> Pool:
    """The latest design's, if it takes videos or paths, as `kind` says, and may still change."""
    pool = study.versions.latest("number").design.pool
    if not (pool and pool.uploaded):
        raise UploadError(f"This study takes no {kind}: its file names none under pool.uploaded.")
    if pool.uploaded_as != kind:
        raise UploadError(
            f"This study takes {pool.uploaded_as}. "
            f"For {kind}, put `uploaded_as: {kind}` under pool."
        )
    if study.pool_is_frozen:
        raise UploadError("Judging has opened, so the pool is frozen.")
    if (other := kind_held(study)) not in (None, kind):
        raise UploadError(f"The pool still has {other}. Remove them in the console first.")
    return pool


def kind_held(study: Study) -> str | None:
    """Videos or paths: what its kept sets were uploaded as, whatever the design has said since."""
    members = Member.objects.filter(clip_set__in=study.sets.kept(), run__game__in=(PATHS, UPLOADS))
    game = members.values_list("run__game", flat=True).first()
    return game and ("paths" if game == PATHS else "videos")


def uploads_of(study: Study) -> QuerySet[Upload]:
    return Upload.objects.filter(clip__run__memberships__clip_set__study=study)


def uploads_with_members(study: Study) -> list[tuple[Upload, Member]]:
    """In the order in which they came. A run's `path` is read only if it is asked for."""
    uploads = uploads_of(study).select_related("clip")
    by_run = {upload.clip.run_id: upload for upload in uploads}
    members = Member.objects.filter(clip_set__study=study).select_related("clip_set", "run__level")
    members = members.defer("run__path").order_by("pk")
    return [(by_run[member.run_id], member) for member in members if member.run_id in by_run]
