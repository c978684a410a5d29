"""A maze as a person sees it: cells, what stands on them, and the places that may be its ends."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from mazeimg.core.doubt import Doubt
from mazeimg.core.landmark import Landmark
from mazeimg.core.mapping import Identity, PixelMap
from mazeimg.core.picture import Array, Mask, Point
from mazeimg.core.points import rounded, straight

WIDE = 4
"""From this many pixels on, a corridor has room for many routes that are the same way through the maze."""

CRACK = 0.15
"""In a drawing, a gap with less than this share of a corridor on each side of its middle is no way."""

TRACE = 0.19
"""The probability of a wall where there is a mere trace of ink. A route avoids it only if it can."""


HIDDEN = 0.45
"""The probability of a wall that a marker may hide: a route avoids it, unless there is no other way."""

THICK = 0.3
"""Where this much of a maze is wall, the walls may be the floor."""
AS_GOOD = 0.95
"""A board with walls and floor swapped has less than this share of the true one's quality."""
POOR = 0.75
"""Below this quality a board may be no maze, or have walls and floor swapped."""

Box = tuple[int, int, int, int]
"""Left, top, right and bottom, as `--crop` takes them."""


class Likeness(NamedTuple):
    """In which ways a board is like a maze, each from 0 to 1, whatever its ends."""

    clear_walls: float = 1
    joined_walls: float = 1
    joined_floor: float = 1
    enough_floor: float = 1
    long_corridors: float = 1
    outer_wall: float = 1
    seen_as_maze: float = 1
    """How far the network agrees on what is inside."""
    trust: float = 1
    """The weight of the way in which it was read."""


_PLAINLY_A_MAZE = Likeness()


@dataclass(frozen=True, eq=False, repr=False)
class Board:
    """What the structure stage makes of a reading.

    An element of `floor` is a cell of the maze's lattice. Without one, it is a pixel of the picture, or of a
    drawing that was resampled.
    """

    floor: Mask
    """True where there is no wall. The outside is not sealed yet."""
    map: PixelMap
    rule: str = "auto"
    """What `--passable` takes to give this floor."""
    corridor: float = 1
    """The corridors' width in the picture's pixels."""
    landmarks: tuple[Landmark, ...] = ()
    outside: Callable[[], Mask] | None = None
    """Computes what lies beyond the outer wall, where there is one. For a large maze that takes a while."""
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
    """In a typed grid or a field of tiles, the text of each element."""
    roles: Mapping[str, str] = field(default_factory=dict)
    """What each symbol is: wall, hazard, floor, item, start or end."""
    hidden: Mask | None = None
    """In a drawing, the elements under markers, where walls can't be seen."""
    unsure: Mask | None = None
    """The elements that are hidden, or as much like a wall as like a way."""
    confirmed: bool = False
    """Whether two methods that err in different ways see the same walls."""
    likeness: Likeness = _PLAINLY_A_MAZE
    mazes: tuple[Box, ...] = ()
    """Where a page seems to hold several mazes, the part of the picture that each is in."""
    notes: tuple[str, ...] = ()
    doubts: tuple[Doubt, ...] = ()

    @classmethod
    def of_pixels(cls, floor: Mask, rule: str = "light") -> Board:
        """The board whose elements are the pixels of a mask."""
        return cls(floor, Identity(floor.shape), rule)

    @property
    def quality(self) -> float:
        """How much it looks like a maze, from 0 to 1."""
        return math.prod(self.likeness)

    @property
    def is_pixels(self) -> bool:
        """Whether the elements are the picture's own pixels, or a text's characters."""
        return isinstance(self.map, Identity)

    @property
    def is_lattice(self) -> bool:
        """Whether the elements are cells, each of which covers a part of the picture."""
        return not self.is_pixels and self.wall_chance is None

    @property
    def reading(self) -> str:
        """The JSON's word for what an element is."""
        if self.by_cell and not self.is_pixels:
            return "cells"
        return "drawing" if self.estimated else "pixels" if self.is_pixels else "enlarged"

    @property
    def by_pixel(self) -> bool:
        """Whether a route through the elements must be filled in to be a path through the pixels."""
        return not self.is_pixels and not self.by_cell

    @property
    def span(self) -> float:
        """The corridors' width in elements."""
        return 1 if self.is_lattice else float(self.corridor * self.floor.shape[1] / self.map.size[0])

    def inside(self) -> Mask:
        """The elements within the outer wall, which are all where there is none."""
        return np.ones_like(self.floor) if self.outside is None else ~self.outside()

    def are_in_sight(self, one: Point, other: Point) -> bool:
        """Whether no wall lies on the straight line between two elements."""
        xs, ys = straight(one, other).T
        return bool(self.floor[ys, xs].all())

    def landmarks_of(self, kind: str) -> list[Landmark]:
        return [landmark for landmark in self.landmarks if landmark.kind == kind]

    def pixel(self, cell: Point) -> Point:
        """The pixel in the middle of an element."""
        return rounded(self.map.to_pixels(np.array([cell]))[0])

    def cell(self, point: Point) -> Point:
        """The element that holds a pixel, or is nearest to it."""
        return rounded(self.map.to_cells(np.array([point], float))[0])
