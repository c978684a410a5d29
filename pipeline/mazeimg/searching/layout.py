"""A graph laid out for the searches that weigh their steps. Both engines take it.

The cells are flat, with a frame of walls. Where the heading matters, a search goes between *states*: a cell
and the heading with which it was entered, numbered `cell * layers + heading`. Else a state is just a cell.
"""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from mazeimg.core.errors import UsageError
from mazeimg.core.graph import Graph
from mazeimg.core.picture import Array, Mask, Point

FLOOR, BRIDGE, GOAL = 1, 2, 0x40
"""The bits of a cell, as in the kernel."""
ROOT_TWO = round(math.sqrt(2) * 2**30) / 2**30
"""Sums of this are exact, so routes that tie compare as equal in whatever order they turn."""
MOVES = {
    4: ((0, -1), (-1, 0), (1, 0), (0, 1)),
    8: tuple((dx, dy) for dy in (-1, 0, 1) for dx in (-1, 0, 1) if dx or dy),
}
"""The steps to the neighbours, in raster order. A heading is an index into these."""
_DEAREST = 1e100
"""No sum of such costs overflows."""


class Layout(NamedTuple):
    cells: Array
    """0 for a wall, else `FLOOR`, with `BRIDGE`, and `GOAL` where a search may end."""
    costs: Array | None
    """Of entering each cell, and infinite on walls."""
    stride: int
    neighbours: int
    layers: int
    octile: bool
    slide: bool
    unit: float
    """What entering a cell costs where there are no `costs`."""
    diagonal: float
    """How many times that a diagonal step costs."""
    turn: float
    least: float
    most: float
    """The cheapest and the dearest cell."""

    @classmethod
    def of(cls, graph: Graph) -> Layout:
        """A slide without costs is free but for the turn that begins it, which costs 1 more."""
        if not 0 <= graph.turn_cost <= _DEAREST:
            raise UsageError(f"--turn-cost must be from 0 to {_DEAREST:g}, not {graph.turn_cost!r}")
        height, width = graph.mask.shape
        cells = np.zeros((height + 2, width + 2), np.uint8)
        cells[1:-1, 1:-1] = graph.mask
        unit = least = most = 0.0 if graph.slide else 1.0
        costs, turn = None, float(graph.turn_cost)
        if graph.costs is not None:
            costs, least, most = _framed_costs(graph.costs, graph.mask)
            if most == math.inf:
                cells &= costs < math.inf
                most = float(costs.max(where=cells.view(bool), initial=0))
                least = min(least, most)
            if most > _DEAREST:
                raise UsageError(f"a cost must be at most {_DEAREST:g}, or infinite for a wall, not {most:g}")
            costs = costs.ravel()
        elif graph.slide:
            turn += 1
        if graph.bridges is not None:
            if graph.connectivity != 4:
                raise UsageError("a maze with bridges has no diagonal steps: leave out --connectivity")
            cells[1:-1, 1:-1][graph.bridges] *= FLOOR | BRIDGE
        layers = graph.neighbours if turn or graph.slide or graph.bridges is not None else 1
        octile = graph.connectivity == "octile"
        rules = octile, graph.slide, unit, ROOT_TWO if octile else 1.0, turn
        return cls(cells.ravel(), costs, width + 2, graph.neighbours, layers, *rules, least, most)

    def cell(self, point: Point) -> int:
        return int((point[1] + 1) * self.stride + point[0] + 1)

    def points(self, cells: Array) -> Array:
        return points_of(cells, self.stride)

    def unframed(self, values: Array) -> Array:
        """A value for each cell, in the shape of the mask."""
        return values.reshape(-1, self.stride)[1:-1, 1:-1]

    def offset(self, heading: int) -> int:
        dx, dy = MOVES[self.neighbours][heading]
        return dy * self.stride + dx

    def can_step(self, cells: Array, heading: int) -> Mask:
        """Whether each of some cells of the floor can be left in that direction."""
        dx, dy = MOVES[self.neighbours][heading]
        free: Mask = self.cells[cells + self.offset(heading)] > 0
        if self.octile and dx and dy:
            free &= (self.cells[cells + dx] > 0) & (self.cells[cells + dy * self.stride] > 0)
        return free

    def resting(self, cells: Array) -> Mask:
        """For each of some cells of the floor and each layer, whether a move may end in that state."""
        if not self.slide:
            return np.ones((len(cells), self.layers), bool)
        return ~np.column_stack([self.can_step(cells, heading) for heading in range(self.layers)])


def points_of(cells: Array, stride: int) -> Array:
    """Indices into a framed grid as `x, y` in the mask."""
    ys, xs = np.divmod(cells.astype(np.int64), stride)
    return np.column_stack([xs - 1, ys - 1])


def _framed_costs(given: Array, mask: Mask) -> tuple[Array, float, float]:
    """The costs as doubles, with the least and the most on the floor. What walls cost is not looked at."""
    if given.dtype.kind not in "biuf":
        raise UsageError(f"the costs must be numbers, not {given.dtype}")
    if given.shape != mask.shape:
        raise UsageError(f"the costs must have the shape {mask.shape}, not {given.shape}")
    everywhere = mask.all()
    paid = given if everywhere else given[mask]
    least, most = float(paid.min()), float(paid.max())
    if not least >= 0:
        y, x = np.argwhere(mask & ~(given >= 0))[0]
        raise UsageError(f"a cost must be a number of 0 or more, but that at {x},{y} is {given[y, x]}")
    costs = np.empty((mask.shape[0] + 2, mask.shape[1] + 2))
    costs[[0, -1]] = costs[:, [0, -1]] = np.inf
    costs[1:-1, 1:-1] = given if everywhere else np.where(mask, given, np.float64(np.inf))
    return costs, least, most
