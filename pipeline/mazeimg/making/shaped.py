"""A maze on a grid of any shape: which walls stand, where it opens, and its route."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from random import Random

import numpy as np

from mazeimg.core.errors import one_of
from mazeimg.core.picture import Array, Mask
from mazeimg.making import algorithms, grids, scoring
from mazeimg.making.grids import Grid

ENDS = ("corners", "random", "center")

_DOORS_TRIED = 60
_AHEAD, _ASIDE = (0.9, 5), 1.4
"""In corridors: the paper that an arrow needs before its opening, from and to, and on each side."""


@dataclass(frozen=True, eq=False, repr=False)
class Shaped:
    """A carved grid. All points are in the grid's units."""

    grid: Grid
    steps: Array
    """`(N, 2)`: the cells that each step joins, in the order of carving."""
    doors: tuple[int, ...]
    """The outer walls that are open, the start first. With one, the route ends in the middle."""

    @cached_property
    def standing(self) -> Mask:
        """Which of the grid's walls stand."""
        standing = np.ones(len(self.grid.walls), bool)
        standing[self.grid.between(self.steps)] = standing[list(self.doors)] = False
        return standing

    @cached_property
    def ends(self) -> tuple[int, int]:
        """The first and last cell of the route."""
        grid = self.grid
        cells = grid.walls[list(self.doors), 0].tolist()
        if len(cells) == 1:
            cells.append(int(np.hypot(*(grid.centres - grid.centres.mean(axis=0)).T).argmin()))
        return cells[0], cells[1]

    @cached_property
    def _passages(self) -> Array:
        return grids.table(self.steps, len(self.grid.centres))

    @cached_property
    def cells(self) -> Array:
        """The cells of a shortest route."""
        return algorithms.route(self._passages, *self.ends)

    @cached_property
    def score(self) -> scoring.Score:
        return scoring.score(self.cells, len(self.grid.centres), self._passages.__getitem__)

    def walls(self) -> list[Array]:
        """The standing walls, a polyline each."""
        return [self.grid.line(wall) for wall in np.flatnonzero(self.standing).tolist()]

    def openings(self) -> list[Array]:
        """The missing outer walls, a polyline each, the start first."""
        return [self.grid.line(wall) for wall in self.doors]

    def outline(self) -> Array:
        """The polygon round the maze, across its openings."""
        return self.grid.outline()

    def route(self) -> Array:
        """The polyline from the middle of the first opening to the end, along the middle of the corridors."""
        grid, cells = self.grid, self.cells
        gaps = grid.middles[grid.between(np.column_stack([cells[:-1], cells[1:]]))]
        first, *last = grid.middles[list(self.doors)]
        gaps = np.vstack([first, gaps, last[0] if last else grid.centres[cells[-1]]])
        if grid.shape == "round":
            points = _along_rings(np.hypot(*grid.centres[cells].T), gaps)
        elif grid.shape == "triangle":  # From gap to gap runs straight along a row, where centres zigzag.
            points = gaps
        else:
            points = np.vstack([gaps[0], grid.centres[cells], gaps[-1]])
        return np.asarray(points[np.append(True, np.hypot(*np.diff(points, axis=0).T) > 1e-9)])


def _along_rings(radii: Array, gaps: Array) -> Array:
    """The way across cells of a round grid: from each gap to the middle of the ring, along that, and out."""
    ways = gaps / np.maximum(np.hypot(*gaps.T), 1e-9)[:, None]
    points, counts = grids.arcs(ways[:-1] * radii[:, None], ways[1:] * radii[:, None])
    return np.insert(points, np.append(0, counts.cumsum()), gaps, axis=0)


@lru_cache(maxsize=4)
def _doorways(grid: Grid) -> Array:
    """The walls of the outline that make good openings.

    There is room for an arrow in front of one. In a sharp corner, one would leave a wall standing alone.
    """
    walls = grid.borders[0]
    good = np.ones(len(walls), bool)
    if grid.shape == "triangle":
        good = np.bincount(grid.walls[walls, 0])[grid.walls[walls, 0]] == 1
    taken = {tuple(square) for square in np.floor(grid.middles[grid.outer] * 2).tolist()}
    fronts = grid.middles[walls, None] + outward(grid, walls)[:, None] * np.arange(0.9, 2.6, 0.3)[:, None]
    squares = np.floor(fronts[:, :, None] * 2 + [(-0.5, -0.5), (0.5, -0.5), (-0.5, 0.5), (0.5, 0.5)])
    good &= [taken.isdisjoint(map(tuple, front.reshape(-1, 2).tolist())) for front in squares]
    return walls[good] if good.sum() > 1 else walls


