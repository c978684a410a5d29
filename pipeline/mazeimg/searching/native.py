"""The native engine: the C kernel, fed with arrays."""

from __future__ import annotations

import numpy as np

from mazeimg.core.graph import Route
from mazeimg.core.picture import Array, Mask, Point
from mazeimg.searching import _bfs

_OPEN_GROUND = 0.65
"""With more floor than this a mask is no maze of one-pixel corridors, and heading for the end pays."""
_BUDGET = 1 / 8
"""The share of the mask that may be spent on that, since it is wasted where it fails."""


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
    some = mask[:: len(mask) // 16 | 1]
    if np.count_nonzero(some) > _OPEN_GROUND * some.size:
        ends, budget = (_index(mask, start), _index(mask, end)), int(_BUDGET * mask.size) + sum(mask.shape)
        if pairs := _bfs.direct(mask.data, mask.shape[1], *ends, connectivity, budget):
            return _points(pairs)
    return shortest(mask, start, end, connectivity).cells


def reach(mask: Mask, start: Point, connectivity: int) -> Mask:
    grid = _run(mask, start, -1, connectivity)[0][1:-1, 1:-1]
    reached: Mask = np.greater(grid, 1, out=grid.view(bool))
    return reached
