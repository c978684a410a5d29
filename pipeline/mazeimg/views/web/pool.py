"""The worker processes. Each holds one picture with its reading, so a slow or fatal one harms no other."""

from __future__ import annotations

import asyncio
import os
import pickle
import sys
import time
from contextlib import suppress

from mazeimg.views.web.messages import LENGTH, Job, Reply, Upload, packed

_COMMAND = ("-P", "-m", "mazeimg.views.web.worker")


class _Worker:
    """One process, which starts at once. It ends by itself when its standard input closes."""

    def __init__(self) -> None:
        self.holds: str | None = None
        """The id of the upload that it has."""
        self.busy = self.stopped = False
        self.last_used = 0.0
        env = os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))}
        pipe = asyncio.subprocess.PIPE
        self._starting = asyncio.create_task(
            asyncio.create_subprocess_exec(sys.executable, *_COMMAND, stdin=pipe, stdout=pipe, env=env)
        )

    @property
    def _process(self) -> asyncio.subprocess.Process | None:
        started = self._starting.done() and not self._starting.exception()
        return self._starting.result() if started else None

    @property
    def alive(self) -> bool:
        return not self.stopped and (self._process is None or self._process.returncode is None)

    async def ask(self, job: Job) -> Reply:
        process = await asyncio.shield(self._starting)
        assert process.stdin and process.stdout
        process.stdin.write(packed(job))
        await process.stdin.drain()
        (length,) = LENGTH.unpack(await process.stdout.readexactly(LENGTH.size))
        reply: Reply = pickle.loads(await process.stdout.readexactly(length))
        return reply

    def forget(self) -> None:
        """Have it free its picture's memory."""
        self.holds = None
        if self._process is not None and self._process.stdin is not None:
            self._process.stdin.write(packed(None))

    async def end(self) -> None:
        with suppress(OSError):
            process = await self._starting
            with suppress(ProcessLookupError):
                process.kill()
            await process.wait()


class Pool:
    """Up to `most` workers, of which one is started ahead of need. A job has `seconds` to finish."""

    def __init__(self, most: int, seconds: float) -> None:
        self._most, self._seconds = most, seconds
        self._workers: list[_Worker] = []
        self._ending: set[asyncio.Task[None]] = set()
        self._freed = asyncio.Event()

    def start_ahead(self) -> None:
        self._workers = [worker for worker in self._workers if worker.alive]
        if len(self._workers) < self._most and all(each.busy or each.holds for each in self._workers):
            self._workers.append(_Worker())

    async def run(self, job: Job, upload: Upload | None = None) -> Reply:
        """Do a job, in the worker that holds `upload` if one does. Cancelling this ends that worker."""
        while (worker := self._choose(upload)) is None:
            self._freed.clear()
            await self._freed.wait()
        if upload is not None and worker.holds != upload.id:
            job, worker.holds = job._replace(upload=upload), upload.id
        worker.busy, reply = True, None
        try:
            async with asyncio.timeout(self._seconds):
                reply = await worker.ask(job)
            return reply
        except TimeoutError:
            return Reply.of_error(
                504,
                f"this took more than {self._seconds:g} seconds, and was stopped. Try a smaller maze, "
                "or the mazeimg command, which has no time limit",
            )
        except (OSError, EOFError):
            return Reply.of_error(
                500,
                "the process that worked on this ended, perhaps for lack of memory. "
                "Try again, or try a smaller picture",
            )
        finally:
            if reply is None:
                self._stop(worker)
            worker.busy, worker.last_used = False, time.monotonic()
            self._freed.set()
            self.start_ahead()

    def _choose(self, upload: Upload | None) -> _Worker | None:
        """The worker that holds the upload, else an empty one, else the one that has rested longest."""
        self.start_ahead()
        for worker in self._workers:
            if upload is not None and worker.holds == upload.id:
                return None if worker.busy else worker
        idle = [worker for worker in self._workers if not worker.busy]
        if empty := [worker for worker in idle if worker.holds is None]:
            return max(empty, key=lambda worker: worker.last_used)  # It has imported the most.
        if (oldest := min(idle, key=lambda worker: worker.last_used, default=None)) is not None:
            oldest.forget()
        return oldest

    def release(self, id: str) -> None:
        """An upload is gone: stop any work on it, and free its memory."""
        for worker in [worker for worker in self._workers if worker.holds == id]:
            if worker.busy:
                self._stop(worker)
            else:
                worker.forget()

    def _stop(self, worker: _Worker) -> None:
        if not worker.stopped:
            worker.stopped = True
            self._ending.add(task := asyncio.create_task(worker.end()))
            task.add_done_callback(self._ending.discard)

    async def close(self) -> None:
        self._most = 0
        for worker in self._workers:
            self._stop(worker)
        await asyncio.gather(*self._ending)
