"""A solved maze, and all that can be had from it."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from PIL import Image

from mazeimg import overlaying
from mazeimg.core.doubt import Doubt
from mazeimg.core.graph import Route
from mazeimg.core.maze import Attempt, Maze
from mazeimg.core.moves import moves
from mazeimg.core.options import Options
from mazeimg.core.picture import Array, Picture, Point
from mazeimg.judging.doubts import is_tied

if TYPE_CHECKING:
    from mazeimg.extracting.scanning import Finding, Pattern


@dataclass(frozen=True, eq=False, repr=False)
class Solution:
    """What `solve` returns."""

    maze: Maze
    options: Options
    route: Route
    path: Array
    """The `(N, 2)` points as `x, y` in the picture's pixels, start first, both ends included."""

    @classmethod
    def of(cls, attempt: Attempt) -> Solution:
        """Raises the error of an attempt that has no route."""
        if attempt.maze is None or attempt.route is None:
            raise attempt.failure()
        return cls(attempt.maze, attempt.options, attempt.route, attempt.maze.to_pixels(attempt.route.cells))

    @property
    def picture(self) -> Picture:
        return self.maze.picture

    @property
    def cells(self) -> Array:
        """The same route through `maze.mask`."""
        return self.route.cells

    @property
    def visited(self) -> int:
        """How many elements of `maze.mask` the solver looked at."""
        return self.route.visited

    @property
    def tied(self) -> bool:
        """Whether another route is known to be as short."""
        return is_tied(self.maze, self.route)

    @property
    def doubts(self) -> list[Doubt]:
        """What may be wrong, each with its `kind`, its `message` and the pixel that it is `at`."""
        return list(self.maze.doubts)

    @property
    def warnings(self) -> tuple[str, ...]:
        """The doubts' messages."""
        return self.maze.warnings

    @property
    def steps(self) -> int:
        return len(self.path) - 1

    @property
    def cost(self) -> float:
        """The sum of the costs of the steps, which are 1 unless an option says otherwise."""
        if (cost := self.route.cost) is None:
            return self.steps
        if self.maze.candidate.by_pixel and not self.options.turn_cost:  # The search went by larger steps.
            cost = np.hypot(*np.diff(self.path, axis=0).T).sum()
        return int(cost) if cost == int(cost) else float(cost)

    @property
    def text(self) -> str | None:
        """In a typed grid, the symbols along the route."""
        if (symbols := self.maze.candidate.symbols) is None:
            return None
        xs, ys = self.cells[:: 1 + self.maze.in_rooms].T
        return "".join(symbols[ys, xs].tolist())

    @property
    def start(self) -> Point:
        return int(self.path[0, 0]), int(self.path[0, 1])

    @property
    def end(self) -> Point:
        return int(self.path[-1, 0]), int(self.path[-1, 1])

    @property
    def passable(self) -> str:
        """The rule that was used, which `solve` takes back."""
        return self.maze.candidate.rule

    @property
    def notes(self) -> tuple[str, ...]:
        """What was decided on the user's behalf, without doubt."""
        return self.maze.notes

    def drawn(self, color: overlaying.Colour | None = None, scale: int | None = None) -> Picture:
        """The overlay with every bit of the original, of which a PIL image holds eight a channel."""
        return overlaying.draw(self.maze, self.path, color, scale)

    def overlay(
        self, *, color: str | tuple[int, int, int] | None = None, scale: int | None = None
    ) -> Image.Image:
        """The picture with the route on it, enlarged `scale` times without blur."""
        return self.drawn(color, scale).image()

    def extract(
        self,
        *,
        channels: str = "r",
        offset: int = 0,
        step: int = 1,
        reverse: bool = False,
        bits: int | None = None,
        bit_order: str = "msb",
        skip: int = 0,
        length: int | None = None,
    ) -> bytes:
        """The bytes along the path by a recipe, exactly as read."""
        from mazeimg.extracting.recipe import extract

        return extract(
            self.picture,
            self.path,
            channels=channels,
            offset=offset,
            step=step,
            reverse=reverse,
            bits=bits,
            bit_order=bit_order,
            skip=skip,
            length=length,
        )

    def scan(self, *, wide: bool = False, patterns: Iterable[Pattern] = ()) -> list[Finding]:
        """What is hidden along the path, best first."""
        from mazeimg.extracting.scanning import scan

        points, by_cell = self._carrier()
        return [
            replace(found, by_cell=by_cell)
            for found in scan(self.picture, points, wide=wide, patterns=patterns)
        ]

    def _carrier(self) -> tuple[Array, bool]:
        """The points to scan, and whether they are cells: an enlarged maze repeats each cell's value."""
        candidate = self.maze.candidate
        if candidate.by_pixel and not candidate.estimated:
            centres = candidate.to_pixels(candidate.to_cells(self.path))
            if np.array_equal(self.picture.at(centres), self.picture.at(self.path)):
                return candidate.to_pixels(self.cells), True
        return self.path, False

    @cached_property
    def payload(self) -> Finding | None:
        """The best finding. A drawing has none: which of its pixels the route crosses is our choice."""
        values = self.picture.at(self.path)
        if self.maze.candidate.estimated or np.array_equal(values[1:], values[:-1]):
            return None
        from mazeimg.extracting.scanning import best

        points, by_cell = self._carrier()
        found = best(self.picture, points)
        return found and replace(found, by_cell=by_cell)

    def moves(self, style: str = "udlr") -> str:
        """The moves as `udlr`, `wasd`, `nsew`, `words`, or four words of one's own such as `"u,d,l,r"`.

        There is one for each slide, room or cell, and in a drawing one for each pixel.
        """
        if self.route.stops is not None:
            return moves(self.cells[self.route.stops], style)
        if self.maze.candidate.wall_chance is not None:
            return moves(self.path, style)
        return moves(self.cells[:: 1 + self.maze.in_rooms], style)

    def __repr__(self) -> str:
        return f"<Solution: {len(self.path):,} points from {self.start} to {self.end}>"

    def _repr_png_(self) -> bytes:
        return self.drawn()._repr_png_()
