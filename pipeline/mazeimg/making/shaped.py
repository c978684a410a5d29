"""A maze on a grid of any shape: which walls stand, where it opens, and its route."""

from __future__ import annotations

from collections import deque
from dataclasses import dataclass
from functools import cached_property
from random import Random

import numpy as np

from mazeimg.errors import one_of
from mazeimg.making import algorithms, grids
from mazeimg.making.grids import Grid
from mazeimg.picture import Array, Mask

ENDS = ("corners", "random", "center")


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
    def cells(self) -> Array:
        """The cells of a shortest route."""
        start, end = self.ends
        joined: list[list[int]] = [[] for _ in self.grid.centres]
        for cell, near in self.steps.tolist():
            joined[cell].append(near)
            joined[near].append(cell)
        onward, queue = {end: end}, deque([end])
        while start not in onward:
            for near in joined[cell := queue.popleft()]:
                if near not in onward:
                    onward[near] = cell
                    queue.append(near)
        route = [start]
        while route[-1] != end:
            route.append(onward[route[-1]])
        return np.array(route)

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
            crossings = zip(grid.centres[cells], gaps[:-1], gaps[1:], strict=True)
            points = np.vstack([_along_ring(*crossing) for crossing in crossings])
        elif grid.shape == "triangle":  # From gap to gap runs straight along a row, where centres zigzag.
            points = gaps
        else:
            points = np.vstack([gaps[0], grid.centres[cells], gaps[-1]])
        return points[np.append(True, np.hypot(*np.diff(points, axis=0).T) > 1e-9)]


def _along_ring(centre: Array, way_in: Array, way_out: Array) -> Array:
    """The way across a cell of a round grid: to the middle of its ring, along that, and out."""
    if not centre.any():
        return np.vstack([way_in, centre, way_out])
    first, last = (gap * np.hypot(*centre) / np.hypot(*gap) for gap in (way_in, way_out))
    return np.vstack([way_in, grids.arc(first, last), way_out])


def choose_doors(grid: Grid, ends: str, rng: Random) -> tuple[int, ...]:
    """Outer walls to open: far apart, the upper first, and each facing away from the maze."""
    one_of("--ends", ends, ENDS)
    walls = grid.borders[0]
    places, facing = grid.middles[walls], outward(grid, walls)
    if ends == "random":
        angle = np.pi * rng.random()
        way = np.array([np.cos(angle), np.sin(angle)])
    else:
        way = np.array([0.0 if grid.shape == "round" else 0.6, 1.0])
    first, last = (int((sign * (places @ way + facing @ way)).argmax()) for sign in (-1, 1))
    if places[last, 1] < places[first, 1]:
        first, last = last, first
    return (int(walls[first]),) if ends == "center" else (int(walls[first]), int(walls[last]))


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
