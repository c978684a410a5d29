"""Inside a worker: pickled requests come in on standard input, and replies leave on standard output."""

from __future__ import annotations

import os
import pickle
import pkgutil
import queue
import signal
import sys
import threading
import traceback
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import suppress
from typing import IO, Any, NamedTuple, NoReturn

SLOW_IMPORTS = ("cv2", "scipy.ndimage", "scipy.sparse.csgraph")
"""What a photo needs. A service imports them at a time when nobody counts the seconds."""


class Service(ABC):
    """The work that one kind of worker does."""

    idle_seconds: float | None = None
    """How long it waits for a request before it leaves. None is for as long as its supervisor lives."""
    lull_seconds = 0.0
    """How long it waits for a request before it turns to `spare_work`."""

    @abstractmethod
    def perform(self, request: Any) -> Any:
        """The reply to a request. A failure must be a reply too: an exception ends the process."""

    def prepare(self, request: Any) -> None:  # noqa: B027
        """Do what shouldn't count against the request's time limit."""

    def hold(self, subject: Any) -> None:  # noqa: B027
        """Take what the next requests are about, or None, in place of the last."""

    def spare_work(self) -> Iterator[None]:
        """Steps to take while no request waits."""
        return iter(())


class Hold(NamedTuple):
    """A message for `Service.hold`. It has no reply."""

    subject: Any


def _listen(requests: IO[bytes], waiting: queue.SimpleQueue[Any]) -> NoReturn:
    """Pass requests on, and end the process, in the middle of one too, once the supervisor is gone."""
    try:
        while True:
            waiting.put(pickle.load(requests))
    except EOFError:
        os._exit(0)
    except BaseException:
        traceback.print_exc()
        os._exit(1)


def _next(waiting: queue.SimpleQueue[Any], service: Service) -> Any:
    """The next message. Raises Empty once the service has waited long enough."""
    with suppress(queue.Empty):
        return waiting.get(timeout=service.lull_seconds)
    for _ in service.spare_work():
        if not waiting.empty():
            break
    return waiting.get(timeout=service.idle_seconds)


def serve() -> NoReturn:
    """Run the service that the first argument names as `module:Class`.

    Each request has two replies: True once the work begins, and then its result.
    """
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the whole group. The supervisor acts on it.
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    # On Windows, loading SciPy's libraries looks at standard input, which waits for any thread that reads it.
    with open(os.devnull, "rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    os.dup2(2, 1)  # Whatever a decoder prints stays out of the replies.
    service: Service = pkgutil.resolve_name(sys.argv[1])()
    waiting: queue.SimpleQueue[Any] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=[requests, waiting], daemon=True).start()

    def reply(message: object) -> None:
        replies.write(pickle.dumps(message))
        replies.flush()

    with suppress(queue.Empty):
        while True:
            if isinstance(message := _next(waiting, service), Hold):
                service.hold(message.subject)
            else:
                service.prepare(message)
                reply(True)
                reply(service.perform(message))
    os._exit(0)
