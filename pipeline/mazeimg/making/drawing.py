"""A maze of any shape as the parts of a figure: its walls, the marks at its ends, and its route."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from mazeimg.core.errors import UsageError, at_least
from mazeimg.core.passable import parse_colour
from mazeimg.core.picture import Array, Mask
from mazeimg.making.algorithms import OUTSIDE
from mazeimg.making.figures import Figure, Lines, Part, Polygon, Rgb, check_size
from mazeimg.making.grids import Grid
from mazeimg.making.shaped import Shaped, outward
from mazeimg.overlaying import Colour, as_rgb

BLACK, WHITE = (0, 0, 0), (255, 255, 255)
START, FINISH, ROUTE = (0, 160, 60), (225, 30, 30), (30, 100, 235)
SCALE = 28
"""A corridor's width in pixels, where none is given."""

_LEAST_SCALE = 6
_LARGE_PICTURE = 6000  # The default scale shrinks to keep about so many pixels of corridor along a side.
_LEAST_CONTRAST = 60  # Between wall and floor, of 255, in the channel where they differ most.
_ARROW = np.array([(0, 0.13), (0.6, 0.13), (0.6, 0.36), (1.15, 0), (0.6, -0.36), (0.6, -0.13), (0, -0.13)])
_ARROW_GAP = 0.35  # Between an arrow and its opening: it mustn't touch a wall.
_ARROW_ROOM = 0.4  # Beyond an arrow.
_ARROW_SIDE = 28  # In a maze of more corridors across, the arrows grow with it, up to twice their size.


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

    def lines(chosen: Mask, width: float) -> Lines:
        straight, bent = (grid.posts[grid.spans[chosen & kind]] for kind in (~grid.curved, grid.curved))
        return Lines(colours.wall, width, straight * pitch + origin, _arcs(bent) * pitch + origin)

    parts: list[Part] = [lines(maze.standing, wall)]
    if grid.cut:  # A bolder edge brings out a word or a picture.
        bold = max(wall, min(2 * wall, grid.narrowest * pitch / 4))
        parts.append(lines(maze.standing & (grid.walls[:, 1] == OUTSIDE), bold))
    if solved:
        width = 0.42 * min(grid.narrowest * pitch - wall, 0.7 * pitch)
        parts.append(Lines(colours.route, width, maze.route()[None] * pitch + origin))
    marks = zip((START, FINISH), _marks(maze, wall / pitch), strict=True)
    return parts + [Polygon(colour, corners * pitch + origin) for colour, corners in marks]


def _sides(grid: Grid) -> Array:
    return np.asarray(np.ptp(np.reshape(grid.box, (2, 2)), axis=0))


def _arrow(grid: Grid) -> Array:
    return np.asarray(_ARROW * np.clip(_sides(grid).max() / _ARROW_SIDE, 1, 2))


def _margin(grid: Grid) -> float:
    return float(_ARROW_GAP + _arrow(grid).max() + _ARROW_ROOM)


def arrow(grid: Grid, opening: Array, outwards: Array, way: int, wall: float) -> Array:
    """The corners of an arrow before an opening, in corridors. `way` is 1 to lead out, and -1 to lead in."""
    length, width = np.hsplit(_arrow(grid), 2)
    along, (x, y) = length if way > 0 else length.max() - length, outwards
    return np.asarray(opening + (along + _ARROW_GAP + wall / 2) * (x, y) + width * (y, -x))


def _marks(maze: Shaped, wall: float) -> list[Array]:
    """An arrow into the first opening, and one out of the second or a dot in the middle."""
    grid, marks = maze.grid, []
    for door, way in zip(maze.doors, (-1, 1), strict=False):
        marks.append(arrow(grid, grid.middles[door], outward(grid, np.array([door]))[0], way, wall))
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
    return _sides(grid) + 2 * _margin(grid)


def widths(grid: Grid, scale: int | None, wall: int | None) -> tuple[int, int]:
    """The widths in pixels of a corridor and of a wall, with the defaults filled in.

    >>> from mazeimg.making.grids import rect
    >>> small, large = rect(9), rect(400, 2)
    >>> widths(small, None, None), widths(small, 80, None), widths(small, None, 10), widths(large, None, None)
    ((28, 4), (80, 10), (40, 10), (14, 2))
    """
    if wall is not None:
        at_least("--wall", wall, 1)
    if scale is None:
        fitting = int(_LARGE_PICTURE / extent(grid).max())
        scale = max(min(SCALE, fitting), _LEAST_SCALE, 4 * (wall or 0))
    at_least("--scale, for a maze that is drawn in lines,", scale, _LEAST_SCALE)
    if wall is not None and 2 * wall > scale:
        raise UsageError(f"--wall {wall} would close the corridors. Give a --scale of {2 * wall} or more")
    return scale, wall or math.ceil(scale / 8)


def origin_alone(grid: Grid, scale: int, wall: int) -> Array:
    """Where a grid's `0, 0` lies in a picture of its own. To be crisp, an odd line runs through mid-pixel."""
    return np.asarray(np.round((_margin(grid) - np.array(grid.box[:2])) * (scale + wall)) + wall % 2 / 2)


def figure(maze: Shaped, scale: int | None, wall: int | None, colours: Colours, solved: bool) -> Figure:
    """The maze in a picture of its own."""
    scale, wall = widths(maze.grid, scale, wall)
    size = check_size(*extent(maze.grid) * (scale + wall))
    parts = draw(maze, origin_alone(maze.grid, scale, wall), scale + wall, wall, colours, solved)
    return Figure(*size, colours.floor, parts)
