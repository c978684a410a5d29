"""The worker process: pickled tasks come in on standard input, and results leave on standard output."""

from __future__ import annotations

import importlib
import os
import pickle
import queue
import signal
import threading
import traceback
from contextlib import suppress
from typing import IO, NoReturn

from mazeimg.batching.task import Task, perform

IDLE_SECONDS = 20
"""How long a worker waits for its next file. Nothing else ends one that serves another's executor."""

_SLOW_IMPORTS = ("cv2", "scipy.ndimage", "scipy.sparse.csgraph")


def _listen(requests: IO[bytes], tasks: queue.SimpleQueue[Task]) -> NoReturn:
    """Pass tasks on, and end the process, in the middle of a file too, once the supervisor is gone."""
    try:
        while True:
            tasks.put(pickle.load(requests))
    except EOFError:
        os._exit(0)
    except BaseException:
        traceback.print_exc()
        os._exit(1)


def serve() -> NoReturn:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the whole group. The supervisor acts on it.
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    # On Windows, loading SciPy's libraries looks at standard input, which waits for any thread that reads it.
    with open(os.devnull, "rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    os.dup2(2, 1)  # Whatever a decoder prints stays out of the replies.
    tasks: queue.SimpleQueue[Task] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=[requests, tasks], daemon=True).start()

    def reply(message: object) -> None:
        replies.write(pickle.dumps(message))
        replies.flush()

    with suppress(queue.Empty):
        while True:
            task = tasks.get(timeout=IDLE_SECONDS)
            if task.timeout:  # The clock starts with the first reply, and is for the file alone.
                for name in _SLOW_IMPORTS:
                    importlib.import_module(name)
            reply(True)
            reply(perform(task))
    os._exit(0)
