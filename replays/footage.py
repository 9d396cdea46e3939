"""Keeping the film of a run that cannot be replayed, and reading it again."""

import hashlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from io import BytesIO
from typing import IO, Any

from django.db import transaction
from django.db.models.fields.files import FieldFile
from numpy.typing import ArrayLike

from replays.files import claim, new_file
from replays.games.inputs import Inputs
from replays.models import Clip, Footage, Run
from replays.storage.base import FileLost
from replays.storage.losses import note_lost
from replays.units import TICKS_PER_SECOND
from replays.uploads import UploadError, videos

A_FILM = "The film of this run"


@contextmanager
def _stored(film: IO[bytes], ending: str) -> Iterator[Callable[[Run], None]]:
    digest = hashlib.file_digest(film, "sha256").hexdigest()  # type: ignore[call-overload]
    with new_file("footage", film, ending) as name:

        def attach(run: Run) -> None:
            Footage.objects.create(run=run, file=name, digest=digest)
            claim(name)

        yield attach


@contextmanager
def keeping_footage(run: Run, film: IO[bytes], ending: str) -> Iterator[None]:
    """Enter it outside any transaction. The block is one, in which the run must be stored."""
    with _stored(film, ending) as attach, transaction.atomic():
        yield
        attach(run)


@contextmanager
def storing_films(played: Iterable[Inputs]) -> Iterator[Callable[[Run, Inputs], None]]:
    """For inputs that may each have a film. Enter it outside any transaction, and call what it
    gives in the one that stores a run."""
    with ExitStack() as files:
        films = {
            id(each): files.enter_context(_stored(BytesIO(each.film.content), each.film.ending))
            for each in played
            if each.film
        }
        yield lambda run, inputs: films[id(inputs)](run) if inputs.film else None


@contextmanager
def opened_whole(stored: FieldFile, digest: str, name: str = A_FILM) -> Iterator[Any]:
    """`name` is for the message if it is lost."""
    lost = UploadError(f"{name} is damaged or missing. It was stored as {stored.name}.")
    try:
        file = stored.open("rb")
    except FileLost:
        note_lost(stored.field, [str(stored.name)])
        raise lost from None
    with file:
        # What is left of a damaged one might still give a clip, whose picture stands still.
        if hashlib.file_digest(file, "sha256").hexdigest() != digest:
            raise lost
        file.seek(0)
        yield file


def pictures_from(stored: FieldFile, digest: str, name: str, clip: Clip) -> Iterator[ArrayLike]:
    """The stretch of a stored video that a clip shows."""
    with opened_whole(stored, digest, name) as file:
        yield from videos.pictures(file, name, clip.start_tick / TICKS_PER_SECOND, clip.seconds)


def filmed_pictures(clip: Clip) -> Iterator[ArrayLike]:
    footage = clip.run.footage
    return pictures_from(footage.file, footage.digest, A_FILM, clip)
