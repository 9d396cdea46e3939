"""Storing a person's run while they play it, and ending it however it ends."""

import asyncio
from contextlib import suppress

from replays.games import GameError
from replays.games.gymnasium.film import film_of
from replays.games.gymnasium.live.page import Gone, Page
from replays.games.gymnasium.live.playing import Idle, Playing
from replays.games.gymnasium.process.remote import Nursery
from replays.games.gymnasium.record import Record
from replays.games.stage import Keep, NotKept, Progress
from replays.models import Run

# A run that cannot resume is saved under way only for the monitor.
SECONDS_BETWEEN_SAVES, WITHOUT_RESUMING = 1, 3


class Hosting:
    def __init__(self, run: Run, page: Page, keep: Keep) -> None:
        self._run, self._page, self._keep = run, page, keep
        self._record = record = Record.of(run)
        self._playing, self._saved = Playing(record, page), len(record)
        # A break would show in the clip, or the moves so far would not play the same again.
        self._can_resume = not (record.rules.needs_attention or record.rules.filmed)

    async def host(self, nursery: Nursery) -> None:
        with suppress(Gone):
            try:
                await self._to_the_end(nursery)
            except NotKept:
                await self._page.tell(refused=True)

    async def _to_the_end(self, nursery: Nursery) -> None:
        record, page = self._record, self._page
        if len(record) and not self._can_resume:
            return await self._end(Run.Flag.RELOADED)
        try:
            await page.while_there(self._play_and_save(nursery))
        except GameError as error:
            return await self._end(Run.Flag.FAILED, problem=str(error))
        except (Gone, Idle) as why:
            if not record.over:
                return await self._break_off(isinstance(why, Idle))
        is_late = (record.lag_ms or 0) > record.rules.max_lag_ms
        never_moved = not self._playing.has_pressed or record.never_moved
        await self._end(*[Run.Flag.LAGGING] * is_late, *[Run.Flag.MOTIONLESS] * never_moved)

    async def _play_and_save(self, nursery: Nursery) -> None:
        """Side by side, so that no step waits for the database."""
        playing = asyncio.create_task(self._playing.play(nursery))
        seconds = SECONDS_BETWEEN_SAVES if self._can_resume else WITHOUT_RESUMING
        try:
            while not (await asyncio.wait([playing], timeout=seconds))[0]:
                await self._save()
        finally:
            playing.cancel()
            await asyncio.wait([playing])
        playing.result()

    @property
    def _has_begun(self) -> bool:
        """The first picture alone is no beginning: it can be shown again."""
        return len(self._record) > 1

    async def _save(self) -> None:
        moves = len(self._record)
        if self._has_begun and moves > self._saved and await self._keep(self._progress()):
            self._saved = moves

    async def _break_off(self, idle: bool) -> None:
        if self._has_begun and not self._can_resume:
            return await self._end(Run.Flag.RELOADED)
        await self._save()
        await self._page.tell(idle=idle)

    async def _end(self, *flags: str, problem: str = "") -> None:
        progress = self._progress(*flags)._replace(over=True, problem=problem)
        if self._record.over and self._playing.images:
            film = await asyncio.to_thread(film_of, self._playing.images)
            progress = progress._replace(inputs=progress.inputs._replace(film=film))
        # If it could not be stored, the page connects again and learns what the server has.
        if await self._keep(progress):
            await self._page.tell(over=sorted({*self._run.flags, *progress.flags}))

    def _progress(self, *flags: str) -> Progress:
        page = self._page
        looked_away = page.flags - {"synthetic"} if self._record.rules.needs_attention else set()
        all_flags = {*looked_away, *map(str, flags)}
        return Progress(self._record.inputs(), all_flags, page.device, "synthetic" in page.flags)
