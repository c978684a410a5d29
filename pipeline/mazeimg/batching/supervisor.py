"""Worker processes, watched so that a hang or a crash costs one file and no more.

An executor is given only the job of talking to one of them. So threads are enough to use every core, and on
any executor a timeout really stops the work and a killed worker breaks no pool.
"""

from __future__ import annotations

import atexit
import functools
import os
import pickle
import signal
import subprocess
import sys
import tempfile
import threading
from contextlib import suppress

from mazeimg.batching.task import Result, Task, failed

_ONE_THREAD = dict.fromkeys(
    (
        "OMP_NUM_THREADS",
        "OPENBLAS_NUM_THREADS",
        "MKL_NUM_THREADS",
        "VECLIB_MAXIMUM_THREADS",
        "OPENCV_FOR_THREADS_NUM",
        "RAYON_NUM_THREADS",
    ),
    "1",
)
# glibc would hand its heap back after each file and fault it in again, for a sixth of a small maze's time.
_KEEP_HEAP = {"MALLOC_TRIM_THRESHOLD_": str(64 << 20), "MALLOC_MMAP_THRESHOLD_": str(16 << 20)}
_COMMAND = ("-P", "-c", "from mazeimg.batching.worker import serve; serve()")
_GONE = (EOFError, OSError, ValueError, pickle.UnpicklingError)


class _Worker:
    """One process. It is a new interpreter and no fork, so the caller's script needs no `__main__` guard."""

    def __init__(self) -> None:
        search_path = os.pathsep.join(map(os.path.abspath, sys.path))
        self.log = tempfile.TemporaryFile()  # noqa: SIM115
        self.process = subprocess.Popen(
            [sys.executable, *_COMMAND],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self.log,
            env={**_KEEP_HEAP, **os.environ, **_ONE_THREAD, "PYTHONPATH": search_path},
        )
        assert self.process.stdin and self.process.stdout
        self.tasks, self.replies = self.process.stdin, self.process.stdout
        self.late = False

    def takes(self, task: Task) -> bool:
        """Hand the task over. False where the process ended before it began."""
        message = pickle.dumps(task)
        try:
            self.tasks.write(message)
            self.tasks.flush()
            return bool(pickle.load(self.replies))
        except _GONE:
            return False

    def result(self, timeout: float | None) -> Result | None:
        """Wait for the answer. None where the process ended, or was ended, first."""
        alarm = threading.Timer(min(timeout, threading.TIMEOUT_MAX), self._expire) if timeout else None
        if alarm:
            alarm.start()
        try:
            result: Result = pickle.load(self.replies)
            return result
        except _GONE:
            return None
        finally:
            if alarm:
                alarm.cancel()
                alarm.join()

    def _expire(self) -> None:
        self.late = True
        self.process.kill()

    def end(self) -> str:
        """Release the process, and say what became of it."""
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(1)  # It closes its pipes a moment before it has an exit code.
        self.process.kill()
        code = self.process.wait()
        self.log.seek(max(0, self.log.seek(0, 2) - 500))
        last_words = self.log.read().decode(errors="replace").strip().splitlines()[-1:]
        for file in (self.tasks, self.replies, self.log):
            with suppress(OSError):
                file.close()
        if code >= 0:
            return ": ".join([f"its worker ended with exit code {code}", *last_words])
        name = next((known.name for known in signal.Signals if known == -code), f"signal {-code}")
        hint = ", as the system does when memory runs out. Try fewer --jobs" if name == "SIGKILL" else ""
        return f"its worker was killed by {name}{hint}"


class Workers:
    """As many processes as there are threads in `run`. Each is kept for the next file."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._idle: list[_Worker] = []
        self._busy: set[_Worker] = set()
        self._closed = False

    def run(self, task: Task) -> Result:
        # A kept worker may have left for lack of work, which is no fault of this file.
        for fresh in (False, True):
            worker, result = self._hire(fresh), None
            try:
                if began := worker.takes(task):
                    result = worker.result(task.timeout)
            finally:
                fate = self._release(worker, healthy=result is not None and not worker.late)
            if began:
                break
        if worker.late:
            fate = f"timed out after {task.timeout:g} s. Allow more with --timeout"
        return result or failed(task.name, fate)

    def _hire(self, fresh: bool) -> _Worker:
        with self._lock:
            if self._closed:
                raise RuntimeError("the batch was stopped")
            worker = self._idle.pop() if self._idle and not fresh else _Worker()
            self._busy.add(worker)
            return worker

    def _release(self, worker: _Worker, healthy: bool) -> str:
        with self._lock:
            self._busy.remove(worker)
            if healthy and not self._closed:
                self._idle.append(worker)
                return ""
        return worker.end()

    def close(self) -> None:
        """End every process now. The threads that wait for one return."""
        with self._lock:
            self._closed = True
            idle, self._idle = self._idle, []
            for worker in (*idle, *self._busy):
                worker.process.kill()
        for worker in idle:
            worker.end()


@functools.cache
def _shared(process_id: int) -> Workers:
    """The workers of one process. A fork of it must not talk to the same ones."""
    workers = Workers()
    atexit.register(workers.close)
    return workers


def run(task: Task) -> Result:
    """What another's executor is given to call, wherever it runs."""
    return _shared(os.getpid()).run(task)
