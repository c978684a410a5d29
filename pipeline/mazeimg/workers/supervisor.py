"""Starting worker processes, handing them requests, and ending those that are late or no longer wanted."""

from __future__ import annotations

import os
import pickle
import subprocess
import sys
import tempfile
import threading
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from mazeimg.workers.service import Hold

_COMMAND = ("-P", "-c", "from mazeimg.workers.service import serve; serve()")
_GONE = (EOFError, OSError, ValueError, pickle.UnpicklingError)
"""What the pipes of a process that has ended raise."""
_LOG_TAIL = 500
"""The last line of a worker's log lies within so many bytes of its end."""


@dataclass
class NoReplyError(Exception):
    """A worker ended, or was ended, before it replied."""

    late: bool = False
    """Whether it was ended for its time limit."""
    code: int = 0
    """Its exit code, or minus the signal that killed it."""
    last_words: str = ""


@dataclass(eq=False)
class Call:
    """A request on its way."""

    request: Any
    subject: Any = None
    """What it is about. A worker keeps its subject, so the calls about one go to the same worker."""
    timeout: float | None = None
    cancelled: bool = False


class _Worker:
    """One process. It is a new interpreter and no fork, so the caller's script needs no `__main__` guard."""

    def __init__(self, service: str, environment: Mapping[str, str], quiet: bool) -> None:
        self._log = tempfile.TemporaryFile() if quiet else None  # noqa: SIM115
        self.process = subprocess.Popen(
            [sys.executable, *_COMMAND, service],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._log,
            env={**environment, "PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
        )
        assert self.process.stdin and self.process.stdout
        self._requests, self._replies = self.process.stdin, self.process.stdout
        self.subject: Any = None
        self.call: Call | None = None
        """What it is busy with."""
        self.served = self.late = False

    def hold(self, subject: Any) -> None:
        if subject is not self.subject:
            self.subject = subject
            with suppress(*_GONE):  # The next request finds out.
                self._send(pickle.dumps(Hold(subject)))

    def begins(self, call: Call) -> bool:
        """Hand a call over. False where the process ended before it began."""
        message = pickle.dumps(call.request)  # One that can't be pickled is the caller's fault, and raises.
        self.hold(call.subject)
        try:
            self._send(message)
            return bool(pickle.load(self._replies))
        except _GONE:
            return False

    def reply(self, timeout: float | None) -> Any:
        """The reply. None where the process ended, or was ended, first."""
        alarm = threading.Timer(min(timeout, threading.TIMEOUT_MAX), self._expire) if timeout else None
        if alarm:
            alarm.start()
        try:
            return pickle.load(self._replies)
        except _GONE:
            return None
        finally:
            if alarm:
                alarm.cancel()
                alarm.join()

    def _send(self, message: bytes) -> None:
        self._requests.write(message)
        self._requests.flush()

    def _expire(self) -> None:
        self.late = True
        self.process.kill()

    def end(self) -> NoReplyError:
        """Release the process, and say what became of it."""
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(1)  # It closes its pipes a moment before it has an exit code.
        self.process.kill()
        code, lines = self.process.wait(), []
        if self._log is not None:
            with self._log as log:
                log.seek(max(0, log.seek(0, os.SEEK_END) - _LOG_TAIL))
                lines = log.read().decode(errors="replace").strip().splitlines()
        for pipe in (self._requests, self._replies):
            with suppress(OSError):
                pipe.close()
        return NoReplyError(self.late, code, "".join(lines[-1:]))


class Supervisor:
    """The workers of one service. Any thread may call any method."""

    def __init__(
        self,
        service: str,
        *,
        most: float = float("inf"),
        environment: Mapping[str, str] = os.environ,
        quiet: bool = False,
    ) -> None:
        """`service` is `module:Class`. A `quiet` worker's standard error is shown only in its last words."""
        self._settings, self._most = (service, environment, quiet), most
        self._workers: list[_Worker] = []
        """The one that has rested longest comes first."""
        self._changed = threading.Condition()
        self._closed = False

    def run(self, call: Call) -> Any:
        """The reply to a call. Raises NoReplyError where its worker dies or is late, or it is cancelled."""
        while True:
            worker, reply, fate = self._hire(call), None, NoReplyError()
            try:
                if began := worker.begins(call):
                    reply = worker.reply(call.timeout)
            finally:
                if not self._keep(worker, healthy=reply is not None and not worker.late):
                    fate = worker.end()
            if reply is not None:
                return reply
            if began or not worker.served:  # One that left between two calls is no fault of this one.
                raise fate

    def start_spare(self) -> None:
        """Have a worker ready for a new subject, so that its first call needn't wait for Python."""
        with self._changed:
            is_wanted = all(each.call or each.subject is not None for each in self._workers)
            if is_wanted and len(self._workers) < self._most and not self._closed:
                self._workers.insert(0, _Worker(*self._settings))

    def cancel(self, call: Call) -> None:
        """End the work on a call, unless it is done."""
        with self._changed:
            call.cancelled = True
            for worker in self._workers:
                if worker.call is call:
                    worker.process.kill()
            self._changed.notify_all()

    def release(self, subject: Any) -> None:
        """End any work on a subject, and free its memory."""
        with self._changed:
            for worker in self._workers:
                if worker.call is not None and worker.call.subject is subject:
                    self.cancel(worker.call)
                elif worker.call is None and worker.subject is subject:
                    worker.hold(None)

    def close(self) -> None:
        """End every process now. The threads that wait for one raise."""
        with self._changed:
            self._closed = True
            for worker in self._workers:
                worker.process.kill()
            idle = [worker for worker in self._workers if worker.call is None]
            self._workers = [worker for worker in self._workers if worker.call is not None]
            self._changed.notify_all()
        for worker in idle:
            worker.end()

    def _hire(self, call: Call) -> _Worker:
        with self._changed:
            while not (self._closed or call.cancelled):
                if (worker := self._free_for(call.subject)) is not None:
                    worker.call = call
                    return worker
                self._changed.wait()
        raise NoReplyError

    def _free_for(self, subject: Any) -> _Worker | None:
        """The worker that holds the subject, else an empty one, else a new one, else the longest at rest."""
        for worker in self._workers if subject is not None else ():
            if subject is (worker.call or worker).subject:
                return None if worker.call else worker
        idle = [worker for worker in self._workers if worker.call is None]
        if empty := [worker for worker in idle if worker.subject is None]:
            return empty[-1]  # It has imported the most.
        if len(self._workers) < self._most:
            self._workers.append(_Worker(*self._settings))
            return self._workers[-1]
        return idle[0] if idle else None

    def _keep(self, worker: _Worker, healthy: bool) -> bool:
        """Take a worker off its call. Returns whether it stays for the next."""
        with self._changed:
            assert worker.call is not None
            self._workers.remove(worker)
            if stays := healthy and not (self._closed or worker.call.cancelled):
                worker.call, worker.served = None, True
                self._workers.append(worker)
            self._changed.notify_all()
            return stays
