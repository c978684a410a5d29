"""The two kinds of maze that `generate` gives: a rectangle on an exact grid, and any shape drawn in lines."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from PIL import Image

from mazeimg.core.errors import UsageError, memory_guard
from mazeimg.core.picture import Array, Mask, Point
from mazeimg.making import drawing, figures, formats, grids, scoring
from mazeimg.making.drawing import BLACK, WHITE, Colours
from mazeimg.making.shaped import Shaped
from mazeimg.overlaying import Colour
from mazeimg.searching import find_path

_NOTEBOOK_SIDE = 600


@dataclass(frozen=True, eq=False, repr=False)
class Generated:
    """A rectangular maze. `mazeimg.solve` takes its `mask`, its `image()` or its `text()`."""

    mask: Mask
    """`(2 * rows + 1, 2 * cols + 1)`, true for floor. The cells are at odd `x, y`."""
    start: Point
    end: Point
    steps: Array
    """`(N, 2, 2)`: the `x, y` in `mask` of the two cells that each step joins, in the order of carving."""
    seed: int
    """What makes this maze again."""

    def __repr__(self) -> str:
        return f"<Generated maze of {self.mask.shape[1] // 2}x{len(self.mask) // 2} cells, seed {self.seed}>"

    @cached_property
    def _path(self) -> Array:
        return find_path(self.mask, self.start, self.end)

    @cached_property
    def score(self) -> scoring.Score:
        """How hard it is."""
        return scoring.score_grid(self.mask, self._path)

    def route(self, scale: int | None = None, wall: int | None = None) -> Array:
        """The answer, as a polyline of `x, y` in the pixels of `image(scale, wall)`."""
        scale, wall = formats.widths(scale, wall)
        return np.asarray((self._path * (scale + wall) + wall - 1) / 2)

    def image(
        self,
        scale: int | None = None,
        wall: int | None = None,
        *,
        wall_color: Colour = BLACK,
        floor_color: Colour = WHITE,
    ) -> Image.Image:
        """Corridors `scale` pixels wide, between walls `wall` pixels wide.

        `wall` is `scale` unless given. `scale` is 1 unless given, or eight times a given `wall`.
        """
        with memory_guard():
            return formats.image(self.mask, *formats.widths(scale, wall), Colours.of(wall_color, floor_color))

    def svg(
        self,
        scale: int | None = None,
        wall: int | None = None,
        *,
        wall_color: Colour = BLACK,
        floor_color: Colour = WHITE,
    ) -> str:
        """What `image` draws, as SVG. Given neither width, it has walls of 2 and corridors of 16."""
        widths = formats.widths(scale, formats.THIN_WALL if scale is wall is None else wall)
        with memory_guard():
            return formats.svg(self.mask, *widths, Colours.of(wall_color, floor_color))

    def text(self) -> str:
        """`#` for walls, `.` for floor, and `S` and `E` for the ends."""
        return formats.text(self.mask, self.start, self.end)

    def shaped(self, grid: grids.Grid) -> Shaped:
        """The same maze on the grid of its size, to be drawn in lines."""
        rim = 2 * grid.middles[grid.outer]
        doors = (int(grid.outer[(rim == end).all(axis=1)][0]) for end in (self.start, self.end))
        return Shaped(grid, self.steps // 2 @ (1, self.mask.shape[1] // 2), tuple(doors))

    def _repr_png_(self) -> bytes | None:
        scale = min(max(_NOTEBOOK_SIDE // max(self.mask.shape), 1), 16)
        return self.image(scale)._repr_png_()


@dataclass(frozen=True, eq=False, repr=False)
class Drawn:
    """A maze of another shape or outline, with arrows at its ends. `mazeimg.solve` takes its `image()`."""

    _maze: Shaped
    seed: int
    """What makes this maze again."""

    def __repr__(self) -> str:
        grid = self._maze.grid
        return f"<Generated {grid.shape} maze of {len(grid.centres)} cells, seed {self.seed}>"

    @property
    def score(self) -> scoring.Score:
        """How hard it is."""
        return self._maze.score

    def route(self, scale: int | None = None, wall: int | None = None) -> Array:
        """The answer, as a polyline of `x, y` in the pixels of `image(scale, wall)`."""
        scale, wall = drawing.widths(self._maze.grid, scale, wall)
        origin = drawing.origin_alone(self._maze.grid, scale, wall)
        return np.asarray(self._maze.route() * (scale + wall) + origin - 0.5)

    def image(
        self,
        scale: int | None = None,
        wall: int | None = None,
        *,
        wall_color: Colour = BLACK,
        floor_color: Colour = WHITE,
    ) -> Image.Image:
        """Corridors `scale` pixels wide, between walls `wall` wide: by default 28, and an eighth of that."""
        colours = Colours.of(wall_color, floor_color)
        with memory_guard():
            return figures.image(drawing.figure(self._maze, scale, wall, colours, solved=False))

    def svg(
        self,
        scale: int | None = None,
        wall: int | None = None,
        *,
        wall_color: Colour = BLACK,
        floor_color: Colour = WHITE,
    ) -> str:
        """What `image` draws, as SVG."""
        colours = Colours.of(wall_color, floor_color)
        with memory_guard():
            return figures.svg(drawing.figure(self._maze, scale, wall, colours, solved=False))

    def text(self) -> str:
        raise UsageError(
            "only a plain rectangular maze can be text. Name a picture with -o maze.png or maze.pdf"
        )

    def shaped(self, grid: grids.Grid) -> Shaped:
        return self._maze

    def _repr_png_(self) -> bytes | None:
        pitch = _NOTEBOOK_SIDE / drawing.extent(self._maze.grid).max()
        return self.image(min(max(int(pitch), 6), drawing.SCALE))._repr_png_()
