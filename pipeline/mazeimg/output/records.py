"""An attempt as the JSON that every command reports."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from mazeimg.core.attempt import Attempt
from mazeimg.core.doubt import Doubt
from mazeimg.core.errors import MazeError, NeedsEndsError
from mazeimg.solution import Solution

SCHEMA = 1
Record = dict[str, Any]

_MOST_CANDIDATES = 100


def with_doubts(record: Record, doubts: Iterable[Doubt]) -> Record:
    """A record with more doubts, which `warnings` repeats as text."""
    every = [*record.get("doubts", ()), *(doubt.record() for doubt in doubts)]
    return record | {"doubts": every, "warnings": [doubt["message"] for doubt in every]}


def summary(solution: Solution) -> Record:
    """The keys that every command reports about a solved maze."""
    record = {
        "size": list(solution.picture.size),
        "frames": solution.picture.frames,
        "passable": solution.passable,
        "reading": solution.maze.board.reading,
        "start": list(solution.start),
        "end": list(solution.end),
        "length": len(solution.path),
        "steps": solution.steps,
        "cost": solution.cost,
        "solver": solution.options.solver,
        "visited": solution.visited,
        "notes": list(solution.notes),
    }
    if solution.text is not None:
        record["text"] = solution.text
    if (metres := solution.metres) is not None:
        record["metres"] = metres
    if metres is not None or solution.options.radius:
        record["waypoints"] = solution.waypoints.tolist()
    if solution.options.moves:
        record["moves"] = solution.moves(solution.options.moves)
    return with_doubts(record, solution.doubts)


def success(name: str, solution: Solution) -> Record:
    return {"schema": SCHEMA, "input": name, "status": "solved", **summary(solution)}


def failure(name: str | None, error: MazeError, attempt: Attempt | None = None) -> Record:
    """An error, with as much as the attempt found out before it."""
    record: Record = {"schema": SCHEMA, "input": name, "status": error.status, "message": str(error)}
    if isinstance(error, NeedsEndsError):
        record["candidates"] = [list(point) for point in error.candidates[:_MOST_CANDIDATES]]
    record = with_doubts(record | {"payload": None, "files": {}}, ())
    if attempt is not None and attempt.picture is not None:
        record |= {"size": list(attempt.picture.size), "frames": attempt.picture.frames}
        if attempt.picture.frames > 1 and attempt.maze is None:  # A maze's error holds its notes already.
            record["notes"] = list(attempt.picture.remarks())
    if attempt is not None and (maze := attempt.maze) is not None:
        start, end = (list(maze.place(at)) for at in (maze.start, maze.end))
        record |= {"passable": maze.board.rule, "start": start, "end": end}
    return record
