"""The map between the elements of a board and the pixels of its picture.

Moves, the drawn line, brushes and clicks all go through it, so none of them cares how the picture was read.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from mazeimg.core.picture import Array, Point


@dataclass(frozen=True, eq=False, repr=False)
class PixelMap(ABC):
    """A kind of map fills in `size` and the four private methods, which know nothing of a crop."""

    origin: Point = field(default=(0, 0), kw_only=True)
    """The top left pixel of the part of the picture that was read."""

    @property
    @abstractmethod
    def size(self) -> tuple[int, int]:
        """The width and height of the part that was read, in pixels."""

    @abstractmethod
    def _centres(self, cells: Array) -> Array: ...

    @abstractmethod
    def _cells(self, points: Array) -> Array: ...

    @abstractmethod
    def _sample(self, pixels: Array) -> Array: ...

    @abstractmethod
    def _spread(self, values: Array) -> Array: ...

    def to_pixels(self, cells: Array) -> Array:
        """The pixel in the middle of each `x, y` element."""
        points = self._centres(cells)
        return points + self.origin if any(self.origin) else points

    def to_cells(self, points: Array) -> Array:
        """The element that holds each `x, y` pixel, or is nearest to it."""
        return self._cells((points - self.origin).clip(0, np.subtract(self.size, 1)))

    def covers(self, point: Point) -> bool:
        """Whether a pixel lies in the part that was read."""
        return all(0 <= at - low < side for at, low, side in zip(point, self.origin, self.size, strict=True))

    def sample(self, pixels: Array) -> Array:
        """The value in the middle of each element, from an array of the whole picture."""
        (left, top), (width, height) = self.origin, self.size
        return self._sample(pixels[top : top + height, left : left + width])

    def spread(self, values: Array, size: tuple[int, int] | None = None) -> Array:
        """The value of its element for each pixel. In a picture of `size`, those beyond a crop get 0."""
        values = self._spread(values)
        if size is None or size == self.size:
            return values
        (left, top), (width, height) = self.origin, self.size
        return np.pad(values, ((top, size[1] - top - height), (left, size[0] - left - width)))

    def moved_to(self, origin: Point) -> Self:
        return replace(self, origin=origin)


@dataclass(frozen=True, eq=False, repr=False)
class Identity(PixelMap):
    """Each element is a pixel."""

    shape: tuple[int, ...]

    @property
    def size(self) -> tuple[int, int]:
        return self.shape[1], self.shape[0]

    def _centres(self, cells: Array) -> Array:
        return cells

    def _cells(self, points: Array) -> Array:
        return points

    def _sample(self, pixels: Array) -> Array:
        return pixels

    def _spread(self, values: Array) -> Array:
        return values


@dataclass(frozen=True, eq=False, repr=False)
class Edges(PixelMap):
    """Upright rows and columns, by the positions of their edges from 0 to the part's width and height.

    >>> Edges(np.array([0, 2, 10]), np.array([0, 4])).to_pixels(np.array([[1, 0]])).tolist()
    [[6, 2]]
    """

    xs: Array
    ys: Array

    def __iter__(self) -> Iterator[Array]:
        return iter((self.xs, self.ys))

    @property
    def size(self) -> tuple[int, int]:
        return round(self.xs[-1]), round(self.ys[-1])

    def _middles(self) -> list[Array]:
        return [((edges[:-1] + edges[1:]) // 2).astype(np.intp) for edges in self]

    def _holding(self, xs: Array, ys: Array) -> tuple[Array, Array]:
        return np.searchsorted(self.xs[1:-1], xs + 0.5), np.searchsorted(self.ys[1:-1], ys + 0.5)

    def _centres(self, cells: Array) -> Array:
        xs, ys = self._middles()
        return np.column_stack([xs[cells[:, 0]], ys[cells[:, 1]]])

    def _cells(self, points: Array) -> Array:
        return np.column_stack(self._holding(*points.T))

    def _sample(self, pixels: Array) -> Array:
        xs, ys = self._middles()
        return np.asarray(pixels.take(ys, axis=0).take(xs, axis=1))

    def _spread(self, values: Array) -> Array:
        xs, ys = self._holding(*map(np.arange, self.size))
        return values.take(xs, axis=1).take(ys, axis=0)
