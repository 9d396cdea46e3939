"""Running a match in this process: its beat, its agents, storing it, and its end."""

import asyncio
import logging
import math
import time
from collections.abc import Mapping
from contextlib import suppress
from datetime import datetime

from replays.games.player import Umpire
from replays.live import messages
from replays.live.keeping import Keep, Progress, State, Void
from replays.live.pages import Pages
from replays.live.player import Player, SeatedPlayer
from replays.live.referee import Referee
from replays.live.relay import serve_other_processes
from replays.live.terms import BATCH_TICKS, Terms

# After the last seal: until then pages may report, and then they are told that it is over.
LAST_WORD_SECONDS, OVER_SECONDS = 0.75, 1.25
# If the commit takes longer, they are told at one of these steps, so its length says little.
OVER_STEP_SECONDS = 0.5
GIVE_UP_SECONDS, VOIDING_SECONDS = 40, 2
BEHIND_SECONDS, READING_SECONDS = 0.02, 0.002

logger = logging.getLogger(__name__)
hosted: dict[str, Pages] = {}
# The loop itself holds a task only weakly.
_tasks: set[asyncio.Task[Progress]] = set()


def host(
    name: str,
    terms: Terms,
    starts_at: datetime,
    players: Mapping[int, Player],
    keep: Keep,
    umpire: Umpire | None = None,
) -> asyncio.Task[Progress]:
    """Begins the countdown. Pages can `attend` under `name`, of letters, digits and hyphens, in
    the seats that `players` leaves free. Cancelling the task voids the match."""
    match = Match(terms, starts_at, players, keep, umpire)
    hosted[name] = match.pages
    task = asyncio.create_task(match.run(name))
    _tasks.add(task)

    def clear_up(task: asyncio.Task[Progress]) -> None:
        _tasks.discard(task)
        del hosted[name]
        for player in players.values():
            player.close()

    task.add_done_callback(clear_up)
    return task


class Match:
    def __init__(
        self,
        terms: Terms,
        starts_at: datetime,
        players: Mapping[int, Player],
        keep: Keep,
        umpire: Umpire | None,
    ) -> None:
        self._start = time.monotonic() + starts_at.timestamp() - time.time()
        self._terms, self._keep, self._referee = terms, keep, Referee(terms)
        self.pages = Pages(self._referee, self.now, players)
        self._players = [
            SeatedPlayer(player, seat, self._referee, self.now) for seat, player in players.items()
        ]
        self._umpire, self._acknowledged = umpire, 0

    def now(self) -> float:
        return time.monotonic() - self._start

    async def run(self, name: str) -> Progress:
        helpers = [serve_other_processes(name, self.pages), *(p.play() for p in self._players)]
        tasks = [asyncio.create_task(each) for each in (*helpers, self._beat())]
        state: State = "void"
        try:
            await self._keep_to_the_end(tasks[-1])
            state = "over"
        except Void:
            pass
        except Exception:
            logger.exception("A match broke down.")
        finally:
            for task in tasks:
                task.cancel()
            if state == "void":
                with suppress(Exception):
                    await asyncio.wait_for(self._keep(self._progress(state)), VOIDING_SECONDS)
            log = self._referee.log
            self.pages.dismiss(messages.over(log) if state == "over" else messages.void())
        return self._progress(state)

    async def _beat(self) -> None:
        while (first := self._referee.sealed) < self._referee.ticks:
            await self._wait_for_seal(first)
            keys = self._referee.seal()
            self.pages.tell(messages.sealed(first, keys, self._acknowledged))
            for player in self._players:
                player.tell(keys)
            if self._umpire:
                # The seals of this beat leave first.
                await asyncio.sleep(0)
                if self._umpire(keys):
                    self._referee.end()

    async def _wait_for_seal(self, first: int) -> None:
        due = self._terms.sealed_at(first)
        await self._until(due)
        if self.now() > due + BEHIND_SECONDS:
            # This process was held up. Keys that came in time may still lie unread.
            await asyncio.sleep(READING_SECONDS)

    async def _keep_to_the_end(self, beat: asyncio.Task[None]) -> None:
        """Beside the beat, so that no seal waits for the database."""
        kept = 0
        # At the process's whole seconds, so that all its matches can share one commit.
        while await _outlasts(beat, math.floor(time.monotonic()) + 1):
            # A second after its commit began, so that pages cannot time the database.
            self._acknowledged, sealed = kept, self._referee.sealed
            if await self._commit("playing"):
                kept = sealed
        await beat
        last_seal = self._terms.sealed_at(self._referee.ticks - BATCH_TICKS)
        await self._until(last_seal + LAST_WORD_SECONDS)
        while not await self._commit("over"):
            if self.now() > last_seal + GIVE_UP_SECONDS:
                raise Void
            await asyncio.sleep(OVER_STEP_SECONDS)
        overdue = max(0, self.now() - last_seal - OVER_SECONDS)
        steps = math.ceil(overdue / OVER_STEP_SECONDS)
        # It is stored as over, so being stopped now must not make it void.
        with suppress(asyncio.CancelledError):
            await self._until(last_seal + OVER_SECONDS + steps * OVER_STEP_SECONDS)

    async def _commit(self, state: State) -> bool:
        try:
            erased = await self._keep(self._progress(state))
        except Void:
            raise
        except Exception as error:
            logger.error("A match could not be committed: %s", type(error).__name__)
            return False
        for seat in erased:
            self.pages.bar(seat, "erased")
        return True

    def _progress(self, state: State) -> Progress:
        return Progress(state, self._referee.log, self._referee.conduct())

    async def _until(self, moment: float) -> None:
        # The loop's timers count whole milliseconds, and may ring just before one.
        while (wait := moment - self.now()) > 0:
            await asyncio.sleep(max(wait, 0.001))


async def _outlasts(task: asyncio.Task[None], moment: float) -> bool:
    """Waits for the task's end or that moment of the monotonic clock, whichever comes first."""
    while not task.done() and (wait := moment - time.monotonic()) > 0:
        await asyncio.wait([task], timeout=max(wait, 0.001))
    return not task.done()
