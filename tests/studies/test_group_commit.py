import asyncio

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
