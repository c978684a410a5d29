"""A maze that is ready to be searched."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from mazeimg.core.board import Board
from mazeimg.core.doubt import Doubt
from mazeimg.core.graph import Graph
from mazeimg.core.options import Options
from mazeimg.core.picture import Array, Mask, Picture, Point
from mazeimg.core.points import join

_SPUR_CORRIDORS = 4
"""An end's detour by way of its cell's centre is over within so many corridors."""


@dataclass(frozen=True, eq=False, repr=False)
class Maze:
    """A maze with its ends. `start` and `end` are places in `mask`, and `to_pixels` maps those."""

    picture: Picture
    board: Board
    mask: Mask
    """Where the route may go."""
    start: Point
    end: Point
    other_ends: tuple[Point, ...] = ()
    """Places that end the route as well as `end` does. The search takes the nearest."""
    via: tuple[Point, ...] = ()
    anchors: tuple[Point | None, Point | None] = (None, None)
    """The given pixels, where the path is to begin and finish exactly."""
    costs: Array | None = None
    """What it costs to enter each element."""
    in_rooms: bool = False
    """Whether a move goes from room to room, which is two elements."""
    reach: float = 1
    """In a drawing, the share of the corridors that the ends reach."""
    notes: tuple[str, ...] = ()
    doubts: tuple[Doubt, ...] = ()

    @property
    def warnings(self) -> tuple[str, ...]:
        return tuple(doubt.message for doubt in self.doubts)

    def graph(self, options: Options) -> Graph:
        """What the search takes. Doors between rooms are free, so a move costs what its room does."""
        costs = self.costs
        if self.in_rooms and costs is None and options.turn_cost and not options.slide:
            costs = np.zeros(self.mask.shape, np.uint8)
            costs[self.start[1] % 2 :: 2, self.start[0] % 2 :: 2] = 1
        return Graph(
            self.mask, options.connectivity, costs, options.turn_cost, options.slide, self.board.bridges
        )

    def to_pixels(self, cells: Array) -> Array:
        """A path through `mask` as a path through the picture."""
        points = self.board.map.to_pixels(cells[::2] if self.in_rooms else cells)
        if not self.board.by_pixel:
            return points
        first, last = ([] if point is None else [point] for point in self.anchors)
        diagonal = bool(np.diff(cells, axis=0).all(axis=1).any())
        path = join(np.vstack([*first, points, *last]), diagonal)
        if self.via:  # There, going somewhere and back is meant.
            return path
        return _without_spurs(path, round(_SPUR_CORRIDORS * (self.board.corridor + 1)))

    def __repr__(self) -> str:
        return f"<Maze: {self.mask.shape[1]}x{self.mask.shape[0]}, from {self.start} to {self.end}>"

    def _repr_png_(self) -> bytes:
        """The floor in white, with the start in green and the end in red."""
        shown = self.mask.astype(np.uint8)
        radius = max(int(self.board.span / 2), max(shown.shape) // 150)
        for index, (x, y) in enumerate((self.start, self.end), 2):
            shown[max(y - radius, 0) : y + radius + 1, max(x - radius, 0) : x + radius + 1] = index
        colours = [(0, 0, 0, 255), (255, 255, 255, 255), (0, 175, 60, 255), (225, 25, 35, 255)]
        return Picture(shown, np.array(colours, np.uint8))._repr_png_()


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
