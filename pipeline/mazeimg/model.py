"""The types that the stages hand each other."""

from __future__ import annotations

import operator
import os
from collections.abc import Callable
from dataclasses import dataclass, fields
from typing import Any, Literal, NamedTuple

import numpy as np

from mazeimg.errors import MazeError, UsageError, at_least, one_of
from mazeimg.picture import Array, Mask
from mazeimg.picture import Point as Point

Passable = str | int | Array | Callable[[Array], Array]
"""A rule, a ready mask, or a function from `(H, W, 4)` RGBA to a mask."""

MAX_PIXELS = 500_000_000
SOLVERS = ("bfs", "dfs", "astar", "wall-follower")


def as_point(value: Any, flag: str) -> Point:
    """A pair of whole numbers, from a pair or from `"x,y"`."""
    try:
        if isinstance(value, str):
            x, y = map(int, value.strip("()[] ").split(","))
        else:
            x, y = map(operator.index, value)
    except (TypeError, ValueError):
        raise UsageError(f"{flag} takes a point as X,Y (column, row), such as 639,0, not {value!r}") from None
    return x, y


def show(point: Point) -> str:
    """A point as the flags take it."""
    return f"{point[0]},{point[1]}"


@dataclass(frozen=True)
class Options:
    """How to read and search a maze. `mazeimg.solve` describes each field."""

    start: Point | None = None
    end: Point | None = None
    passable: Passable = "auto"
    connectivity: int = 4
    cell: int | str = 1
    solver: str = "bfs"
    allow_outside: bool = False
    frame: int = 0
    max_pixels: int = MAX_PIXELS

    def __post_init__(self) -> None:
        for name in ("start", "end"):
            if getattr(self, name) is not None:
                object.__setattr__(self, name, as_point(getattr(self, name), f"--{name}"))
        one_of("--connectivity", self.connectivity, (4, 8))
        one_of("--solver", self.solver, SOLVERS)
        if self.cell != "auto":
            at_least("--cell, unless it is auto,", self.cell, 1)
        at_least("--frame", self.frame, 0)
        at_least("--max-pixels", self.max_pixels, 1)

    @property
    def automatic(self) -> bool:
        return isinstance(self.passable, str) and self.passable.strip().lower() == "auto"

    @property
    def given(self) -> list[Point]:
        return [point for point in (self.start, self.end) if point is not None]

    def command_line(self, command: str, file: str) -> str:
        """A command that reads `file` with these options, quoted for this system's shell.

        >>> Options(start=(1, 0), connectivity=8, allow_outside=True).command_line("solve", "maze.png")
        'mazeimg solve maze.png --start 1,0 --connectivity 8 --allow-outside'
        """
        import shlex
        import subprocess

        words = [
            "mazeimg",
            command,
            os.path.join(".", file) if file.startswith("-") and file != "-" else file,
        ]
        for field in fields(self):
            value = getattr(self, field.name)
            if value != field.default:
                words.append("--" + field.name.replace("_", "-"))
                words += [] if value is True else [show(value) if isinstance(value, tuple) else str(value)]
        return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)


class Floor(NamedTuple):
    """The passable pixels, and the rule that picks them."""

    mask: Mask
    rule: str


