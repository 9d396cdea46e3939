"""What a match asks of whoever stores it."""

from collections.abc import Awaitable, Callable, Collection, Sequence
from typing import Literal, NamedTuple

from replays.live.conduct import Conduct

# A host stores its match every second. One that has not for this long, and is silent, has died.
DEAD_AFTER_SECONDS = 5

State = Literal["playing", "over", "void"]


class Progress(NamedTuple):
    """All of a match so far, by seat."""

    state: State
    keys: Sequence[str]
    conduct: Sequence[Conduct]


class Stored(NamedTuple):
    state: State
    # By seat, of a match that is over and has not been erased.
    keys: Sequence[str] = ()


class Void(Exception):
    """The match has been declared void, or is gone with its study."""


# Commits, and gives the seats whose players have been erased: the others play on without them.
# It raises `Void` to end the match. After any other error it is called again, also with "over".
Keep = Callable[[Progress], Awaitable[Collection[int]]]
# Asked when the host is silent. It must void a match not kept for `DEAD_AFTER_SECONDS`.
Look = Callable[[], Awaitable[Stored]]
