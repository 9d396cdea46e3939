"""The `lookalike` command, with changes that only a benchmark may make. Run it as a file.

RIG is JSON: `coins`, which the draws go through in turn; `batch`, in ticks; `no_delay`; and
`seal_log`, a file for how many seconds behind its beat each seal was handed to a socket.
"""

import asyncio
import json
import os
import time
from contextlib import suppress
from importlib import import_module
from itertools import count, cycle
from pathlib import Path

import django

from lookalike.cli import main, use_settings

LONGEST_WAIT_SECONDS = 1


def rig(coins=(), batch=None, no_delay=False, seal_log=None):
    if seal_log:
        log_seals(*(import_module(f"replays.live.{n}") for n in ("hosting", "attending")), seal_log)
    if coins:
        import_module("studies.live.draw").toss = cycle(coins).__next__
    if batch:
        for name in "terms", "messages":
            import_module(f"replays.live.{name}").BATCH_TICKS = batch
    if no_delay:
        seal_as_soon_as_all_keys_are_there(import_module("replays.live.hosting"))


def log_seals(hosting, attending, path):
    class Seal(str):
        due: float

    class Match(hosting.Match):
        def __init__(self, terms, *rest):
            super().__init__(terms, *rest)
            tell, firsts = self.pages.tell, count(0, terms.batch_end(0))

            def stamped(text):
                seal = Seal(text)
                seal.due = self._start + terms.sealed_at(next(firsts))
                tell(seal)

            self.pages.tell = stamped

    class Attendance(attending.Attendance):
        def __init__(self, socket, seat):
            behind = []

            async def send(event):
                await socket.send(event)
                if isinstance(text := event.get("text", ""), Seal):
                    behind.append(time.monotonic() - text.due)
                elif text.startswith('{"type":"over"'):
                    with Path(path).open("a") as log:
                        log.writelines(f"{each:.4f}\n" for each in behind)

            super().__init__(socket._replace(send=send), seat)

    hosting.Match, attending.Attendance = Match, Attendance


def seal_as_soon_as_all_keys_are_there(hosting):
    """As a plain relay would."""

    class Referee(hosting.Referee):
        def __init__(self, terms):
            super().__init__(terms)
            self.come, self.news = [0] * terms.seats, asyncio.Event()

        def press(self, seat, first, keys, now):
            super().press(seat, first, keys, now)
            self.come[seat] = first + len(keys)
            self.news.set()

    async def wait_for_seal(match, first):
        referee = match._referee
        with suppress(TimeoutError):
            due = referee.terms.sealed_at(first) + LONGEST_WAIT_SECONDS
            async with asyncio.timeout(due - match.now()):
                while min(referee.come) < referee.terms.batch_end(first):
                    referee.news.clear()
                    await referee.news.wait()

    hosting.Referee, hosting.Match._wait_for_seal = Referee, wait_for_seal


if __name__ == "__main__":
    use_settings()
    django.setup()
    rig(**json.loads(os.environ["RIG"]))
    main()
