"""The videos that a study has.

Each row of a manifest is an upload with a run, a clip and a member of its own. A repeat's member
shows the clip of the video that it repeats, and its own clip is not encoded while it does.
"""

from django.db.models import QuerySet

from replays.models import Upload
from studies.models import Member, Study


def uploads_of(study: Study) -> QuerySet[Upload]:
    return Upload.objects.filter(clip__run__memberships__clip_set__study=study)


def uploads_with_members(study: Study) -> list[tuple[Upload, Member]]:
    """In the order in which they came. A run's `path` is read only if it is asked for."""
    uploads = uploads_of(study).select_related("clip")
    by_run = {upload.clip.run_id: upload for upload in uploads}
    members = Member.objects.filter(clip_set__study=study).select_related("clip_set", "run__level")
    members = members.defer("run__path").order_by("pk")
    return [(by_run[member.run_id], member) for member in members if member.run_id in by_run]
