"""What is costly to make for a visitor, and so is made once for each process."""

import logging
from contextlib import suppress
from functools import cache
from io import BytesIO
from threading import Lock

from django.conf import settings

import agents
from replays.games.scavenge.arcade.playing import AgentProcess, Team
from replays.games.scavenge.rendering import map_box, still
from replays.overlays import Overlays
from scavenge.setup import Setup
from scavenge.versions import new_world

logger = logging.getLogger(__name__)

PATIENCE_SECONDS = 5
# Each is under 2 kB a seat.
RUNS_KEPT = 5000


class Busy(Exception):
    pass


class Repertoire:
    """Agents' runs. Only one is played at a time, so that a crowd cannot starve a study."""

    def __init__(self, patience: float = PATIENCE_SECONDS) -> None:
        self._patience = patience
        self._playing = Lock()
        self._process = AgentProcess(settings.WORKER_NICENESS)
        self._keys: dict[tuple[Team, Setup], list[str] | None] = {}

    def keys(self, team: Team, setup: Setup) -> list[str] | None:
        """Each seat's. None if an agent failed, which is remembered too."""
        run = team, setup
        with suppress(KeyError):
            return self._keys[run]
        if not self._playing.acquire(timeout=self._patience):
            raise Busy
        try:
            if run not in self._keys:
                if len(self._keys) >= RUNS_KEPT:
                    del self._keys[next(iter(self._keys))]
                self._keys[run] = self._played(team, setup)
            return self._keys[run]
        finally:
            self._playing.release()

    def _played(self, team: Team, setup: Setup) -> list[str] | None:
        try:
            return self._process.play(team, setup)
        except agents.AgentError as error:
            # The cause is for the operator: it may name their files.
            logger.warning("%s", error)
            return None
        except OSError as error:
            # Such as for want of memory, which says nothing about this run.
            logger.error("No process could play an agent: %r", error)
            raise Busy from None


@cache
def poster_of(setup: Setup) -> bytes:
    """The whole level without fog, as WebP."""
    left, top, width, height = map_box(setup.level)
    frame = still(new_world(setup), Overlays(fog=False))
    file = BytesIO()
    frame.crop((left, top, left + width, top + height)).save(file, "WEBP")
    return file.getvalue()
