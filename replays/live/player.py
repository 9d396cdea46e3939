"""An agent in a seat. It is told what a page would be told, as late, and its keys are sealed by
the same rule."""

import asyncio
import logging
from collections.abc import Callable, Sequence

from replays.games.player import Player as Player
from replays.live.referee import Referee
from replays.live.terms import TYPICAL_WAY_MS, lag_ticks

logger = logging.getLogger(__name__)


class SeatedPlayer:
    def __init__(self, player: Player, seat: int, referee: Referee, now: Callable[[], float]):
        self._player, self._seat, self._referee, self._now = player, seat, referee, now
        self._seals: asyncio.Queue[Sequence[str]] = asyncio.Queue()
        self._seals.put_nowait(referee.log)

    def tell(self, sealed: Sequence[str]) -> None:
        """Not at once, or its thinking could take the core from the seals of the same beat."""
        loop = asyncio.get_running_loop()
        loop.call_later(TYPICAL_WAY_MS / 1000, self._seals.put_nowait, sealed)

    async def play(self) -> None:
        terms, told, pressed = self._referee.terms, 0, 0
        try:
            while pressed < terms.ticks:
                sealed = await self._seals.get()
                told += len(sealed[0])
                until = terms.batch_end(told + lag_ticks(terms.delay_ms))
                keys = await self._player.play(sealed, until - pressed)
                self._referee.press(self._seat, pressed, keys, self._now())
                pressed = until
        except Exception as error:
            logger.warning("An agent left its match: %r", error)
            self._referee.blame(self._seat, str(error) or type(error).__name__)
