"""Handing a draw's matches to the referee, in the process that drew them."""

import asyncio
import logging
from collections.abc import Collection, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from channels.db import database_sync_to_async
from django.db import transaction

from replays.games import GameError
from replays.games.interface import MAX_SEED
from replays.live.hosting import host
from replays.live.keeping import Progress, Void
from replays.live.player import Player
from replays.live.terms import Terms
from replays.units import TICKS_PER_SECOND
from studies.design.live import Live
from studies.live.checking import score_without_runs
from studies.live.draw import Drawn, blank_run, chance
from studies.live.storing import Report, store
from studies.models import Participant, Seat
from studies.playing.group_commit import GroupCommit
from studies.playing.hints import hint_at_change
from studies.playing.recording import mark_simulated
from studies.playing.yielding import yielding_threads

SECONDS_TO_WARM = 10

logger = logging.getLogger(__name__)
_commits = GroupCommit(store, yielding_threads(1, "commit"))
_warming = ThreadPoolExecutor(1, "warming")


async def warm_agents(step: Live) -> None:
    """Before anyone is drawn, so that an agent starts on time and a busy core tells nothing."""

    def warm() -> None:
        for agent in step.agents:
            # Its fault is stored once it has to play.
            with suppress(GameError, OSError):
                step.adapter.warm(agent, step.seats)

    with suppress(TimeoutError):
        await asyncio.wait_for(asyncio.wrap_future(_warming.submit(warm)), SECONDS_TO_WARM)


class Hosted:
    """Make it in a thread, as finding an agent may read files. Then `begin` it on the loop."""

    def __init__(self, drawn: Drawn) -> None:
        self._match, self._step, self._seats = drawn
        self._agents = {
            seat.number: self._agent(seat) for seat in self._seats if not seat.participant
        }
        self._umpire = self._step.adapter.umpire(blank_run(self._match, self._step, 0))
        self._scripted = {seat.number for seat in self._seats if self._match.simulated}

    def begin(self) -> None:
        step, match = self._step, self._match
        setup = next(each for each in step.setups if each.level.name == match.level)
        ticks = setup.seconds * TICKS_PER_SECOND
        terms = Terms(len(self._seats), ticks, step.adapter.key_alphabet, step.delay_ms)
        host(str(match.pk), terms, match.starts_at, self._agents, self._keep, self._umpire)

    def _agent(self, seat: Seat) -> Player:
        assert seat.run
        try:
            return self._step.adapter.player(seat.source, seat.run, chance.randint(0, MAX_SEED))
        except Exception as error:
            logger.exception("The agent %s could not take its seat.", seat.source)
            return _Absent(error)

    async def _keep(self, progress: Progress) -> Collection[int]:
        for seat, conduct in zip(self._seats, progress.conduct, strict=True):
            if conduct.synthetic and seat.participant and seat.number not in self._scripted:
                await database_sync_to_async(_mark_simulated)(seat.participant)
                self._scripted.add(seat.number)
        erased = await _commits.submit(Report(self._match.pk, progress))
        if erased is None:
            raise Void
        if progress.state == "over":
            if erased:
                score = database_sync_to_async(score_without_runs, thread_sensitive=False)
                await score(self._match, self._step, progress.keys)
            await hint_at_change(self._match.phase.study_id)
        return erased


@transaction.atomic
def _mark_simulated(participant: Participant) -> None:
    mark_simulated(participant)


class _Absent:
    """An agent that cannot start is a partner who left."""

    def __init__(self, error: Exception) -> None:
        self._error = error

    async def play(self, sealed: Sequence[str], ticks: int) -> str:
        raise self._error

    def close(self) -> None:
        pass
