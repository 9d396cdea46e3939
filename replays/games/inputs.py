"""What was played, in any game."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple


class Film(NamedTuple):
    content: bytes
    # Of its file's name.
    ending: str


class Inputs(NamedTuple):
    # One printable ASCII character a tick.
    keys: str
    # If the game has them, hashes of its state along the way.
    hashes: Sequence[int] = ()
    # What one character a tick cannot hold. It must be fit for JSON.
    log: Mapping[str, Any] = {}
    # Of a run that cannot be replayed. It is stored as its `footage`.
    film: Film | None = None