class Grid(NamedTuple):
    """Where the cells of a mask lie in the picture: the pixel positions of its column and row edges."""

    xs: Array
    ys: Array

    def middles(self) -> list[Array]:
        """The pixel column in the middle of each column of cells, and likewise for the rows."""
        return [((edges[:-1] + edges[1:]) // 2).astype(np.intp) for edges in self]

    def holding(self, xs: Array, ys: Array) -> tuple[Array, Array]:
        """The column of cells that holds each pixel column, and the row that holds each pixel row."""
        return np.searchsorted(self.xs[1:-1], xs + 0.5), np.searchsorted(self.ys[1:-1], ys + 0.5)

    def centres(self, cells: Array) -> Array:
        """The pixel in the middle of each `x, y` cell."""
        xs, ys = self.middles()
        return np.column_stack([xs[cells[:, 0]], ys[cells[:, 1]]])

    def cells(self, points: Array) -> Array:
        """The cell that holds each `x, y` pixel."""
        return np.column_stack(self.holding(*points.T))

    def sample(self, pixels: Array) -> Array:
        """The value in the middle of every cell."""
        xs, ys = self.middles()
        return np.asarray(pixels.take(ys, axis=0).take(xs, axis=1))

    def spread(self, cells: Array) -> Array:
        """The value of its cell for every pixel."""
        xs, ys = self.holding(*(np.arange(round(edges[-1])) for edges in self))
        return cells.take(xs, axis=1).take(ys, axis=0)


class Spot(NamedTuple):
    """A place that may be an end, in the mask's coordinates."""

    at: Point
    kind: Literal["opening", "marker", "centre"]
    role: Literal["start", "end", ""] = ""
    side: str = ""
    doubt: str = ""
    """What to warn of, if it is taken as an end."""


@dataclass(frozen=True, eq=False)
class Layout:
    """What a picture shows: the floor that may be walked, and the places that may be its ends.

    The kind says what an element of `mask` is: a pixel; a cell of a grid, and the path has a point for each
    (`cells`) or runs through them pixel by pixel (`enlarged`); or a pixel of a resampled `drawing`.
    """

    kind: Literal["pixels", "cells", "enlarged", "drawing"]
    mask: Mask
    rule: str
    grid: Grid | None = None
    corridor: float = 1
    """The corridors' width in the picture's pixels."""
    spots: tuple[Spot, ...] = ()
    outside: Callable[[], Mask] | None = None
    """Computes what lies beyond the outer wall, where there is one."""
    walls: Mask | None = None
    """The walls of a drawing, whose mask keeps clear of them."""

    def to_pixels(self, cells: Array) -> Array:
        return cells if self.grid is None else self.grid.centres(cells)

    def spread(self, mask: Mask) -> Mask:
        """A mask of this layout's shape, at the picture's size."""
        return mask if self.grid is None else self.grid.spread(mask)

    def pixel(self, cell: Point) -> Point:
        x, y = self.to_pixels(np.array([cell]))[0]
        return int(x), int(y)

    def cell(self, point: Point) -> Point:
        if self.grid is None:
            return point
        x, y = self.grid.cells(np.array([point], float))[0]
        return int(x), int(y)


@dataclass(frozen=True, eq=False)
class Maze:
    """A layout with its ends. `start` and `end` are places in `mask`; `to_pixels` maps those."""

    layout: Layout
    start: Point
    end: Point
    anchors: tuple[Point | None, Point | None] = (None, None)
    """The given pixels, where the path is to begin and finish exactly."""
    notes: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()

    @property
    def mask(self) -> Mask:
        return self.layout.mask

    def to_pixels(self, cells: Array) -> Array:
        """A path through `mask` as a path through the picture."""
        points = self.layout.to_pixels(cells)
        if self.layout.kind in ("pixels", "cells"):
            return points
        first, last = ([] if point is None else [point] for point in self.anchors)
        points = np.vstack([*first, points, *last])
        diagonal = bool(np.diff(cells, axis=0).all(axis=1).any())
        return _without_spurs(join(points, diagonal), round(4 * self.layout.corridor) + 4)


class Reading(NamedTuple):
    """One way to see a picture: the maze that it gives, or why it gives none."""

    layout: Layout
    maze: Maze | MazeError


class Route(NamedTuple):
    """The result of a search, in the mask's coordinates."""

    cells: Array
    visited: int
    tied: bool = False
    """Whether another route is as short. Only breadth-first search finds that out."""


def join(points: Array, diagonal: bool = False) -> Array:
    """Fill the gaps between points, so that each neighbours the one before, and drop repeats.

    >>> join(np.array([[0, 0], [2, 0], [2, 0], [3, 1]])).tolist()
    [[0, 0], [1, 0], [2, 0], [3, 0], [3, 1]]
    """
    jumps = np.diff(points, axis=0)
    lengths, signs = np.abs(jumps), np.sign(jumps)
    slant = lengths.min(axis=1) * diagonal
    counts = np.column_stack([slant, lengths - slant[:, None]])
    steps = np.stack([signs, signs * (1, 0), signs * (0, 1)], axis=1).reshape(-1, 2)
    walked: Array = np.vstack([points[:1], steps.repeat(counts.ravel(), axis=0)]).cumsum(axis=0)
    return walked


def _without_spurs(path: Array, reach: int) -> Array:
    """Cut off the detour that an end makes when it goes to its cell's centre and comes back."""
    for _ in range(2):
        head = path[:reach]
        seen: dict[Point, int] = {(x, y): at for at, (x, y) in enumerate(head.tolist())}
        keep, at = [], 0
        while at < len(head):
            at = seen[head[at, 0], head[at, 1]]
            keep.append(at)
            at += 1
        path = np.vstack([head[keep], path[reach:]])[::-1]
    return np.ascontiguousarray(path)
