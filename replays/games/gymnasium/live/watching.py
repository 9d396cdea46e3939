"""Showing a researcher a run, by playing its stored moves again as they come."""

import asyncio
from itertools import islice

from replays.games import GameError
from replays.games.gymnasium.live.page import Page
from replays.games.gymnasium.live.places import IN_TURNS
from replays.games.gymnasium.process.remote import LiveRemote, Nursery
from replays.games.gymnasium.record import Record, Rules
from replays.games.stage import Read
from replays.models import Run
from replays.units import TICKS_PER_SECOND

SECONDS_BETWEEN_LOOKS = 0.5
# Whoever joins a run under way skips to this near its end.
TICKS_BEHIND = 2 * TICKS_PER_SECOND


async def watch(nursery: Nursery, page: Page, read: Read) -> None:
    run = await read()
    if Rules(**run.rules).filmed:
        raise GameError("Its frames are kept instead of a replay. Watch its clip in the pool.")
    skipped = len(run.keys) - TICKS_BEHIND if run.state == Run.State.OPEN else 0
    done, points, caption = 0, 0.0, ""
    async with IN_TURNS.one(lambda at: page.tell(queue=at)), LiveRemote(nursery) as env:
        while True:
            record = Record.of(run)
            await page.tell(live=run.state == Run.State.OPEN)
            for move, call in islice(enumerate(record.calls()), done, None):
                gap = record.ticks[move] - record.ticks[max(move - 1, 0)]
                pause = gap / TICKS_PER_SECOND if record.ticks[move] > skipped else 0
                (moment, patch), _ = await asyncio.gather(
                    env.ask(call, ("patch",)), asyncio.sleep(pause)
                )
                if moment.hash != record.hashes[move]:
                    raise GameError(f"Its replay differs at move {move}.")
                points, caption = points + moment.reward, moment.caption
                await page.show(record, patch, move, points, caption)
            if run.state != Run.State.OPEN:
                return await page.tell(over=[])
            if done == len(record):
                await asyncio.sleep(SECONDS_BETWEEN_LOOKS)
            done, run = len(record), await read()
