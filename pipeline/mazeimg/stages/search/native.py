"""The native engine: the C kernel, fed with arrays."""

from __future__ import annotations

import numpy as np

from mazeimg.model import Route
from mazeimg.picture import Array, Mask, Point
from mazeimg.stages.search import _bfs


def _run(mask: Mask, start: Point, end: int, connectivity: int) -> tuple[Array, Route]:
    height, width = mask.shape
    grid = np.empty((height + 2, width + 2), np.uint8)  # NumPy asks for huge pages, which malloc doesn't.
    cells = np.ascontiguousarray(mask).data
    path, visited, tied = _bfs.search(cells, grid.data, width, start[1] * width + start[0], end, connectivity)
    ys, xs = np.divmod(np.frombuffer(path, np.int64) - (width + 3), width + 2)
    return grid, Route(np.column_stack([xs, ys]), visited, tied)


def shortest(mask: Mask, start: Point, end: Point, connectivity: int) -> Route:
    return _run(mask, start, end[1] * mask.shape[1] + end[0], connectivity)[1]


def reach(mask: Mask, start: Point, connectivity: int) -> Mask:
    grid = _run(mask, start, -1, connectivity)[0][1:-1, 1:-1]
    reached: Mask = np.greater(grid, 1, out=grid.view(bool))
    return reached
