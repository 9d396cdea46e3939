"""What a stored picture or video is called, in a text and in an archive alike."""

import hashlib
import re
from typing import IO

FOLDER = "media"
TYPES = {"png": "image/png", "jpg": "image/jpeg", "mp4": "video/mp4"}
HASH_LENGTH = 32
NAME = rf"[0-9a-f]{{{HASH_LENGTH}}}\.(?:{'|'.join(TYPES)})"
# Not where it is the end of a longer address.
PATH = re.compile(rf"(?<![\w-])(?<![\w-]/){FOLDER}[/\\]({NAME})")


def hash_of(file: IO[bytes]) -> str:
    file.seek(0)
    digest = hashlib.sha256()
    while chunk := file.read(2**20):
        digest.update(chunk)
    file.seek(0)
    return digest.hexdigest()[:HASH_LENGTH]


def path_of(name: str) -> str:
    return f"{FOLDER}/{name}"


def name_in(path: str) -> str:
    """Empty for a path that is not of our making."""
    return match[1] if (match := PATH.fullmatch(path)) else ""
