"""A solved maze, and all that can be had from it."""

from __future__ import annotations

import os
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from PIL import Image

from mazeimg import overlaying
from mazeimg.core.attempt import Attempt
from mazeimg.core.board import WIDE
from mazeimg.core.doubt import Doubt
from mazeimg.core.graph import Route
from mazeimg.core.maze import Maze
from mazeimg.core.moves import Style, moves, spelled
from mazeimg.core.options import Options
from mazeimg.core.picture import Array, Picture
from mazeimg.extracting import printed
from mazeimg.judging.doubts import is_tied
from mazeimg.lattice import exact as lattice

if TYPE_CHECKING:
    from mazeimg.extracting.finding import Finding, Findings
    from mazeimg.extracting.scanning import Pattern, Walk
    from mazeimg.readers.captions.letters import Letter


@dataclass(frozen=True, eq=False, repr=False)
class Solution:
    """A solved maze, as `solve` returns it.

    The route: `path`, `start`, `end`, `steps`, `cost`, `waypoints`, `metres`, `moves()`.
    How far to trust it: `doubts`, `warnings`, `notes`, `passable`, `visited`.
    What it says: `text`, `payload`, `extract()`, `scan()`.
    Pictures: `overlay()`, `save()`, and the `picture` and the `maze` that it came from.
    """

    maze: Maze
    options: Options
    route: Route
    pixels: Array
    """The path in `picture`. That differs from `path` only where floors lie one below another in it."""

    @classmethod
    def of(cls, attempt: Attempt) -> Solution:
        """Raises the error of an attempt that has no route."""
        if attempt.maze is None or attempt.route is None:
            raise attempt.failure()
        return cls(
            attempt.maze, attempt.options, attempt.route, np.vstack(attempt.maze.stretches(attempt.route))
        )

    @property
    def path(self) -> Array:
        """The `(N, 2)` points as `x, y` in the picture's pixels, both ends included. On floors, `x, y, z`."""
        return self.maze.on_floors(self.pixels)

    @cached_property
    def waypoints(self) -> Array:
        """The ends and the route's corners, each in sight of the next. With `metres`, in the map's frame."""
        from mazeimg.rules import metres, waypoints

        points = waypoints.of(self.maze, self.route, self.options)
        return metres.to_frame(self.picture, points) if self.options.metres else self.maze.on_floors(points)

    @property
    def metres(self) -> float | None:
        """The route's length, on a map with a resolution."""
        if self.picture.typed is None or self.picture.typed.frame is None:
            return None

        from mazeimg.rules import metres

        return metres.length_of(self.picture, self.maze.stretches(self.route))

    @property
    def picture(self) -> Picture:
        """The picture as it was loaded."""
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
        """The number of points in `path`, less one."""
        return len(self.path) - 1

    @property
    def cost(self) -> float:
        """The sum of the costs of the steps, which are 1 unless an option says otherwise."""
        if (cost := self.route.cost) is None:
            return self.steps
        if self.maze.board.by_pixel and self.route.stops is None:  # The search went by larger steps.
            turns = np.diff(self.route.directions(), axis=0).any(axis=1).sum()
            octile = self.options.connectivity == "octile"
            cost = np.hypot(*np.diff(self.path, axis=0).T).sum() if octile else self.steps
            cost += self.options.turn_cost * turns
        return int(cost) if cost == int(cost) else float(cost)

    @property
    def text(self) -> str | None:
        """The symbols along the route of a typed grid, or the letters that are printed on a picture's."""
        if (symbols := self.maze.board.symbols) is None:
            return "".join(letter.text for letter in self._letters) or None
        xs, ys = self.cells[self.maze.is_stop(self.cells)].T
        return "".join(symbols[ys, xs].tolist())

    @property
    def start(self) -> tuple[int, ...]:
        """The first point of `path`."""
        return tuple(self.path[0].tolist())

    @property
    def end(self) -> tuple[int, ...]:
        """The last point of `path`."""
        return tuple(self.path[-1].tolist())

    @property
    def passable(self) -> str:
        """The rule that was used, which `solve` takes back."""
        return self.maze.board.rule

    @property
    def notes(self) -> tuple[str, ...]:
        """What was decided on the user's behalf, without doubt."""
        return self.maze.notes

    def drawn(self, color: overlaying.Colour | None = None, scale: int | None = None) -> Picture:
        """The overlay with every bit of the original, of which a PIL image holds eight a channel."""
        drawn = overlaying.draw(self.maze, self.route, color, scale)
        if not self._letters or self.options.floors:
            return drawn
        from mazeimg.overlaying.legible import with_letters

        return with_letters(drawn, self.picture, [letter.box for letter in self._letters])

    @cached_property
    def _letters(self) -> list[Letter]:
        board = self.maze.board
        if board.symbols is not None or board.corridor < printed.NARROWEST:
            return []
        paths = self.maze.stretches(self.route)
        return [each for path in paths for each in printed.letters_along(self.picture, path, board.corridor)]

    def overlay(
        self, *, color: str | tuple[int, int, int] | None = None, scale: int | None = None
    ) -> Image.Image:
        """The picture with the route on it, enlarged `scale` times without blur."""
        return self.drawn(color, scale).image()

    def save(
        self,
        path: str | os.PathLike[str],
        *,
        color: str | tuple[int, int, int] | None = None,
        scale: int | None = None,
    ) -> None:
        """Write the solved picture, in the format that the path's ending names."""
        from mazeimg.output import files, pictures

        target = Path(path)
        suffix = files.check_suffix(target, pictures.PICTURES, "save")
        read = self.picture.path, *self.picture.linked, *self.options.files_read
        files.write(target, pictures.encode(self.drawn(color, scale), suffix), read)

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
        plane: int | None = None,
        centerline: bool = False,
        after_end: bool = False,
    ) -> bytes:
        """The bytes along the path by a recipe, exactly as read. `mazeimg.extract` describes the options."""
        from mazeimg.extracting.recipe import Recipe, read_after_end, read_along

        recipe = Recipe(channels, offset, step, reverse, bits, bit_order, skip, length, plane)
        if after_end:
            return read_after_end(self.picture, recipe)
        return read_along(self.picture, self._centerline if centerline else self.pixels, recipe)

    def scan(
        self, *, wide: bool = False, patterns: Iterable[Pattern] = (), centerline: bool = False
    ) -> Findings:
        """What is hidden along the path, along the middle of its corridors, or after the picture's end.

        The best comes first. `mazeimg.scan` describes the options.
        """
        from mazeimg.extracting.scanning import Walk, compile_patterns, everything

        compiled = compile_patterns(patterns)
        walks = [] if centerline else [self._walk()]
        if centerline or not walks[0].by_cell:
            walks.append(Walk(self._centerline, centerline=True))
        return everything(self.picture, walks, wide, compiled)

    @cached_property
    def _centerline(self) -> Array:
        from mazeimg.extracting.centerline import centred

        maze, (first, last) = (
            self.maze,
            (not isinstance(at, tuple) for at in (self.options.start, self.options.end)),
        )
        if self.route.steps is not None or self.route.taken or self.route.broken or not maze.has_end:
            return self.pixels  # Only the rules could find this route again.
        via = [maze.board.pixel(at) for at in maze.via]
        return centred(self.picture, maze.board, self.pixels, via, (first, last))

    def _walk(self) -> Walk:
        """The path, or its cells where an enlarged maze repeats each cell's value."""
        from mazeimg.extracting.scanning import Walk

        board = self.maze.board
        if board.by_pixel and not board.estimated:
            centres = board.map.to_pixels(board.map.to_cells(self.pixels))
            if np.array_equal(self.picture.at(centres), self.picture.at(self.pixels)):
                return Walk(board.map.to_pixels(self.cells), by_cell=True)
        return Walk(self.pixels)

    @cached_property
    def payload(self) -> Finding | None:
        """The best finding on the path. A drawing has none: its route's pixels are our choice."""
        board, typed = self.maze.board, self.picture.typed
        values = self.picture.at(self.pixels)
        if typed and not typed.pictured:
            values = typed.symbols[self.pixels[1:-1, 1], self.pixels[1:-1, 0]]
        if board.estimated or np.array_equal(values[1:], values[:-1]):
            return None
        from mazeimg.extracting.scanning import Walk, best

        found = best(self.picture, walk := self._walk())
        if found or walk.by_cell or not board.by_pixel or np.array_equal(self._centerline, self.pixels):
            return found
        # An enlarged maze's path keeps to the middle, but for its first and last few pixels.
        return best(self.picture, Walk(self._centerline, centerline=True))

    def moves(self, style: Style | None = None) -> str:
        """The moves as `udlr`, `wasd`, `nsew`, `words`, or four words of one's own such as `"u,d,l,r"`.

        There is one for each slide, room or cell. Raises UsageError for a drawing that has no lattice.
        """
        style = (self.options.moves or "udlr") if style is None else style
        if self.route.stops is not None or self.route.steps is not None:
            return spelled(self.maze.moves(self.route), style)
        return moves(self._whole_cells[:: 1 + self.maze.in_rooms], style)

    @cached_property
    def _whole_cells(self) -> Array:
        """The route by cells, also where it was searched by the pixels of a drawing or a bitmap."""
        board = self.maze.board
        is_bitmap = board.is_pixels and not (board.as_given or board.estimated or self.picture.typed)
        if is_bitmap and (grid := lattice.of_maze(board.floor)) is not None:
            cells = grid.to_cells(self.cells)
            return np.asarray(cells[np.r_[True, np.diff(cells, axis=0).any(axis=1)]])
        if board.wall_chance is None and not (is_bitmap and board.corridor >= WIDE):
            return self.cells

        from mazeimg import searching, structure
        from mazeimg.lattice.cells import retraced

        if (found := retraced(board, self.path, [board.pixel(at) for at in self.maze.via])) is not None:
            graph, (start, *via, end) = found
            return searching.find_route(graph, start, [end], via).cells
        if is_bitmap:
            return self.cells
        raise structure.no_grid()

    def __repr__(self) -> str:
        return f"<Solution: {len(self.path):,} points from {self.start} to {self.end}>"

    def _repr_png_(self) -> bytes:
        return self.drawn()._repr_png_()
