"""Jobs: opening a picture, solving it, and placing an end."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from mazeimg import overlaying, structure
from mazeimg.core.attempt import Attempt
from mazeimg.core.board import Board
from mazeimg.core.errors import UsageError
from mazeimg.core.picture import Array, Point
from mazeimg.core.points import as_point, nearest
from mazeimg.output import records
from mazeimg.overlaying import line as lines
from mazeimg.overlaying.numbered import MOST_SPOTS
from mazeimg.solution import Solution
from mazeimg.structure import corrections, ends, snapping
from mazeimg.views.web.arguments import Json, as_options
from mazeimg.views.web.desk import Desk

_CALM_GREEN = (0, 200, 83)
"""The files' pure green glares on a screen, and hardly shows on white."""
_MOST_SYMBOLS = 40_000
"""A larger typed grid is shown without its symbols."""


def describe(desk: Desk, *, frame: int = 0) -> Json:
    """What is known before any reading, so that the page can show the picture while it waits."""
    picture = desk.picture(frame)
    return {
        "size": picture.size,
        "frames": picture.frames,
        "format": picture.format,
        "mode": picture.mode,
        "typed": picture.typed is not None,
    }


def solve(desk: Desk, *, options: Json) -> Json:
    """The record of `solve --json`, and what the page draws. To find no route is an answer too."""
    attempt = desk.attempt(asked := as_options(options))
    if attempt.error is None:
        solution = Solution.of(attempt)
        record = records.success(desk.name, solution) | {"line": _line(solution)}
    else:
        record = records.failure(desk.name, attempt.error, attempt)
        record = records.with_doubts(record, attempt.maze.doubts if attempt.maze else ())
    if isinstance(attempt.error, UsageError) and attempt.board is not None:
        points = (place for place in asked.places if isinstance(place, tuple))
        record["misplaced"] = next((point for point in points if _settled(attempt, point) is None), None)
    if attempt.maze is not None:
        record["ring"] = overlaying.ring_size(attempt.maze)[0]
    if attempt.board is not None:
        record |= _reading(attempt.board)
    return record | {"command": desk.command(asked, "solve")}


def _reading(board: Board) -> Json:
    symbols = board.symbols
    return {
        "reading": board.reading,
        "corridor": float(board.corridor),
        "brush": {kind: corrections.default_width(board, kind) for kind in ("block", "clear")},
        "spots": [
            {"at": board.pixel(spot.at), "kind": spot.kind, "spare": spot.spare}
            for spot in ends.numbered(board)[:MOST_SPOTS]
        ],
        "symbols": None if symbols is None or symbols.size > _MOST_SYMBOLS else symbols.tolist(),
    }


def _line(solution: Solution) -> Json:
    line = lines.trace(solution.maze, solution.path, None)
    return {
        "points": _corners(line.points).round(2).ravel().tolist(),
        "width": float(line.width),
        "color": f"#{bytes(_CALM_GREEN if line.rgb == overlaying.GREEN else line.rgb).hex()}",
    }


def _corners(points: Array) -> Array:
    """A line without the points at which it goes straight on.

    >>> _corners(np.array([[0, 0], [1, 0], [2, 0], [2, 1]])).tolist()
    [[0, 0], [2, 0], [2, 1]]
    """
    keep = np.ones(len(points), bool)
    keep[1:-1] = np.diff(points, 2, axis=0).any(axis=1)
    return points[keep]


def snap(desk: Desk, *, options: Json, at: list[Any], reach: int | float = 0) -> Json:
    """A finger is wider than a pixel: where `at` can't be an end, the floor within `reach` pixels of it."""
    attempt, point = desk.attempt(as_options(options)), as_point(at, "at")
    if attempt.picture is None or (board := attempt.board) is None:
        return {"at": point}
    if not all(0 <= value < side for value, side in zip(point, attempt.picture.size, strict=True)):
        raise UsageError("that point is outside the picture")
    if (settled := _settled(attempt, point)) is not None:
        return {"at": settled}
    closest = nearest(structure.sealed(board, attempt.options), board.cell(point))
    near = closest and board.pixel(closest)
    return {"at": near if near and math.dist(near, point) <= reach else point}


def _settled(attempt: Attempt, point: Point) -> Point | None:
    """Where the library puts an end that is given as this pixel, unless it refuses."""
    picture, board = attempt.picture, attempt.board
    assert picture is not None and board is not None
    ground = snapping.Ground(picture, board, structure.sealed(board, attempt.options))
    try:
        placed = snapping.settle(ground, "at", point)
    except UsageError:
        return None
    return placed.anchor or board.pixel(placed.at)
