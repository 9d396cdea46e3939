"""From an uploaded picture to one that holds only pixels, and that every browser shows."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import IO

from PIL import Image, ImageCms, ImageOps, UnidentifiedImageError

from replays.uploads import UploadError

MAX_BYTES = 30_000_000
MAX_PIXELS = 50_000_000
STORED_SIDE = 2000
FORMATS = ("PNG", "JPEG", "WEBP", "AVIF", "GIF", "BMP")
# A screenshot stays lossless. What is larger than this is a photograph, and slow on a phone.
MAX_LOSSLESS_BYTES = 1_000_000
ENDINGS = {"PNG": "png", "JPEG": "jpg"}


def is_picture(file: IO[bytes], name: str) -> bool:
    """A GIF that moves is taken as a video, which can be paused."""
    with suppress(UnidentifiedImageError), _opened(file, name) as image:
        return not (image.format == "GIF" and _moves(image))
    return False


def convert(file: IO[bytes], name: str) -> tuple[IO[bytes], str, tuple[int, int]]:
    """Gives the content, its ending and its size."""
    with _opened(file, name) as image:
        if file.seek(0, io.SEEK_END) > MAX_BYTES:
            raise UploadError(f"{name} is larger than the limit of {MAX_BYTES // 10**6} MB.")
        if image.width * image.height > MAX_PIXELS:
            raise _too_many_pixels(name)
        if _moves(image):
            raise UploadError(f"{name} is animated. Save it as a video or a GIF.")
        image.draft(None, (STORED_SIDE, STORED_SIDE))
        pixels = _in_srgb(ImageOps.exif_transpose(image))
    pixels.thumbnail((STORED_SIDE, STORED_SIDE), Image.Resampling.LANCZOS)
    pixels.info.clear()
    if image.format not in ("JPEG", "MPO"):
        pixels.save(png := io.BytesIO(), "PNG")
        if png.tell() <= MAX_LOSSLESS_BYTES or pixels.mode == "RGBA":
            return png, "png", pixels.size
    pixels.save(jpeg := io.BytesIO(), "JPEG", quality=88, subsampling=0, progressive=True)
    return jpeg, "jpg", pixels.size


def as_converted(file: IO[bytes], name: str) -> tuple[str, tuple[int, int]] | None:
    """Its ending and its size, if it could have come from `convert`."""
    with _opened(file, name) as image:
        is_small = max(image.size) <= STORED_SIDE and file.seek(0, io.SEEK_END) <= MAX_BYTES
        if image.format not in ENDINGS or not is_small or _moves(image):
            return None
        image.load()
        is_bare = all(str(key).startswith(("jfif", "progressi")) for key in image.info)
        return (ENDINGS[image.format], image.size) if is_bare else None


@contextmanager
def _opened(file: IO[bytes], name: str) -> Iterator[Image.Image]:
    file.seek(0)
    try:
        with warnings.catch_warnings(action="ignore"):
            image = Image.open(file, formats=FORMATS)
        yield image
    except Image.DecompressionBombError:
        raise _too_many_pixels(name) from None
    except (UnidentifiedImageError, UploadError):
        raise
    # Pillow's readers meet damage with errors of many kinds.
    except Exception:
        raise UploadError(f"{name} is damaged.") from None


def _too_many_pixels(name: str) -> UploadError:
    return UploadError(f"{name} has more than the limit of {MAX_PIXELS // 10**6} megapixels.")


def _moves(image: Image.Image) -> bool:
    # A phone's JPEG may carry a second picture, such as a depth map.
    return image.format != "MPO" and getattr(image, "is_animated", False)


def _in_srgb(image: Image.Image) -> Image.Image:
    """RGB, or RGBA if some of it is transparent. The profile is applied, as it will be dropped."""
    profile = image.info.get("icc_profile")
    if image.mode.startswith("I"):
        image = image.point(lambda value: value / 257)
    alpha = image.convert("RGBA").getchannel("A") if image.has_transparency_data else None
    colours = image if image.mode in ("CMYK", "L") else image.convert("RGB")
    if profile:
        with suppress(ImageCms.PyCMSError):
            srgb = ImageCms.createProfile("sRGB")
            mapped = ImageCms.profileToProfile(colours, io.BytesIO(profile), srgb, outputMode="RGB")
            colours = mapped or colours
    colours = colours.convert("RGB")
    if not alpha or alpha.getextrema() == (255, 255):
        return colours
    # What was rubbed out by making it transparent must not stay underneath.
    colours.paste(0, mask=alpha.point(lambda value: 0 if value else 255))
    colours.putalpha(alpha)
    return colours
