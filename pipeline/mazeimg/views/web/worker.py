"""A worker process: jobs come in on standard input, and replies leave on standard output."""

from __future__ import annotations

import importlib
import os
import pickle
import queue
import signal
import sys
import threading
from contextlib import suppress
from typing import TYPE_CHECKING, NoReturn

from mazeimg.views.web.messages import LENGTH, Job, packed

if TYPE_CHECKING:
    from mazeimg.views.web.desk import Desk

_LULL = 0.4
"""Seconds without a job, after which the page has all that it needs."""
_SLOW_IMPORTS = ("cv2", "scipy.ndimage", "scipy.sparse.csgraph", "mazeimg.readers.drawing")


def _listen(jobs: queue.SimpleQueue[Job | None]) -> NoReturn:
    """Pass jobs on, and end the process, in the middle of a job too, once the server is gone."""
    try:
        while True:
            (length,) = LENGTH.unpack(sys.stdin.buffer.read(LENGTH.size))
            jobs.put(pickle.loads(sys.stdin.buffer.read(length)))
    finally:
        os._exit(0)


def _next(waiting: queue.SimpleQueue[Job | None], desk: Desk | None) -> Job | None:
    """Wait for a job. While the user looks at the route, read ahead."""
    with suppress(queue.Empty):
        return waiting.get(timeout=_LULL)
    for _ in desk.read_ahead() if desk else ():
        if not waiting.empty():
            break
    return waiting.get()


def main() -> NoReturn:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the whole group. The server acts on it.
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # Whatever a decoder prints stays out of the replies.
    waiting: queue.SimpleQueue[Job | None] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=[waiting], daemon=True).start()

    from mazeimg.views.web import jobs
    from mazeimg.views.web.desk import Desk

    for name in _SLOW_IMPORTS:
        if waiting.empty():  # Time that nobody waits for is spent on what a photo will need.
            importlib.import_module(name)
    desk = None
    while True:
        if (job := _next(waiting, desk)) is None:
            desk = None
            continue
        desk = desk if job.upload is None else Desk(job.upload)
        replies.write(packed(jobs.perform(job.name, job.arguments, desk)))
        replies.flush()


if __name__ == "__main__":
    main()
