"""The search alone, beside other libraries. Each is handed its input ready made."""

from __future__ import annotations

import os
import statistics
from collections.abc import Callable, Iterator
from typing import Any
from unittest import mock

import numpy as np

import mazeimg
import subjects
from mazeimg.core.picture import Array, Mask, Point
from measure import agree, duration, table, timed, times


def _fields(quick: bool) -> Iterator[tuple[str, Mask, Point, Point]]:
    side = 500 if quick else 2000
    empty, last, middle = np.ones((side, side), bool), side - 1, side // 2
    yield "open field, corner to corner", empty, (0, 0), (last, last)
    yield "open field, straight across", empty, (0, middle), (last, middle)
    specks = np.random.default_rng(1).random(empty.shape) > 0.01
    specks[0, 0] = specks[last, last] = specks[middle, 0] = specks[middle, last] = True
    yield "1% specks, corner to corner", specks, (0, 0), (last, last)
    yield "1% specks, straight across", specks, (0, middle), (last, middle)
    parted = empty.copy()
    parted[side * 3 // 10 : side * 7 // 10, side // 100] = False
    yield "a long wall before the start", parted, (0, middle), (last, middle)


def _length(path: Array, mask: Mask, start: Point, end: Point) -> int:
    """The length of a path of `x, y`, once it is shown to be one."""
    steps = np.abs(np.diff(path, axis=0)).sum(axis=1)
    agree("a path's ends", (tuple(path[0]), tuple(path[-1])), (start, end))
    agree(
        "a path keeps to the floor, step by step",
        True,
        mask[path[:, 1], path[:, 0]].all(),
        (steps == 1).all(),
    )
    return len(path)


def _compare(name: str, mask: Mask, start: Point, end: Point, budget: float) -> tuple[float, list[str]]:
    import dijkstra3d
    import pyastar2d
    from skimage.graph import MCP

    weights = np.where(mask, np.float32(1), np.float32("inf"))
    columns = np.asfortranarray(mask.T)  # dijkstra3d indexes `[x, y]`.

    def by_mcp() -> Array:
        graph = MCP(weights, fully_connected=False)
        graph.find_costs([start[::-1]], [end[::-1]])
        return np.array(graph.traceback(end[::-1]))[:, ::-1]

    ours, path = timed(lambda: mazeimg.find_path(mask, start, end), budget)
    peer, peer_path = timed(lambda: pyastar2d.astar_path(weights, start[::-1], end[::-1])[:, ::-1], budget)
    mcp, mcp_path = timed(by_mcp, budget / 4)
    w9, w9_path = timed(_by_w9(mask, start, end), budget / 4)
    cubic, cubic_path = timed(
        lambda: dijkstra3d.binary_dijkstra(columns, start, end, connectivity=4), budget / 4
    )
    with mock.patch.dict(os.environ, MAZEIMG_ENGINE="scipy"):
        mazeimg.find_path([[True]], (0, 0), (0, 0))  # Importing SciPy is no part of the search.
        scipy, scipy_path = timed(lambda: mazeimg.find_path(mask, start, end), budget / 4)
    agree(f"the engines' paths through {name}", path.tobytes(), scipy_path.tobytes())
    paths = path, peer_path, w9_path, cubic_path, mcp_path
    agree(f"lengths through {name}", *(_length(np.array(each, np.intp), mask, start, end) for each in paths))
    others = peer, w9, cubic, mcp, scipy
    return peer / ours, [name, f"{len(path):,}", *map(duration, (ours, *others)), times(peer / ours)]


def _by_w9(mask: Mask, start: Point, end: Point) -> Callable[[], Any]:
    """The A* of w9-pathfinding, with its grid built."""
    from w9_pathfinding.envs import Grid
    from w9_pathfinding.pf import AStar

    finder = AStar(Grid(np.where(mask, 1, -1).tolist()))
    return lambda: finder.find_path(start, end)


def search(quick: bool) -> None:
    """`find_path` beside other libraries and the SciPy engine"""
    budget = 0.05 if quick else 1.0
    chosen = map(subjects.subject, subjects.NAMES[:2] if quick else subjects.NAMES)
    mazes = [_compare(maze.name, maze.mask(), maze.start, maze.end, budget) for maze in chosen]
    fields = [_compare(*field, budget / 2) for field in _fields(quick)]
    head = [
        "maze",
        "length",
        "find_path",
        "pyastar2d",
        "w9",
        "dijkstra3d",
        "MCP",
        "SciPy engine",
        "over pyastar2d",
    ]
    table(head, [row for _, row in mazes + fields])
    mean = statistics.geometric_mean(ratio for ratio, _ in mazes)
    print(f"The geometric mean over the mazes is {times(mean)}, and the least {times(min(mazes)[0])}.\n")
