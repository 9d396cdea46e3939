"""What a live match asks of its game: agents for its seats, and whether it has been decided."""

from collections.abc import Callable, Sequence
from typing import Protocol

# Takes in each seat's newly sealed keys, and says whether the game has ended. It runs between
# seals, so it must take well under a millisecond.
Umpire = Callable[[Sequence[str]], bool]


class Player(Protocol):
    """Making one must not block, and neither may these: the agent thinks in another process."""

    async def play(self, sealed: Sequence[str], ticks: int) -> str:
        """Takes in each seat's newly sealed keys, and gives its own for its next `ticks` ticks.

        The first call comes in the countdown, with nothing sealed, and the others one a seal and
        one at a time. Its own sealed keys differ from those it gave if they came late. Once its
        game is over it gives no key. If it raises or never returns, the seat has left."""

    def close(self) -> None:
        """Called once, however the match ends. A `play` under way has been cancelled."""
