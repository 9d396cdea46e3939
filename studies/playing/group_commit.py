"""Committing many sockets' messages at once, as a commit costs far more than a row."""

import asyncio
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Generic, TypeVar

from channels.db import database_sync_to_async

Item = TypeVar("Item")
Result = TypeVar("Result")

# Without a pause between their starts, commits of one or two rows would take all the time there is.
PERIOD_SECONDS = 0.02
LARGEST_GROUP = 500


class GroupCommit(Generic[Item, Result]):
    def __init__(
        self,
        commit: Callable[[Sequence[Item]], Sequence[Result]],
        thread: ThreadPoolExecutor | None = None,
    ) -> None:
        thread = thread or ThreadPoolExecutor(1, "commit")
        self._commit = database_sync_to_async(commit, thread_sensitive=False, executor=thread)
        self._waiting: list[tuple[Item, asyncio.Future[Result]]] = []
        self._task: asyncio.Task[None] | None = None
        self.at_rest = threading.Event()
        self.at_rest.set()

    async def submit(self, item: Item) -> Result:
        """Returns once the item is committed, and raises whatever kept its group from that."""
        loop = asyncio.get_running_loop()
        if self._task and self._task.get_loop() is not loop:
            # A match that is voided as its loop ends leaves a task that will never finish.
            self._task, self._waiting = None, []
        future: asyncio.Future[Result] = loop.create_future()
        self._waiting.append((item, future))
        if not self._task or self._task.done():
            self._task = asyncio.create_task(self._drain())
        # Shielded, so that a socket which closes meanwhile leaves its future to be answered.
        return await asyncio.shield(future)

    async def _drain(self) -> None:
        while self._waiting:
            began = time.monotonic()
            items, futures = zip(*self._waiting[:LARGEST_GROUP], strict=True)
            del self._waiting[:LARGEST_GROUP]
            self.at_rest.clear()
            try:
                results = await self._commit(items)
            except Exception as error:
                for future in futures:
                    future.set_exception(error)
            else:
                for future, result in zip(futures, results, strict=True):
                    future.set_result(result)
            finally:
                self.at_rest.set()
            await asyncio.sleep(began + PERIOD_SECONDS - time.monotonic())
