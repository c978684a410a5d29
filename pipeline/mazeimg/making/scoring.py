"""How hard a maze is: the length of its route, the decisions on it, and how far the wrong ones lead."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from mazeimg.core.picture import Array, Mask

DEEPEST = 10
"""A wrong turning counts for at most so many cells. Past that, no glance tells that it is wrong."""


class Score(NamedTuple):
    """`total` is `length + decisions * (1 + depth)`."""

    total: int
    length: int
    """The cells on the route."""
    decisions: int
    """The wrong turnings that open off the route."""
    depth: float
    """How many cells a wrong turning leads from the route, on average, each counted up to `DEEPEST`."""

    def record(self) -> dict[str, object]:
        """The keys of `--json`."""
        parts = {"length": self.length, "decisions": self.decisions, "depth": round(self.depth, 2)}
        return {"score": self.total, "score_parts": parts}


def score(route: Array, cells: int, onward: Callable[[Array], Array]) -> Score:
    """The score of a route among so many cells.

    `onward` gives, for each of some cells, a row of those that it opens into, with -1 for a wall.
    """
    seen = np.zeros(cells + 1, bool)
    seen[route] = seen[-1] = True
    front, turnings, depths = route, None, 0
    decisions = 0
    for _ in range(DEEPEST):
        beside = onward(front)
        came_from, side = np.nonzero(~seen[beside])
        front, first = np.unique(beside[came_from, side], return_index=True)
        seen[front] = True
        turnings = np.arange(len(front)) if turnings is None else turnings[came_from[first]]
        decisions = decisions or len(front)
        depths += int(np.count_nonzero(np.bincount(turnings)))
    return Score(len(route) + decisions + depths, len(route), decisions, depths / max(decisions, 1))


def score_grid(mask: Mask, route: Array) -> Score:
    """The score of a solved grid maze: `mask` is true for floor, and `route` lists its `x, y` in it.

    Where walls and rooms take turns, as in a generated maze, the rooms are the cells. Otherwise all floor is.

    >>> rows = ["#.#####", "#.....#", "###.#.#", "#...#.#", "#####.#"]
    >>> route = [(1, 0), (1, 1), (2, 1), (3, 1), (4, 1), (5, 1), (5, 2), (5, 3), (5, 4)]
    >>> score_grid(np.array([list(row) for row in rows]) == ".", np.array(route))
    Score(total=7, length=4, decisions=1, depth=2.0)
    """
    xs, ys = (np.flatnonzero(~mask.all(axis=axis)) for axis in (0, 1))
    stride = 1
    if len(xs) and (xs[-1] - xs[0]) % 2 == (ys[-1] - ys[0]) % 2 == 0:
        walled, inside = mask[ys[0] : ys[-1] + 1, xs[0] : xs[-1] + 1], route - (xs[0], ys[0])
        rooms = inside[((inside % 2 == 1) & (inside > 0) & (inside < walled.shape[::-1])).all(axis=1)]
        if len(rooms) and not walled[::2, ::2].any():
            mask, route, stride = walled, rooms, 2
    width = mask.shape[1] + 2 * stride
    floor, ways = np.pad(mask, stride).ravel(), np.array([-width, 1, width, -1])

    def onward(cells: Array) -> Array:
        beyond = cells[:, None] + stride * ways
        return np.where(floor[cells[:, None] + ways] & floor[beyond], beyond, -1)

    return score((route + stride) @ (1, width), floor.size, onward)
