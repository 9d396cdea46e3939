"""Reading a picture of a level."""

import io
import warnings
from collections.abc import Iterable
from pathlib import PurePath
from typing import IO

from PIL import Image, ImageOps

from analysis.cells import fold
from analysis.pictures import Picture
from replays.uploads import UploadError

MAX_BYTES = 20_000_000
MAX_SIDE = 6000
FORMATS = ("PNG", "JPEG", "WEBP")
ENDINGS = (".png", ".jpg", ".jpeg", ".webp")
STORED_SIDE = 1280


def read_picture(file: IO[bytes], name: str) -> Picture:
    """Keeps the pixels alone, so that no byte of the file is ever served."""
    if file.seek(0, io.SEEK_END) > MAX_BYTES:
        raise UploadError(f"{name} is larger than the limit of {MAX_BYTES // 10**6} MB a picture.")
    file.seek(0)
    too_large = UploadError(f"{name} is larger than the limit of {MAX_SIDE} pixels a side.")
    try:
        with warnings.catch_warnings(action="ignore"):
            image = Image.open(file, formats=FORMATS)
        upright = None if max(image.size) > MAX_SIDE else ImageOps.exif_transpose(image)
    except Image.DecompressionBombError:
        raise too_large from None
    except (OSError, ValueError, SyntaxError):
        raise UploadError(f"{name} is damaged, or is not a PNG, JPEG or WebP picture.") from None
    if not upright:
        raise too_large
    small = upright.convert("RGBA")
    small.thumbnail((STORED_SIDE, STORED_SIDE))
    small.info.clear()
    small.save(png := io.BytesIO(), "PNG")
    return Picture(png.getvalue(), *upright.size)


def read_pictures(files: Iterable[tuple[str, IO[bytes]]]) -> dict[str, Picture]:
    """By their files' names, less the endings."""
    pictures: dict[str, Picture] = {}
    for name, file in files:
        if (level := fold(PurePath(name).stem)) in pictures:
            raise UploadError(f"Two pictures are named {level}. Name each after its level.")
        pictures[level] = read_picture(file, name)
    return pictures
