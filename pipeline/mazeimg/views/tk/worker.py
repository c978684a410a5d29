"""Keeping slow work off a window's thread."""

from __future__ import annotations

import queue
import threading
from collections.abc import Callable
from functools import partial
from typing import TypeVar

from mazeimg.core.errors import MazeError

T = TypeVar("T")


class Worker:
    """Runs slow jobs in turn on another thread, and hands their results to the one that calls `deliver`."""

    def __init__(self, complain: Callable[[str], None]) -> None:
        self.complain = complain
        self.jobs: queue.Queue[Callable[[], None]] = queue.Queue()
        self.results: queue.SimpleQueue[Callable[[], None]] = queue.SimpleQueue()
        self.round = 0
        self.kept = threading.Semaphore(0)
        self.owed = 0
        threading.Thread(target=self._work, daemon=True).start()

    def _work(self) -> None:
        while True:
            self.jobs.get()()

    def submit(self, job: Callable[[], T], done: Callable[[T], None], keep: bool = False) -> None:
        """`forget` drops the job, and closing the window abandons it, unless it is one to `keep`."""
        submitted = self.round
        self.owed += keep

        def wanted() -> bool:
            return keep or submitted == self.round

        def run() -> None:
            try:
                if wanted():
                    result = job()
                    self.results.put(lambda: done(result) if wanted() else None)
            except Exception as error:
                self.results.put(partial(self._fail, error))
            finally:
                if keep:
                    self.kept.release()

        self.jobs.put(run)

    def _fail(self, error: Exception) -> None:
        if not isinstance(error, MazeError):
            raise error
        self.complain(str(error))

    def forget(self) -> None:
        self.round += 1

    def deliver(self) -> None:
        while not self.results.empty():
            self.results.get()()

    def finish(self) -> None:
        """Wait for the jobs to keep, so that no file is left half written."""
        self.forget()
        for _ in range(self.owed):
            self.kept.acquire()
