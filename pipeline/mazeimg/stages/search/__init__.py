"""Search: a mask and two ends become a path."""

from __future__ import annotations

import importlib
import os
from contextlib import suppress
from typing import Any, Protocol, cast

import numpy as np

from mazeimg.errors import GaveUpError, NoPathError, UsageError, memory_guard, one_of
from mazeimg.model import SOLVERS, Route, as_point, show
from mazeimg.picture import Array, Mask, Point


class _Engine(Protocol):
    def shortest(self, mask: Mask, start: Point, end: Point, connectivity: int) -> Route: ...
    def path(self, mask: Mask, start: Point, end: Point, connectivity: int) -> Array: ...
    def reach(self, mask: Mask, start: Point, connectivity: int) -> Mask: ...


def engine_name() -> str:
    """`native` where the C kernel is built, else `scipy`. MAZEIMG_ENGINE forces either."""
    forced = os.environ.get("MAZEIMG_ENGINE", "").strip().lower()
    if forced:
        one_of("MAZEIMG_ENGINE", forced, ("native", "scipy"))
    if forced != "scipy":
        try:
            importlib.import_module(f"{__name__}.native")
            return "native"
        except ImportError:
            if forced:
                raise UsageError(
                    "MAZEIMG_ENGINE=native, but the C kernel is not built. Install again with a C compiler"
                ) from None
    return "scipy"


def _engine() -> _Engine:
    module = "native" if engine_name() == "native" else "sparse"
    return cast(_Engine, importlib.import_module(f"{__name__}.{module}"))


def reach(mask: Mask, start: Point, connectivity: int = 4) -> Mask:
    """All that can be reached from an open point."""
    return _engine().reach(mask, start, connectivity)


def find_route(mask: Mask, start: Point, end: Point, connectivity: int = 4, solver: str = "bfs") -> Route:
    """Search between two open points. The route has no cells where there is no path."""
    if solver == "bfs":
        return _engine().shortest(mask, start, end, connectivity)

    from mazeimg.stages.search import stepwise

    board = stepwise.Board.of(mask, start, end, connectivity)
    steps, seen = stepwise.SOLVERS[solver](board), bytearray(len(board.open))
    try:
        while True:
            seen[next(steps)] = 1
    except StopIteration as stop:
        return Route(board.points(stop.value), seen.count(1))


def visits(mask: Mask, start: Point, end: Point, connectivity: int = 4, solver: str = "bfs") -> Array:
    """The points that a solver visits, in order, whether or not it arrives. The views play these."""
    from mazeimg.stages.search import stepwise

    if solver == "bfs":
        from mazeimg.stages.search import sparse

        points = sparse.visits(mask, start, connectivity)
        arrival = np.flatnonzero((points == end).all(axis=1))
        return points[: arrival[0] + 1] if len(arrival) else points
    board = stepwise.Board.of(mask, start, end, connectivity)
    cells: list[int] = []
    with suppress(GaveUpError):
        for cell in stepwise.SOLVERS[solver](board):
            cells.append(cell)
    return board.points(cells)


def find_path(mask: Any, start: Point, end: Point, *, connectivity: int = 4, solver: str = "bfs") -> Array:
    """The `(N, 2)` path of `x, y` from `start` to `end` over the true cells of a 2-D mask.

    >>> find_path([[1, 1], [0, 1]], (0, 0), (1, 1)).tolist()
    [[0, 0], [1, 0], [1, 1]]
    """
    one_of("connectivity", connectivity, (4, 8))
    one_of("solver", solver, SOLVERS)
    try:
        mask = np.asarray(mask, bool)
    except (TypeError, ValueError):
        raise UsageError("the mask must be a 2-D array of booleans") from None
    if mask.ndim != 2:
        raise UsageError(f"the mask must be a 2-D array of booleans, not of shape {mask.shape}")
    start, end = as_point(start, "start"), as_point(end, "end")
    for name, (x, y) in (("start", start), ("end", end)):
        if not (0 <= x < mask.shape[1] and 0 <= y < mask.shape[0]):
            raise UsageError(f"{name} {x},{y} is outside the {mask.shape[1]}x{mask.shape[0]} mask")
        if not mask[y, x]:
            raise UsageError(f"{name} {x},{y} is on a wall")
    with memory_guard():
        if solver == "bfs":
            cells = _engine().path(mask, start, end, connectivity)
        else:
            cells = find_route(mask, start, end, connectivity, solver).cells
    if not len(cells):
        raise NoPathError(f"no path from {show(start)} to {show(end)}")
    return cells
