"""Search: a mask and two ends become a path."""

from __future__ import annotations

import importlib
import os
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, Protocol, cast

import numpy as np

from mazeimg.core.errors import GaveUpError, NoPathError, UsageError, memory_guard, one_of
from mazeimg.core.graph import Graph, Route
from mazeimg.core.options import SOLVERS
from mazeimg.core.picture import Array, Mask, Point
from mazeimg.core.points import as_point, show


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


def reach(graph: Graph, start: Point) -> Mask:
    """All that can be reached from an open point."""
    return _engine().reach(graph.mask, start, 8 if graph.connectivity == 8 else 4)


def find_route(
    graph: Graph, start: Point, ends: Sequence[Point], via: Sequence[Point] = (), solver: str = "bfs"
) -> Route:
    """The route from `start`, by each of `via` in turn, to the nearest of `ends`. It may have no cells."""
    if via or graph.costs is not None or graph.turn_cost or graph.slide or graph.connectivity == "octile":
        raise UsageError("the search takes 4 or 8 neighbours, and no other rule")
    routes = [_between(graph.mask, start, end, int(graph.connectivity), solver) for end in ends]
    return min(routes, key=lambda route: len(route.cells) or graph.mask.size + 1)


def _between(mask: Mask, start: Point, end: Point, connectivity: int, solver: str) -> Route:
    if solver == "bfs":
        return _engine().shortest(mask, start, end, connectivity)

    from mazeimg.searching import stepwise

    board = stepwise.Board.of(mask, start, end, connectivity)
    steps, seen = stepwise.SOLVERS[solver](board), bytearray(len(board.open))
    try:
        while True:
            seen[next(steps)] = 1
    except StopIteration as stop:
        return Route(board.points(stop.value), seen.count(1))


def visits(graph: Graph, start: Point, end: Point, solver: str = "bfs") -> Array:
    """The points that a solver visits, in order, whether or not it arrives. The views play these."""
    from mazeimg.searching import stepwise

    mask, connectivity = graph.mask, 4 if graph.connectivity == 4 else 8
    if solver == "bfs":
        from mazeimg.searching import sparse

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
            cells = _between(mask, start, end, connectivity, solver).cells
    if not len(cells):
        raise NoPathError(f"no path from {show(start)} to {show(end)}")
    return cells
