"""Adding a manifest's videos to a study: all of them, or none."""

import hashlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field
from io import BytesIO
from uuid import UUID

from django.db import transaction

from analysis.tables import TableError
from replays.counts import count
from replays.encoding import Encoder
from replays.files import claim, new_file, release
from replays.games.registry import UPLOADS
from replays.models import HUMAN, Clip, Run, StoredLevel, Upload
from replays.uploads import UploadError
from studies.design.pool import Pool
from studies.models import Study
from studies.naming import some_of
from studies.pool.encoder import encoder_of
from studies.pool.uploads import grouping
from studies.pool.uploads.checking import Checker, Video
from studies.pool.uploads.files import Files
from studies.pool.uploads.manifest import Entry, read_manifest
from studies.pool.uploads.recognising import Row, has_same_name, recognise, ticks_of
from studies.pool.uploads.removing import discard, forget_unused_levels
from studies.pool.uploads.repeats import give_clips
from studies.pool.uploads.stored import open_pool, uploads_of


@dataclass
class ImportCounts:
    added: int = 0
    replaced: int = 0
    unchanged: int = 0
    notes: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        return (
            f"Videos added: {self.added}. Replaced: {self.replaced}. "
            f"Already there: {self.unchanged}."
        )


def import_clips(
    study: Study,
    manifest: bytes,
    name: str,
    files: Files,
    tracked: Callable[[list[Entry]], Iterable[Entry]] = iter,
) -> ImportCounts:
    """`tracked` wraps the entries while their videos are checked, to show progress."""
    pool = open_pool(study, "videos")
    try:
        entries = read_manifest(manifest, name, pool)
    except TableError as error:
        raise UploadError(str(error)) from None
    checker = Checker(study, files, pool.start, pool.seconds or 0)
    checker.read_shared(entries)
    videos = checker.videos(tracked(entries))

    # Files are copied before the transaction, which would otherwise keep participants waiting.
    # They are kept by the level's hash, or by the row's place.
    copies: dict[str, str] = {}
    with ExitStack() as stack:
        for level, png in checker.pictures.items():
            copies[level] = stack.enter_context(new_file("maps", BytesIO(png), ".png"))
        for video, _, is_settled in recognise(study, pool, videos):
            if not is_settled:
                with files.open(video.entry.file) as file:
                    copies[video.entry.place] = stack.enter_context(new_file("uploads", file))
        outcome = _store(study, pool, videos, copies)
    outcome.notes += checker.table_notes()
    return outcome


@transaction.atomic
def _store(study: Study, pool: Pool, videos: list[Video], copies: dict[str, str]) -> ImportCounts:
    study.lock()
    rows = recognise(study, pool, videos)
    new = [row.video for row in rows if not row.is_settled]
    if open_pool(study, "videos") != pool or any(video.entry.place not in copies for video in new):
        raise UploadError("The study was changed during the import. Please try again.")

    replaced = [row.earlier for row in rows if row.earlier and not row.is_settled]
    outcome = ImportCounts(len(new) - len(replaced), len(replaced), len(rows) - len(new))
    outcome.notes += [*_notes_on_names(study, rows), *_notes_on_pictures(new)]
    levels_before = set(uploads_of(study).values_list("clip__run__level", flat=True))
    # Before any goes: a video that repeats it keeps a clip, which no set shows for the moment.
    encoder = encoder_of(study, UPLOADS)
    for upload in replaced:
        discard(study, upload)
    levels = {video.level.pk: video.level for video in videos}
    for level in levels.values():
        _keep_level(level, copies.get(level.pk), [row.earlier.pk for row in rows if row.earlier])
    for video in new:
        run = _keep_video(study, pool, video, copies[video.entry.place], encoder)
        grouping.place(study, run, video.entry)
    forget_unused_levels(levels_before - set(levels))
    outcome.notes += give_clips(study) + grouping.match_for_pairs(study)
    return outcome


def _notes_on_names(study: Study, rows: list[Row]) -> Iterator[str]:
    names = dict(uploads_of(study).values_list("name", "digest"))
    renamed = []
    for video, earlier, is_settled in rows:
        file = video.entry.file
        if not (earlier or is_settled) and names.get(file, video.digest) != video.digest:
            yield f"Another video named {file} was there. Both are kept."
        if earlier and video.entry.source != HUMAN and not has_same_name(video, earlier):
            renamed.append(f"{file} as {earlier.name}")
    if renamed:
        yield (
            f"Already there under another name: {some_of(renamed)}. If the agent repeated a run, "
            "list both videos in one manifest."
        )


def _notes_on_pictures(videos: list[Video]) -> Iterator[str]:
    if converted := [
        f"{video.entry.file} ({video.original['colour']})"
        for video in videos
        if video.original["colour"] != "SDR"
    ]:
        yield (
            f"Converted from HDR to ordinary colours: {some_of(converted)}. That is never exact, "
            "so record all sources alike, and best without HDR."
        )
    if still := [
        f"{video.entry.file} from {video.original['still_from']:.1f} s"
        for video in videos
        if "still_from" in video.original
    ]:
        yield f"The picture stands still until the clip ends: {some_of(still)}."


def _keep_level(level: StoredLevel, picture: str | None, listed: list[UUID]) -> None:
    earlier = StoredLevel.objects.filter(pk=level.pk).first()
    if earlier and (earlier.edges, earlier.size) != (level.edges, level.size):
        others = Upload.objects.filter(clip__run__level=level).exclude(pk__in=listed)
        if other := others.exclude(clip__run__path=b"").first():
            raise UploadError(
                f"The map of '{level.name}' has another shape or other coordinates than the one "
                f"that {other.name} was placed on. List that video too, or remove it first."
            )
    if picture:
        release(earlier.picture.name if earlier else None)
        claim(picture)
        level.picture = picture
    level.save()


def _fingerprint(study: Study, pool: Pool, video: Video, run: Run) -> str:
    """Of the content, as the pre-registration lists it. A repeat needs one of its own."""
    entry = video.entry
    said = (entry.source, entry.player, entry.set, video.level.pk, video.path)
    identity = (study.group, video.digest, pool.start, pool.seconds, *said)
    plain, own = (hashlib.sha256(repr(each).encode()).hexdigest() for each in (identity, run.pk))
    return own if Clip.objects.filter(fingerprint=plain).exists() else plain


def _keep_video(study: Study, pool: Pool, video: Video, copy: str, encoder: Encoder) -> Run:
    entry = video.entry
    run = Run(
        source=entry.source,
        state=Run.State.CHECKED,
        game=video.level.game,
        level=video.level,
        path=video.path,
        first_move=video.first_move,
    )
    run.counts = count(run)
    run.save(force_insert=True)
    start_tick, end_tick = ticks_of(pool)
    clip = Clip.objects.create(
        fingerprint=_fingerprint(study, pool, video, run),
        source=entry.source,
        run=run,
        start_tick=start_tick,
        end_tick=end_tick,
        overlays={},
        original=video.original,
        encoder=encoder,
    )
    claim(copy)
    Upload.objects.create(
        clip=clip, name=entry.file, digest=video.digest, set_name=entry.set, file=copy
    )
    return run
