"""What a reader makes of a picture."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from mazeimg.core.doubt import Doubt
from mazeimg.core.grid import Grid
from mazeimg.core.picture import Array, Mask, Point
from mazeimg.core.points import rounded

Role = Literal["start", "end", ""]

WIDE = 4
"""From this many pixels on, a corridor has room for many routes that are the same way through the maze."""

CRACK = 0.15
"""In a drawing, a gap with less than this share of a corridor on each side of its middle is no way."""

TRACE = 0.19
"""The probability of a wall where there is a mere trace of ink. A route avoids it only if it can."""

_LEAST_TINT = 25
"""A colour whose channels differ by less than this is a grey."""
_GREEN_OVER_RED, _GREEN_OVER_BLUE, _RED_OVER_BOTH = 0.2, 0.25, 0.45
"""By what share of a colour's spread one channel leads. These let in lime and teal, but not orange."""


class Floor(NamedTuple):
    """The passable pixels, and the rule that picks them."""

    mask: Mask
    rule: str


class Spot(NamedTuple):
    """A place that may be an end, as an element of the floor."""

    at: Point
    kind: Literal["opening", "marker", "centre"]
    role: Role = ""
    side: str = ""
    """For an opening in a rectangular outer wall: `top`, `bottom`, `left` or `right`."""
    doubt: str = ""
    """What to warn of, if it is taken as an end unasked."""
    colour: tuple[int, ...] | None = None
    """A marker's RGB."""
    extent: tuple[Point, ...] = ()
    """Other elements that count as arriving here, such as the rest of a goal of four rooms."""
    spare: bool = False
    """Whether it is only offered to the user, and never taken unasked."""


@dataclass(frozen=True, eq=False)
class Candidate:
    """One way to see a picture as a maze: where its walls are, and the places that may be its ends.

    An element of `floor` is a pixel, a cell of an enlarged maze, or a pixel of a resampled drawing.
    """

    floor: Mask
    """True where there is no wall. The outside is not sealed yet."""
    rule: str
    """What `--passable` takes to give this floor."""
    grid: Grid | None = None
    """Where the elements lie, unless they are the pixels."""
    corridor: float = 1
    """The corridors' width in the picture's pixels."""
    spots: tuple[Spot, ...] = ()
    outside: Callable[[], Mask] | None = None
    """Computes what lies beyond the outer wall, where there is one. For a large maze that is dear."""
    by_cell: bool = False
    """Whether the path has a point for each element, rather than for each pixel on the way."""
    rooms: Point | None = None
    """Where rooms and walls take turns, the element of one room. The others lie even steps from it."""
    as_given: bool = False
    """Whether the floor is the user's own, so that nothing may be sealed or moved."""
    estimated: bool = False
    """Whether the walls are an estimate, so that the pixels along a route mean nothing."""
    wall_chance: Array | None = None
    """For each element of a resampled drawing, the probability of a wall. The route keeps clear of them."""
    widths: Array | None = None
    """How wide the corridors are at each element against `corridor`, where perspective changes that."""
    bridges: Mask | None = None
    """The elements at which two corridors cross without meeting."""
    symbols: Array | None = None
    """In a typed grid, the text of each element."""
    merit: float = 1
    """How much the picture looks like a maze when seen this way, from 0 to 1, whatever the ends."""
    final: bool = True
    """Whether other candidates needn't be looked at, even if this one shows no ends or no route."""
    notes: tuple[str, ...] = ()
    doubts: tuple[Doubt, ...] = ()
    origin: Point = (0, 0)
    """The pixel at the floor's top left corner, which a crop moves."""

    @property
    def reading(self) -> str:
        """The JSON's word for what an element is."""
        if self.by_cell and self.grid is not None:
            return "cells"
        return "drawing" if self.estimated else "pixels" if self.grid is None else "enlarged"

    @property
    def by_pixel(self) -> bool:
        """Whether a route through the elements must be filled in to be a path through the pixels."""
        return self.grid is not None and not self.by_cell

    @property
    def size(self) -> tuple[int, int]:
        """The width and height of the pixels that the floor covers."""
        if self.grid is None:
            return self.floor.shape[1], self.floor.shape[0]
        return round(self.grid.xs[-1]), round(self.grid.ys[-1])

    @property
    def span(self) -> float:
        """The corridors' width in elements."""
        if self.grid is not None and self.wall_chance is None:
            return 1
        return float(self.corridor * self.floor.shape[1] / self.size[0])

    def covers(self, point: Point) -> bool:
        """Whether a pixel lies in the part of the picture that was read."""
        return all(0 <= at - low < side for at, low, side in zip(point, self.origin, self.size, strict=True))

    def to_pixels(self, cells: Array) -> Array:
        """The pixel in the middle of each `x, y` element."""
        points = cells if self.grid is None else self.grid.centres(cells)
        return points + self.origin if any(self.origin) else points

    def to_cells(self, points: Array) -> Array:
        """The element that holds each `x, y` pixel, or is nearest to it."""
        within: Array = (points - self.origin).clip(0, np.subtract(self.size, 1))
        return within if self.grid is None else self.grid.cells(within)

    def pixel(self, cell: Point) -> Point:
        return rounded(self.to_pixels(np.array([cell]))[0])

    def cell(self, point: Point) -> Point:
        return rounded(self.to_cells(np.array([point], float))[0])

    def spread(self, values: Array, size: tuple[int, int]) -> Array:
        """A value for each element as one for each pixel of a picture of `size`, with 0 beyond a crop."""
        values = values if self.grid is None else self.grid.spread(values)
        if self.size == size:
            return values
        (left, top), (width, height) = self.origin, self.size
        return np.pad(values, ((top, size[1] - top - height), (left, size[0] - left - width)))


def role_of(rgb: Sequence[float]) -> Role:
    """Green starts and red ends."""
    r, g, b = map(float, rgb[:3])
    spread = max(r, g, b) - min(r, g, b)
    if spread <= _LEAST_TINT:
        return ""
    if g - b > _GREEN_OVER_BLUE * spread and g - r > _GREEN_OVER_RED * spread:
        return "start"
    return "end" if r - max(g, b) > _RED_OVER_BOTH * spread else ""
