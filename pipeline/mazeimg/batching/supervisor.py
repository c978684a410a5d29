"""The batch's workers: what they do with a file, and what the report says of one that dies.

An executor is given only the job of talking to a worker. So threads are enough to use every core, and on any
executor a timeout really stops the work and a killed worker breaks no pool.
"""

from __future__ import annotations

import atexit
import functools
import importlib
import os
import signal

from mazeimg.batching.task import Result, Task, failed, perform
from mazeimg.workers.service import SLOW_IMPORTS, Service
from mazeimg.workers.supervisor import Call, NoReplyError, Supervisor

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


class Solving(Service):
    """What runs in a batch's worker."""

    idle_seconds = 20
    """Nothing else ends a worker that serves another's executor."""

    def prepare(self, request: Task) -> None:
        for name in SLOW_IMPORTS if request.timeout else ():
            importlib.import_module(name)

    def perform(self, request: Task) -> Result:
        return perform(request)


class Workers:
    """As many processes as there are threads in `run`. Each is kept for the next file."""

    def __init__(self) -> None:
        environment = {**_KEEP_HEAP, **os.environ, **_ONE_THREAD}
        self._supervisor = Supervisor(f"{__name__}:Solving", environment=environment, quiet=True)

    def run(self, task: Task) -> Result:
        try:
            result: Result = self._supervisor.run(Call(task, timeout=task.timeout))
            return result
        except NoReplyError as fate:
            return failed(task.name, _cause(fate, task))

    def close(self) -> None:
        self._supervisor.close()


def _cause(fate: NoReplyError, task: Task) -> str:
    if fate.late:
        return f"timed out after {task.timeout:g} s. Allow more with --timeout"
    if fate.code >= 0:
        return ": ".join(filter(None, [f"its worker ended with exit code {fate.code}", fate.last_words]))
    name = next((known.name for known in signal.Signals if known == -fate.code), f"signal {-fate.code}")
    hint = ", as the system does when memory runs out. Try fewer --jobs" if name == "SIGKILL" else ""
    return f"its worker was killed by {name}{hint}"


@functools.cache
def _shared(process_id: int) -> Workers:
    """The workers of one process. A fork of it must not talk to the same ones."""
    workers = Workers()
    atexit.register(workers.close)
    return workers


def run(task: Task) -> Result:
    """The result of a task. This is what another's executor is given to call, wherever it runs."""
    return _shared(os.getpid()).run(task)
