"""Levels and recordings in people's own files, however those were saved.

The game parses text and may not import `analysis`, where bytes become text. The two meet here.
"""

from collections.abc import Iterable
from pathlib import Path

from analysis.text import as_text
from scavenge import level_file, recording_file
from scavenge.level import Level
from scavenge.recording import Recording

MOST_BYTES_A_CHARACTER = 4


def read_level(path: Path) -> Level:
    return level_file.parse_level(_start_of(path, level_file.MAX_CHARACTERS), path.stem)


def read_recording(path: Path, levels: Iterable[Level]) -> Recording:
    return recording_file.loads(_start_of(path, recording_file.MAX_BYTES), levels)


def _start_of(path: Path, limit: int) -> str:
    """Of a file with over `limit` characters, enough for its parser to see that."""
    with path.open("rb") as file:
        # One character is past the limit, and one may be a byte-order mark.
        return as_text(file.read((limit + 2) * MOST_BYTES_A_CHARACTER))
