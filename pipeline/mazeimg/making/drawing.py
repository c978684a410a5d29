"""A maze of any shape as the parts of a figure: its walls, the marks at its ends, and its route."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from mazeimg.core.errors import UsageError, at_least
from mazeimg.core.picture import Array
from mazeimg.core.rules import parse_colour
from mazeimg.making.figures import Figure, Lines, Part, Polygon, Rgb, check_size
from mazeimg.making.grids import Grid
from mazeimg.making.shaped import Shaped, outward
from mazeimg.overlaying import Colour, as_rgb

BLACK, WHITE = (0, 0, 0), (255, 255, 255)
START, FINISH, ROUTE = (0, 160, 60), (225, 30, 30), (30, 100, 235)
SCALE = 28
"""A corridor's width in pixels, where none is given."""
MARGIN = 1.9
"""Corridors of room on each side of a maze, for the arrows."""

_LEAST_CONTRAST = 60  # Between wall and floor, of 255, in the channel where they differ most.
_ARROW = np.array([(0, 0.13), (0.6, 0.13), (0.6, 0.36), (1.15, 0), (0.6, -0.36), (0.6, -0.13), (0, -0.13)])
_ARROW_GAP = 0.35  # Between an arrow and its opening: it mustn't touch a wall.


@dataclass(frozen=True)
class Colours:
    wall: Rgb = BLACK
    floor: Rgb = WHITE
    route: Rgb = ROUTE

    @classmethod
    def of(cls, wall: Colour = BLACK, floor: Colour = WHITE, route: Colour | None = None) -> Colours:
        colours = cls(
            _rgb(wall, "--wall-color"),
            _rgb(floor, "--floor-color"),
            ROUTE if route is None else _rgb(route, "--route-color"),
        )
        for flag, colour in (("--wall-color", colours.wall), ("--route-color", route and colours.route)):
            if colour and np.abs(np.subtract(colour, colours.floor)).max() < _LEAST_CONTRAST:
                raise UsageError(f"{flag} and --floor-color are too alike to tell apart")
        return colours


def _rgb(colour: Colour, flag: str) -> Rgb:
    return as_rgb(parse_colour(colour, flag) if isinstance(colour, str) else colour)


def draw(
    maze: Shaped, origin: Array, pitch: float, wall: float, colours: Colours, solved: bool
) -> list[Part]:
    """The maze with its grid's `0, 0` at `origin`, and `pitch` pixels from one wall to the next."""
    grid = maze.grid
    straight, bent = (grid.posts[grid.spans[maze.standing & kind]] for kind in (~grid.curved, grid.curved))
    walls = (part * pitch + origin for part in (straight, _arcs(bent)))
    parts: list[Part] = [Lines(colours.wall, wall, *walls, square=grid.shape == "rect")]
    if solved:
        width = 0.42 * min(grid.narrowest * pitch - wall, 0.7 * pitch)
        parts.append(Lines(colours.route, width, maze.route()[None] * pitch + origin))
    marks = zip((START, FINISH), _marks(maze, wall / pitch), strict=True)
    return parts + [Polygon(colour, corners * pitch + origin) for colour, corners in marks]


def _marks(maze: Shaped, wall: float) -> list[Array]:
    """An arrow into the first opening, and one out of the second or a dot in the middle."""
    grid, marks = maze.grid, []
    for door, way in zip(maze.doors, (-1, 1), strict=False):
        x, y = outward(grid, np.array([door]))[0]
        along = _ARROW[:, :1] if way > 0 else _ARROW[:, 0].max() - _ARROW[:, :1]
        marks.append(grid.middles[door] + (along + _ARROW_GAP + wall / 2) * (x, y) + _ARROW[:, 1:] * (y, -x))
    if len(marks) == 1:
        room = {"round": 0.8, "triangle": 1 / 3}.get(grid.shape, 0.5) - wall / 2
        angles = np.linspace(0, 2 * np.pi, 32, endpoint=False)
        marks.append(
            grid.centres[maze.ends[1]] + 0.7 * room * np.column_stack([np.cos(angles), np.sin(angles)])
        )
    return marks


def _arcs(ends: Array) -> Array:
    """Arcs about `0, 0` as cubic curves, which stray by under a thousandth of a corridor."""
    first, last = (ends @ (1, 1j)).T
    handle = 4j / 3 * np.tan(np.angle(last / first) / 4)
    points = np.column_stack([first, first * (1 + handle), last * (1 - handle), last])
    return np.stack([points.real, points.imag], axis=-1)


def extent(grid: Grid) -> Array:
    """The width and height of a maze with its arrows, in corridors."""
    return np.asarray(np.ptp(np.reshape(grid.box, (2, 2)), axis=0) + 2 * MARGIN)


def widths(scale: int | None, wall: int | None) -> tuple[int, int]:
    """The widths in pixels of a corridor and of a wall, with the defaults filled in.

    >>> widths(None, None), widths(80, None), widths(None, 10)
    ((28, 4), (80, 10), (40, 10))
    """
    if wall is not None:
        at_least("--wall", wall, 1)
    if scale is None:
        scale = max(SCALE, 4 * (wall or 0))
    at_least("--scale, for a maze that is drawn in lines,", scale, 6)
    if wall is not None and 2 * wall > scale:
        raise UsageError(f"--wall {wall} would close the corridors. Give a --scale of {2 * wall} or more")
    return scale, wall or math.ceil(scale / 8)


def origin_alone(grid: Grid, scale: int, wall: int) -> Array:
    """Where a grid's `0, 0` lies in a picture of its own. To be crisp, an odd line runs through mid-pixel."""
    return np.asarray(np.round((MARGIN - np.array(grid.box[:2])) * (scale + wall)) + wall % 2 / 2)


def figure(maze: Shaped, scale: int | None, wall: int | None, colours: Colours, solved: bool) -> Figure:
    """The maze in a picture of its own."""
    scale, wall = widths(scale, wall)
    size = check_size(*extent(maze.grid) * (scale + wall))
    parts = draw(maze, origin_alone(maze.grid, scale, wall), scale + wall, wall, colours, solved)
    return Figure(*size, colours.floor, parts)
