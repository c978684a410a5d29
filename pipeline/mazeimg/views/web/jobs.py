"""The jobs that a worker does, by their names in the API."""

from __future__ import annotations

import importlib
import traceback

from mazeimg.core.errors import MazeError, memory_guard
from mazeimg.views.web import arguments
from mazeimg.views.web.desk import Desk
from mazeimg.views.web.messages import JOBS, Reply


def perform(name: str, values: arguments.Json, desk: Desk | None) -> Reply:
    """Every failure is a reply too, so that the picture's reading outlives it."""
    module, _, function = JOBS[name].partition(".")
    try:
        job = getattr(importlib.import_module(f"{__package__}.{module}"), function)
        with memory_guard():
            result = job(desk, **arguments.for_job(job, values))
        return result if isinstance(result, Reply) else Reply.of(result)
    except MazeError as error:
        return Reply.of({"status": error.status, "message": str(error)}, 422)
    except Exception as error:
        traceback.print_exc()
        return Reply.of_error(
            500, f"this is a fault in mazeimg ({type(error).__name__}). Its terminal has the details"
        )
