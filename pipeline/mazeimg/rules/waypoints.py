"""A route as a few points, each in sight of the next."""

from __future__ import annotations

from itertools import pairwise

import numpy as np

from mazeimg import rules
from mazeimg.core.graph import Graph, Route
from mazeimg.core.maze import Maze
from mazeimg.core.options import Options
from mazeimg.core.picture import Array, Mask

_EDGE = 1e-6
"""A line that passes within this of a cell touches it."""


def of(maze: Maze, route: Route, options: Options) -> Array:
    """The pixels of a route's ends, via points and needed corners.

    A corner is left out where the straight line past it touches only cells that the route may enter, so it
    keeps the radius. Where steps differ by any rule but their length, every corner is needed.
    """
    graph, cells = rules.graph_of(maze, options), route.cells
    turns = np.flatnonzero(np.diff(route.directions(), axis=0).any(axis=1)) + 1
    passes = np.flatnonzero(
        (cells[:, None] == np.array(maze.via, int).reshape(-1, 2)).all(axis=2).any(axis=1)
    )
    fixed = np.unique([0, len(cells) - 1, *passes, *route.gaps(), *route.gaps() - 1])
    kept = corners = np.union1d(turns, fixed)
    if _is_open_ground(graph) and maze.has_end:
        legs = (corners[(corners >= first) & (corners <= last)] for first, last in pairwise(fixed))
        kept = np.unique([0, *(leg[at] for leg in legs for at in _pulled(graph.mask, cells[leg]))])
    points = maze.board.map.to_pixels(cells[kept])
    whole = np.vstack(maze.stretches(route))
    points = np.vstack([whole[:1], points, whole[-1:]])  # A given end may lie off its element's middle.
    return np.asarray(points[np.r_[True, np.diff(points, axis=0).any(axis=1)]])


def _is_open_ground(graph: Graph) -> bool:
    return graph.is_local and graph.is_stateless and graph.costs is None


def _pulled(mask: Mask, corners: Array) -> list[int]:
    """The indices of the corners that a taut string touches. Strides double, and then halve."""
    kept = [0]
    while (at := kept[-1]) < len(corners) - 1:
        seen, stride, growing = at + 1, 1, True
        while stride:
            ahead = min(seen + stride, len(corners) - 1)
            if ahead > seen and in_sight(mask, corners[at], corners[ahead]):
                seen, stride = ahead, 2 * stride if growing else stride // 2
            else:
                stride, growing = stride // 2, False
        kept.append(seen)
    return kept


def in_sight(mask: Mask, start: Array, end: Array) -> bool:
    """Whether every cell that the line between two cells' middles touches is in the mask.

    >>> in_sight(np.array([[1, 1, 0], [1, 1, 1]], bool), np.array([0, 0]), np.array([2, 1]))
    True
    """
    count = int(np.abs(end - start).max())  # It crosses from one column or row to the next so many times.
    crossings = start + (end - start) * ((np.arange(count) + 0.5) / max(count, 1))[:, None]
    xs, ys = (
        np.floor(crossings + 0.5 + np.array([-_EDGE, _EDGE])[:, None, None])
        .astype(np.intp)
        .transpose(2, 0, 1)
    )
    return bool(mask[ys[:, None], xs].all())
