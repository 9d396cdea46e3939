"""The `lookalike` command, with changes that only a benchmark may make. Run it as a file.

RIG is JSON: `coins`, which the draws go through in turn; `batch`, in ticks; and `no_delay`.
"""

import asyncio
import json
import os
from contextlib import suppress
from importlib import import_module
from itertools import cycle

import django

from lookalike.cli import main, use_settings

LONGEST_WAIT_SECONDS = 1


def rig(coins=(), batch=None, no_delay=False):
    if coins:
        import_module("studies.live.draw").toss = cycle(coins).__next__
    if batch:
        for name in "terms", "messages":
            import_module(f"replays.live.{name}").BATCH_TICKS = batch
    if no_delay:
        seal_as_soon_as_all_keys_are_there(import_module("replays.live.hosting"))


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
