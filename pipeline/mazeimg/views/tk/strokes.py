"""A maze as the lines that a pen would draw. Nothing here needs Tk."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from mazeimg.core.errors import UsageError
from mazeimg.core.picture import Array
from mazeimg.making.formats import wall_runs
from mazeimg.solution import Solution

MAX_SEGMENTS = 5000


class Strokes(NamedTuple):
    """Lines of `x, y` points on a sheet of `size`, whose unit is an element of the maze's mask."""

    size: tuple[int, int]
    walls: list[Array]
    route: Array
    outlined: bool
    """Whether the walls are drawn by their edges, and not along their middles."""


def strokes(solution: Solution) -> Strokes:
    """Straight runs for a grid, and outlines for a drawing. Too many for a turtle is an error."""
    import cv2

    board, walls = solution.maze.board, []
    if board.wall_chance is not None:
        outlines = cv2.findContours((~board.floor).astype(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[
            0
        ]
        for outline in outlines[::-1]:
            corners = cv2.approxPolyDP(outline, 1, closed=True)[:, 0]
            walls.append(np.vstack([corners, corners[:1]]))
        count = sum(len(wall) - 1 for wall in walls)
    else:
        runs = wall_runs(solution.maze.mask).reshape(-1, 2, 2)
        walls, count = list(runs[:MAX_SEGMENTS]), len(runs)
    if count > MAX_SEGMENTS:
        raise UsageError(
            f"this maze takes {count:,} strokes, and the turtle draws up to {MAX_SEGMENTS:,}. "
            "Leave out --turtle, or use mazeimg solve --animate"
        )
    outlined = board.wall_chance is not None
    route = cv2.approxPolyDP(solution.cells.astype(np.int32), 1.5 if outlined else 0.01, closed=False)[:, 0]
    return Strokes((solution.maze.mask.shape[1], solution.maze.mask.shape[0]), walls, route, outlined)
