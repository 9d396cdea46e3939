import asyncio
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress

import pytest
from django.db import connection

from studies.playing.consumer import turn_to_write
from studies.playing.group_commit import GroupCommit


def test_a_loop_that_ended_in_the_middle_of_a_commit_does_not_hold_up_the_next():
    commits = GroupCommit(lambda items: [item * 2 for item in items])

    async def last_word():
        try:
            await asyncio.Event().wait()
        finally:
            await commits.submit(1)

    async def stopped_with_work_left():
        task = asyncio.create_task(last_word())
        await asyncio.sleep(0)
        return task

    asyncio.run(stopped_with_work_left())
    assert asyncio.run(asyncio.wait_for(commits.submit(2), 10)) == 4


@pytest.mark.skipif(connection.vendor != "sqlite", reason="PostgreSQL's writers keep a queue")
def test_pages_take_turns_at_writing_even_after_one_has_failed():
    order = []

    def next_page():
        with turn_to_write():
            order.append("next")

    with ThreadPoolExecutor(1) as other:
        with suppress(OSError), turn_to_write():
            waiting = other.submit(next_page)
            wait([waiting], timeout=0.05)
            order.append("first")
            raise OSError
        waiting.result(timeout=0.9)
    assert order == ["first", "next"]