def choose_doors(grid: Grid, ends: str, rng: Random) -> tuple[int, ...]:
    """Outer walls to open: on opposite sides, and the upper first."""
    one_of("--ends", ends, ENDS)
    walls = _doorways(grid)
    places = grid.middles[walls]
    # Of the walls that lie as far out, the one that faces that way. Any outline is measured as a square.
    reach = (places + outward(grid, walls)) / np.ptp(np.reshape(grid.box, (2, 2)), axis=0)
    if ends == "random":
        angle = np.pi * rng.random()
        ways = [(np.cos(angle), np.sin(angle))]
    elif grid.shape == "round" and len(grid.outer) == grid.curved[grid.outer].sum():
        ways = [(0, 1)]
    else:
        ways = [(0.8, 1), (-0.8, 1)]
    orders = (np.round(reach @ way, 9).argsort(kind="stable") for way in ways)
    pairs = [order[[0, -1]] for order in orders]
    apart = [np.hypot(*np.subtract(*places[pair])) for pair in pairs]
    first, last = pairs[-1 if apart[-1] > 1.2 * apart[0] else 0]  # From the left, unless that is much nearer.
    if places[last, 1] < places[first, 1] - 1e-9:
        first, last = last, first
    return (int(walls[first]),) if ends == "center" else (int(walls[first]), int(walls[last]))


@lru_cache(maxsize=4)
def _in_the_open(grid: Grid) -> Array:
    """The doorways with clear paper before them. An arrow between two letters is hard to see."""
    walls = _doorways(grid)
    offsets = (grid.middles[grid.outer] - grid.middles[walls, None]) @ (1, 1j)
    seen = offsets / (outward(grid, walls) @ (1, 1j))[:, None]  # Ahead of each, and to its side.
    is_open = ~((seen.real > _AHEAD[0]) & (seen.real < _AHEAD[1]) & (abs(seen.imag) < _ASIDE)).any(axis=1)
    return walls[is_open] if is_open.sum() > 1 else walls


def shortened(mazes: Sequence[Shaped]) -> Iterator[Shaped]:
    """The mazes of one grid, made easier: their last opening comes ever nearer to their other end."""
    grid = mazes[0].grid
    walls = _in_the_open(grid)

    def farthest_first(maze: Shaped) -> Iterator[Shaped]:
        other = grid.centres[maze.ends[len(maze.doors) == 1]]
        order = (-np.hypot(*(grid.middles[walls] - other).T)).round(9).argsort(kind="stable")
        for wall in walls[order[: -1 : -(-len(walls) // _DOORS_TRIED)]].tolist():
            yield replace(maze, doors=(*maze.doors[:-1], wall))

    for step in zip(*map(farthest_first, mazes), strict=True):
        yield from (maze for maze in step if len(set(maze.doors)) == len(maze.doors))


def outward(grid: Grid, walls: Array) -> Array:
    """For each outer wall, the direction from its cell through it, of length 1."""
    x, y = (grid.posts[grid.spans[walls, 1]] - grid.posts[grid.spans[walls, 0]]).T
    return np.asarray(np.column_stack([y, -x]) / np.hypot(x, y)[:, None])


def carve(
    grid: Grid, rng: Random, *, algorithm: str = "dfs", ends: str = "corners", loops: float = 0
) -> Shaped:
    """A maze on `grid`. It is perfect unless `loops` opens that share of its dead ends."""
    steps = algorithms.carve(grid.neighbours, algorithm, rng)
    doors = choose_doors(grid, ends, rng)
    if loops:
        cells = grid.walls[list(doors), 0].tolist()
        steps = np.vstack([steps, algorithms.add_loops(grid.neighbours, steps, cells, loops, rng)])
    return Shaped(grid, steps, doors)
