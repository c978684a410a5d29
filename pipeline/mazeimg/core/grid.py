"""Where the elements of a mask lie in a picture."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from mazeimg.core.picture import Array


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
