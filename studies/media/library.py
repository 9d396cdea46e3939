"""A study's pictures and videos: keeping, converting in a worker, and removing."""

from collections.abc import Iterable

from django.db import transaction
from django.utils import timezone

from jobs.queue import enqueue
from jobs.registry import VIDEO, Progress, job
from replays.files import claim, release
from replays.storage.base import FileLost
from replays.uploads import UploadError
from studies.errors import NotAllowed
from studies.media.incoming import Incoming, check_room
from studies.media.texts import names_in
from studies.models import MediaFile, Study

CONVERT = "convert-video"


@transaction.atomic
def keep(study: Study, files: Iterable[MediaFile]) -> None:
    """Takes those of an `Incoming`. The same content twice is one file."""
    if not (distinct := list(dict.fromkeys(files))):
        return
    study.lock()
    for file in distinct:
        file.added_at = timezone.now()
        if file.study_id is None:
            _insert(study, file)
        else:
            again = {
                name: getattr(file, name) for name in ("upload_name", "description", "added_at")
            }
            study.media.filter(pk=file.pk).update(**again)
    check_room(list(study.media.all()))


def _insert(study: Study, file: MediaFile) -> None:
    # The new copy takes the place of an old one, which mends a file that was lost.
    study.media.filter(name="", upload_hash=file.upload_hash).delete()
    if file.name and (old := study.media.filter(name=file.name).first()):
        file.description = file.description or old.description
        old.delete()
    file.study = study
    claim(str(file.file.name))
    file.save()
    if not file.name:
        enqueue(CONVERT, file.pk, study.group)


@job(CONVERT, VIDEO)
def convert(file_id: str, progress: Progress) -> None:
    waiting = MediaFile.objects.filter(pk=file_id, name="", problem="", study__deleted_slug="")
    if not (file := waiting.first()):
        return
    study, uploaded = file.study, file.file.name
    with Incoming(study) as incoming:
        try:
            with file.file.open("rb") as upload:
                incoming.convert_video(file, upload, progress)
        except UploadError as error:
            file.problem = str(error)
        except FileLost:
            file.problem = f"{file} was lost from the storage. Upload it again."
        with transaction.atomic():
            study.lock()
            # It may have been removed, or described anew, meanwhile.
            if not (present := waiting.first()):
                return
            if file.problem:
                waiting.update(problem=file.problem, file="", size=0)
                release(uploaded)
            else:
                file.upload_name, file.description = present.upload_name, present.description
                _insert(study, file)


@transaction.atomic
def remove(file: MediaFile) -> None:
    file.study.lock()
    for present in MediaFile.objects.filter(pk=file.pk):
        if present.name in names_of_all_versions(file.study):
            raise NotAllowed(f"{file} stays, because a stored version of the design shows it.")
        present.delete()


def names_of_all_versions(study: Study) -> set[str]:
    return {name for version in study.versions.all() for name in names_in(version.design)}
