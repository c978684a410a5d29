"""What runs in the page's workers: the jobs, by their names in the API."""

from __future__ import annotations

import importlib
import traceback
from collections.abc import Iterator

from mazeimg.core.errors import MazeError, memory_guard
from mazeimg.views.web import arguments
from mazeimg.views.web.desk import Desk
from mazeimg.views.web.messages import JOBS, Job, Reply, Upload
from mazeimg.workers.service import SLOW_IMPORTS, Service


class Jobs(Service):
    """A worker holds one upload with its readings, so a slow or fatal picture harms no other."""

    lull_seconds = 0.4
    """By then the page has all that it needs, and the user looks at the route."""

    _desk: Desk | None = None

    def hold(self, subject: Upload | None) -> None:
        self._desk = subject and Desk(subject)

    def spare_work(self) -> Iterator[None]:
        if self._desk is not None:
            yield from self._desk.read_ahead()
        for name in (*SLOW_IMPORTS, "mazeimg.readers.drawing"):
            importlib.import_module(name)
            yield

    def perform(self, request: Job) -> Reply:
        module, _, function = JOBS[request.name].partition(".")
        try:
            job = getattr(importlib.import_module(f"{__package__}.{module}"), function)
            with memory_guard():
                result = job(self._desk, **arguments.for_job(job, request.arguments))
            return result if isinstance(result, Reply) else Reply.of(result)
        except MazeError as error:
            return Reply.of({"status": error.status, "message": str(error)}, 422)
        except Exception as error:
            traceback.print_exc()
            return Reply.of_error(
                500, f"this is a fault in mazeimg ({type(error).__name__}). Its terminal has the details"
            )
