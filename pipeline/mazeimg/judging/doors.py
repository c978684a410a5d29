"""The doubt about a route that crosses a bar of another colour, which may be a door or a wall."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from mazeimg.core.doubt import Doubt
from mazeimg.core.graph import Route
from mazeimg.core.maze import Maze
from mazeimg.core.picture import Array, describe_colour, over
from mazeimg.core.points import join, rounded, show

_FLAT_FLOOR = 0.4
"""The floor has one colour where that lies under this share of the route."""
_CONTRAST = 32
"""A colour that is nearer to the floor's in every channel is a shade of it."""
_THINNEST = 0.1
"""In corridors. A thinner line is a grid's."""
_AT_AN_END = 1.5
"""Within so many corridors of an end, a colour is its marker."""
_MOST_COLOURS = 6
"""A floor with patches of more colours is a pattern, or carries data."""
_APART = 1.5
"""Bars that follow each other within so many corridors are the lines of a grid."""
_SOFT_EDGE = 3
"""Within so many pixels after a door, its wall begins. In a drawing, so many elements are cleared too."""


def doubts_about(maze: Maze, route: Route) -> Iterator[Doubt]:
    board, picture = maze.board, maze.picture
    has_two_colours = picture.palette is not None and len(picture.palette) <= 2
    if board.as_given or picture.typed or has_two_colours:
        return
    path = np.vstack([join(part, True) for part in np.split(board.map.to_pixels(route.cells), route.gaps())])
    colours = over(picture.rgba(path)).astype(np.int32)
    keys = colours @ (1 << 16, 1 << 8, 1)
    firsts = np.flatnonzero(np.diff(keys, prepend=-1))
    lengths = np.diff(firsts, append=len(path))
    _, examples, kinds = np.unique(keys[firsts], return_index=True, return_inverse=True)
    totals = np.bincount(kinds, lengths)
    if totals.max() < _FLAT_FLOOR * len(path):
        return
    differs = abs(colours[firsts] - colours[firsts[examples[totals.argmax()]]]).max(axis=1) >= _CONTRAST
    bars = differs & (lengths >= max(2, _THINNEST * board.corridor))
    for place in (path[0], path[-1], *map(board.pixel, maze.via)):
        for points in (path[firsts], path[firsts + lengths - 1]):
            bars &= np.hypot(*(points - place).T) > _AT_AN_END * board.corridor
    is_grid = differs.sum() > max(_MOST_COLOURS, len(path) / (_APART * board.corridor))
    if is_grid or board.bridges is not None or len(set(kinds[bars])) > _MOST_COLOURS:
        return
    if (
        door := next((at for at in path[(firsts + lengths // 2)[bars]] if _spans(maze, at)), None)
    ) is not None:
        at, colour = rounded(door), describe_colour(picture.rgba(door[None])[0])
        yield Doubt(
            "doors",
            f"the route crosses {colour} at {show(at)}, which spans the corridor as a door or a wall does. "
            "If it bars the way, give the floor's colour with --passable, or close it with --block",
            at,
        )


def _spans(maze: Maze, at: Array) -> bool:
    """Whether the colour at a pixel reaches a wall on two sides."""
    return sum(_meets_a_wall(maze, at, sign * axis) for sign in (1, -1) for axis in np.eye(2, dtype=int)) >= 2


def _meets_a_wall(maze: Maze, at: Array, step: Array) -> bool:
    picture, board = maze.picture, maze.board
    ray = at + np.arange(max(picture.size))[:, None] * step
    ray = ray[((ray >= 0) & (ray < picture.size)).all(axis=1)]
    colours = picture.rgba(ray)
    others = np.flatnonzero((colours != colours[0]).any(axis=1))
    if not len(others):
        return True
    cleared = 0 if board.wall_chance is None else round(_SOFT_EDGE * board.corridor / board.span)
    xs, ys = board.map.to_cells(ray[: others[0] + _SOFT_EDGE + cleared]).T
    return not board.floor[ys, xs].all()
