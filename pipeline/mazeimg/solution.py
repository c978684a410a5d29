"""A solved maze, and all that can be had from it."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from PIL import Image

from mazeimg import files, pathfile
from mazeimg.model import Maze, Options
from mazeimg.picture import Array, Picture, Point
from mazeimg.stages import overlay

if TYPE_CHECKING:
    from mazeimg.stages.extract.scanning import Finding, Pattern


@dataclass(frozen=True, eq=False, repr=False)
class Solution:
    """What `solve` returns."""

    picture: Picture
    maze: Maze
    options: Options
    path: Array
    """The `(N, 2)` points as `x, y` in the picture's pixels, start first, both ends included."""
    cells: Array
    """The same route through `maze.mask`."""
    visited: int
    """How many elements of `maze.mask` the solver looked at."""
    tied: bool
    """Whether another route is known to be as short."""
    warnings: tuple[str, ...]

    @property
    def start(self) -> Point:
        return int(self.path[0, 0]), int(self.path[0, 1])

    @property
    def end(self) -> Point:
        return int(self.path[-1, 0]), int(self.path[-1, 1])

    @property
    def passable(self) -> str:
        """The rule that was used, which `solve` takes back."""
        return self.maze.layout.rule

    @property
    def notes(self) -> tuple[str, ...]:
        """What was decided on the user's behalf, without doubt."""
        return self.maze.notes

    def drawn(self, color: overlay.Colour | None = None, scale: int | None = None) -> Picture:
        """The overlay with every bit of the original, of which a PIL image holds eight a channel."""
        return overlay.draw(self.picture, self.maze, self.path, color, scale)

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
        from mazeimg.stages.extract.recipe import extract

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
        from mazeimg.stages.extract.scanning import scan

        points, by_cell = self._carrier()
        return [
            replace(found, by_cell=by_cell)
            for found in scan(self.picture, points, wide=wide, patterns=patterns)
        ]

    def _carrier(self) -> tuple[Array, bool]:
        """The points to scan, and whether they are cells: an enlarged maze repeats each cell's value."""
        layout = self.maze.layout
        if layout.kind == "enlarged" and layout.grid is not None:
            centres = layout.grid.centres(layout.grid.cells(self.path))
            if np.array_equal(self.picture.at(centres), self.picture.at(self.path)):
                return layout.to_pixels(self.cells), True
        return self.path, False

    @cached_property
    def payload(self) -> Finding | None:
        """The best finding. A drawing has none: which of its pixels the route crosses is our choice."""
        values = self.picture.at(self.path)
        if self.maze.layout.kind == "drawing" or np.array_equal(values[1:], values[:-1]):
            return None
        from mazeimg.stages.extract.scanning import best

        points, by_cell = self._carrier()
        found = best(self.picture, points)
        return found and replace(found, by_cell=by_cell)

    def moves(self, style: str = "udlr") -> str:
        """The steps as `udlr`, `wasd`, `nsew` or `words`: by cells in a grid, else by pixels."""
        return pathfile.moves(self.path if self.maze.layout.kind == "drawing" else self.cells, style)

    def __repr__(self) -> str:
        return f"<Solution: {len(self.path):,} points from {self.start} to {self.end}>"

    def _repr_png_(self) -> bytes:
        return files.encode(self.drawn(None, max(1, 400 // max(self.picture.size))))
