"""The native engine: the C kernel, fed with arrays."""

from __future__ import annotations

import numpy as np

from mazeimg.model import Route
from mazeimg.picture import Array, Mask, Point
from mazeimg.stages.search import _bfs

_MARGINS = (16, 64, 256)
_WINDOW_SHARE = 1 / 8
"""The most of the mask that a window may cover, since its search is wasted where it fails."""


def _index(mask: Mask, point: Point) -> int:
    return int(point[1]) * int(mask.shape[1]) + int(point[0])


def _points(pairs: bytearray) -> Array:
    return np.frombuffer(pairs, np.int64).reshape(-1, 2)


def _run(mask: Mask, start: Point, end: int, connectivity: int) -> tuple[Array, Route]:
    height, width = mask.shape
    grid = np.empty((height + 2, width + 2), np.uint8)  # NumPy asks for huge pages, which malloc doesn't.
    cells = np.ascontiguousarray(mask).data
    pairs, visited, tied = _bfs.search(cells, grid.data, width, _index(mask, start), end, connectivity)
    return grid, Route(_points(pairs), visited, tied)


def shortest(mask: Mask, start: Point, end: Point, connectivity: int) -> Route:
    return _run(mask, start, _index(mask, end), connectivity)[1]


def path(mask: Mask, start: Point, end: Point, connectivity: int) -> Array:
    """The cells of `shortest` alone. Across open ground they can be had without visiting all of it."""
    mask = np.ascontiguousarray(mask)
    pairs = _bfs.direct(mask.data, mask.shape[1], _index(mask, start), _index(mask, end), connectivity)
    if pairs:
        return _points(pairs)
    for margin in _MARGINS:
        if (cells := _within(margin, mask, start, end, connectivity)) is not None:
            return cells
    return shortest(mask, start, end, connectivity).cells


def _within(margin: int, mask: Mask, start: Point, end: Point, connectivity: int) -> Array | None:
    """The path through a window round the ends, where no path that leaves the window can be as short."""
    (left, right), (top, bottom) = sorted((start[0], end[0])), sorted((start[1], end[1]))
    x, y = max(left - margin, 0), max(top - margin, 0)
    window = mask[y : bottom + margin + 1, x : right + margin + 1]
    if window.size > mask.size * _WINDOW_SHARE:
        return None
    cells = shortest(window, (start[0] - x, start[1] - y), (end[0] - x, end[1] - y), connectivity).cells
    spans = (right - left, bottom - top)
    steps_outside = (sum(spans) if connectivity == 4 else min(spans)) + 2 * (margin + 1)
    return np.add(cells, (x, y), out=cells) if 0 < len(cells) <= steps_outside else None


def reach(mask: Mask, start: Point, connectivity: int) -> Mask:
    grid = _run(mask, start, -1, connectivity)[0][1:-1, 1:-1]
    reached: Mask = np.greater(grid, 1, out=grid.view(bool))
    return reached
