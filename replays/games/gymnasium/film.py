"""The frames of a run that would not play the same again: a ZIP of one image a move."""

import io
import zipfile
from collections.abc import Iterator, Sequence

from PIL import Image

from replays.footage import opened_whole
from replays.games.inputs import Film
from replays.models import Run


def film_of(images: Sequence[bytes]) -> Film | None:
    if not images:
        return None
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for number, image in enumerate(images):
            archive.writestr(zipfile.ZipInfo(str(number)), image)
    return Film(file.getvalue(), ".zip")


def images_in(run: Run) -> Iterator[Image.Image]:
    footage = run.footage
    with opened_whole(footage.file, footage.digest) as file, zipfile.ZipFile(file) as archive:
        for member in archive.infolist():
            yield Image.open(io.BytesIO(archive.read(member)))
