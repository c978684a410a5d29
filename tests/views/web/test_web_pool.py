"""Workers that hang, die or run short. A signal stands in for the picture that would do that."""

import asyncio
import json
import os
import signal

import pytest

from mazeimg.views.web.messages import Job, Upload
from mazeimg.views.web.pool import Pool

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs SIGSTOP")

OPEN = Job("open", {})
A, B, C = (
    Upload(name, name, b"#S###\n" + b"#...#\n" * rows + b"###E#\n") for rows, name in enumerate("abc", 1)
)


def with_pool(scenario):
    def test():
        async def run():
            pool = Pool(2, 120)
            try:
                await scenario(pool)
            finally:
                await pool.close()

        asyncio.run(run())

    return test


async def height(pool, upload):
    return json.loads((await pool.run(OPEN, upload)).content)["size"][1]


async def hung(pool, upload):
    """The process that holds the upload, and a job that it will never finish."""
    await pool.run(OPEN, upload)
    (process,) = (worker._process for worker in pool._workers if worker.holds == upload.id)
    process.send_signal(signal.SIGSTOP)
    job = asyncio.create_task(pool.run(OPEN, upload))
    await asyncio.sleep(0)
    return process, job


@with_pool
async def test_a_picture_that_hangs_and_then_dies_harms_no_other(pool):
    process, job = await hung(pool, A)
    assert (await height(pool, B), await height(pool, C), await height(pool, B)) == (4, 5, 4)
    assert len(pool._workers) == 2 and not job.done()
    process.kill()
    assert (await job).status == 500
    assert await height(pool, A) == 3


@with_pool
async def test_work_ends_when_it_is_late_or_nobody_wants_it(pool):
    process, job = await hung(pool, A)
    job.cancel()
    assert await process.wait() == -signal.SIGKILL

    process, job = await hung(pool, B)
    pool.release(B.id)
    assert await process.wait() == -signal.SIGKILL

    await pool.run(OPEN, C)
    (process,) = (worker._process for worker in pool._workers if worker.holds == C.id)
    process.send_signal(signal.SIGSTOP)
    pool._seconds = 0.05
    reply = await pool.run(OPEN, C)
    assert reply.status == 504 and b"more than 0.05 seconds" in reply.content
    assert await process.wait() == -signal.SIGKILL
