"""A person's run, from the queue to the last move."""

import asyncio
import time
from collections import deque
from typing import Any

from replays.games import GameError
from replays.games.gymnasium.live.page import Gone, Page
from replays.games.gymnasium.live.places import IN_REAL_TIME, IN_TURNS
from replays.games.gymnasium.process.remote import LiveRemote, Nursery
from replays.games.gymnasium.record import HOLD_SECONDS, Record

# Then the place goes to the next in the queue.
IDLE_SECONDS = 120
# In real time: how far the pictures may run ahead of the page before some are left out, and how
# long a page may be silent before it counts as gone.
UNSEEN_SECONDS, SILENT_SECONDS = 0.5, 5


class Idle(Exception):
    pass


class Playing:
    def __init__(self, record: Record, page: Page) -> None:
        self.record, self.page = record, page
        self.images: list[bytes] = []
        self.has_pressed = False
        self._points = sum(record.rewards)
        # The moves whose pictures the page has not reported, each with when it was due.
        self._unseen, self._last_shown = deque[tuple[int, float]](), 0

    async def play(self, nursery: Nursery) -> None:
        """Goes on from where the record ends."""
        record, page = self.record, self.page
        places = IN_REAL_TIME if record.rules.real_time else IN_TURNS
        async with places.one(lambda at: page.tell(queue=at)), LiveRemote(nursery) as self._env:
            await page.tell(queue=0)
            await (self._catch_up() if len(record) else self._move(None))
            [facts] = await self._env.ask(("facts",))
            self._actions = [control["action"] for control in facts.controls]
            shown = [{name: each[name] for name in ("label", "keys")} for each in facts.controls]
            await page.tell(controls=shown)
            await _unless_idle(page.started)
            if record.rules.real_time:
                keyless = (at for at, each in enumerate(facts.controls) if not each["keys"])
                await self._in_real_time(next(keyless, None))
            else:
                await self._in_turns()

    async def _catch_up(self) -> None:
        record = self.record
        for call, expected in zip(record.calls(), record.hashes, strict=True):
            if (await self._env.ask(call))[0].hash != expected:
                raise GameError("It played the run differently when its player came back.")
        [patch] = await self._env.ask(("patch",))
        await self.page.show(record, patch, len(record) - 1, self._points, record.caption)

    async def _move(self, action: Any, wait: float | None = None, show: bool = True) -> None:
        record, filmed = self.record, self.record.rules.filmed
        calls = [record.call_for(action), *[("patch",)] * show, *[("image",)] * filmed]
        moment, *pictures = await self._env.ask(*calls)
        record.add(action, moment, wait)
        self._points += moment.reward
        if filmed:
            self.images.append(pictures[-1])
        if show:
            await self.page.show(record, pictures[0], len(record) - 1, self._points, record.caption)

    async def _in_turns(self) -> None:
        record, page = self.record, self.page
        while not record.over:
            if record.done:
                await asyncio.sleep(HOLD_SECONDS)
                await self._move(None)
                # They were meant for the last episode.
                page.presses.clear()
                continue
            shown_at = time.monotonic()
            while not page.presses:
                page.pressed.clear()
                await _unless_idle(page.pressed)
            wait, self.has_pressed = time.monotonic() - shown_at, True
            action = self._action(page.presses.popleft())
            if record.has_time_for(wait):
                await self._move(action, wait)

    async def _in_real_time(self, at_rest: int | None) -> None:
        """Without a control for rest, the last one stays in force."""
        record, page = self.record, self.page
        page.on_seen, began, control = self._seen, time.monotonic(), at_rest or 0
        while not record.over:
            due = began + record.next_time()
            await asyncio.sleep(due - time.monotonic())
            # A tap between two steps counts for one.
            pressed = page.presses[-1] if page.presses else page.held
            page.presses.clear()
            self.has_pressed |= pressed >= 0
            control = pressed if pressed >= 0 else control if at_rest is None else at_rest
            behind = time.monotonic() - self._unseen[0][1] if self._unseen else 0
            if behind > SILENT_SECONDS and len(record) - self._unseen[0][0] > 2:
                raise Gone
            waits_for_one = bool(self._unseen) and self._unseen[0][0] <= self._last_shown
            show = behind < UNSEEN_SECONDS + record.rules.max_lag_ms / 1000 or not waits_for_one
            self._unseen.append((len(record), due))
            if show:
                self._last_shown = len(record)
            await self._move(None if record.done else self._action(control), show=show)
            # After a stall the game goes on at its speed, and does not rush to catch up.
            began += max(time.monotonic() - due - UNSEEN_SECONDS, 0)
        await self._last_reports()

    async def _last_reports(self) -> None:
        """What is not reported within the limit counts as late."""
        until = time.monotonic() + self.record.rules.max_lag_ms / 1000
        while self._unseen and time.monotonic() <= until:
            await asyncio.sleep(0.02)
        self._seen(len(self.record) - 1)

    def _seen(self, move: int) -> None:
        """A move that was not shown is seen with the next that was."""
        now = time.monotonic()
        while self._unseen and self._unseen[0][0] <= min(move, len(self.record) - 1):
            number, due = self._unseen.popleft()
            self.record.lags[number] = round((now - due) * 1000)

    def _action(self, control: int) -> Any:
        if control >= len(self._actions):
            raise Gone
        return self._actions[control]


async def _unless_idle(event: asyncio.Event) -> None:
    try:
        async with asyncio.timeout(IDLE_SECONDS):
            await event.wait()
    except TimeoutError:
        raise Idle from None
