"""`--radius R`: no wall is nearer to the route than R, centre to centre."""

from __future__ import annotations

import math
from bisect import bisect_left
from dataclasses import replace

import cv2
import numpy as np

from mazeimg import rules, searching
from mazeimg.core.board import Board
from mazeimg.core.errors import NoPathError
from mazeimg.core.graph import Graph, Route
from mazeimg.core.mapping import Identity
from mazeimg.core.maze import Maze
from mazeimg.core.options import Options
from mazeimg.core.picture import Array, Mask, Point
from mazeimg.core.points import rounded, show
from mazeimg.rules import metres

CLASHES = ("connectivity knight", "cell room")

_ROUNDING = 1e-6
"""A radius of 0.35 m at 0.05 m a pixel is 7 pixels, though the quotient is a little more."""


def by_pixels(board: Board) -> Board:
    """The board of an enlarged maze by its pixels, since the safe way may lie between its cells' middles."""
    if not board.is_lattice or board.by_cell or board.estimated:
        return board
    floor, outside = board.map.spread(board.floor), board.outside
    pixels = Identity(floor.shape, origin=board.map.origin)
    places = pixels.to_cells(board.map.to_pixels(np.array([(0, 0), *(each.at for each in board.landmarks)])))
    marks = (
        each._replace(at=rounded(at), extent=()) for each, at in zip(board.landmarks, places[1:], strict=True)
    )
    beyond = outside and (lambda: board.map.spread(outside()))
    return replace(
        board, floor=floor, map=pixels, landmarks=tuple(marks), outside=beyond, symbols=None, rooms=None
    )


def _to_walls(floor: Mask) -> Array:
    """The distance of each element from the nearest wall. Rounding its square makes it exact."""
    distances = cv2.distanceTransform(
        np.ascontiguousarray(floor).view(np.uint8), cv2.DIST_L2, cv2.DIST_MASK_PRECISE
    )
    return np.asarray(np.sqrt(np.square(distances, dtype=float).round()))


def clearance(maze: Maze) -> Array:
    """How far each element is from a wall: in cells where the path goes by them, else in pixels."""
    board, in_pixels = maze.board, maze.board.by_pixel
    floor = board.map.spread(board.floor) if in_pixels else board.floor
    distances = np.vstack([_to_walls(part) for part in np.array_split(floor, maze.picture.floors)])
    return board.map.moved_to((0, 0)).sample(distances) if in_pixels else distances


def _unit(maze: Maze, options: Options) -> tuple[float, str]:
    """What one unit of `clearance` is in the user's, and the name of that."""
    if options.metres:
        size = maze.board.map.size[0] / maze.mask.shape[1] if maze.board.by_cell else 1
        return metres.frame_of(maze.picture).resolution * size, "m"
    is_typed = maze.picture.typed is not None and not maze.picture.typed.pictured
    return 1, "cells" if is_typed or (maze.board.by_cell and not maze.board.is_pixels) else "pixels"


def apply(graph: Graph, maze: Maze, options: Options) -> Graph:
    return replace(
        graph, mask=graph.mask & (clearance(maze) >= options.radius / _unit(maze, options)[0] - _ROUNDING)
    )


def reviewed(maze: Maze, route: Route, options: Options) -> Maze:
    """Where only the radius bars the way, this raises a NoPathError that gives the narrowest place."""
    if len(route.cells) or options.follow:
        return maze
    graph, distances, (scale, unit) = (
        rules.graph_of(maze, replace(options, radius=0)),
        clearance(maze),
        _unit(maze, options),
    )

    def with_radius(radius: float) -> Array:
        if distances[maze.start[::-1]] < radius:
            return route.cells
        return searching.find_route(
            replace(graph, mask=graph.mask & (distances >= radius)), maze.start, maze.ends, maze.via
        ).cells

    radii = np.unique(distances[graph.mask & (distances < options.radius / scale)])
    if not (fitting := bisect_left(radii, True, key=lambda radius: not len(with_radius(radius)))):
        return maze
    widest = radii[fitting - 1]
    cells = with_radius(widest)
    # The route may graze other walls as closely. The place that bars it is where wider ground runs out.
    wider = graph.mask & (distances > widest)
    reached = (
        searching.reach(replace(graph, mask=wider), maze.start) if wider[maze.start[::-1]] else wider & False
    )
    within = np.flatnonzero(reached[cells[:, 1], cells[:, 0]])
    at = rounded(cells[min(within[-1] + 1, len(cells) - 1) if len(within) else 0])
    at = maze.end if len(within) and maze.has_end and distances[maze.end[::-1]] == widest else at
    place = show(maze.place(at))
    if options.metres:
        x, y = metres.to_frame(maze.picture, np.array([maze.board.pixel(at)]))[0]
        place = f"{x:g},{y:g} (pixel {place})"
    if end := {maze.start: "start", maze.end: "end"}.get(at):
        problem = f"the {end}, at {place}, is only {widest * scale:.3g} {unit} from a wall"
    else:
        width = _width(distances, at) * scale
        problem = f"the narrowest place on the widest way is at {place}, about {width:.3g} {unit} wide"
    fits = math.floor(widest * scale * 1000 + _ROUNDING) / 1000
    raise NoPathError(f"no path for --radius {options.radius:g}: {problem}. A radius of {fits:g} fits")


def _width(distances: Array, at: Point) -> float:
    """How many elements of floor lie across a narrow place. An even number of them has two middles."""
    x, y = at
    around = distances[max(y - 1, 0) : y + 2, max(x - 1, 0) : x + 2]
    has_two_middles = np.count_nonzero(around >= distances[y, x]) > around.size / 2
    return float(2 * distances[y, x] - 1 + has_two_middles)
