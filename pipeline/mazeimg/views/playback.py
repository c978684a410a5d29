"""The steps of a search or of a carving, ready to be shown at any moment and any size."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from enum import IntEnum
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from PIL import Image

from mazeimg import rules
from mazeimg.core.board import Board
from mazeimg.core.errors import FileError, memory_guard
from mazeimg.core.maze import Maze
from mazeimg.core.options import Options
from mazeimg.core.picture import Array, Mask, Point
from mazeimg.searching import visits
from mazeimg.views.viewport import Viewport, backdrop

if TYPE_CHECKING:
    from mazeimg.making.generated import Generated


class Ink(IntEnum):
    """What lies over a pixel of the picture."""

    NONE = 0
    VISITED = 1
    RECENT = 2
    ROUTE = 3
    START = 4
    END = 5


COLOURS = {
    Ink.VISITED: "#58b4f8",
    Ink.RECENT: "#ffb300",
    Ink.ROUTE: "#e6192d",
    Ink.START: "#00a840",
    Ink.END: "#a020f0",
}

_ROUTE_ON_RED = "#00f050"

_SEARCH_SHARE = 0.85
"""How much of the time the search takes. The route is drawn in the rest."""
_NEVER = np.iinfo(np.int32).max


def _no_points() -> Array:
    return np.empty((0, 2), np.intp)


@dataclass(frozen=True, eq=False)
class Playback:
    """A picture, the cells that are visited on it in turn, and the route that comes of that."""

    backdrop: Image.Image
    board: Board | None = None
    steps: Array = field(default_factory=lambda: np.empty((0, 1, 2), np.intp))
    """`(N, K, 2)`: the `x, y` in the candidate's mask of the cells that each step touches."""
    first_visits: Array | None = None
    """For each cell of the mask, the number of the first step that touches it."""
    route: Array = field(default_factory=_no_points)
    """In the picture's pixels, like `ends`."""
    ends: tuple[Point | None, Point | None] = (None, None)
    carving: bool = False

    @classmethod
    def of_search(cls, maze: Maze, options: Options, path: Array | None) -> Playback:
        """The search that `options` choose, and then `path`, in the picture's pixels, if there is one."""
        try:
            with memory_guard():
                graph = rules.graph_of(maze, options)
                steps = visits(graph, maze.start, maze.ends, maze.via, options.solver)[:, None]
                first_visits = _first_visits(maze.mask, steps)
        except FileError:
            raise FileError(
                "out of memory: this search is too large to play. Solve it without --animate or --watch"
            ) from None
        ends = maze.board.pixel(maze.start), maze.board.pixel(maze.end)
        return cls(
            backdrop(maze.picture),
            maze.board,
            steps,
            first_visits,
            _no_points() if path is None else path,
            ends,
        )

    @classmethod
    def of_carving(cls, maze: Generated) -> Playback:
        """Solid rock that opens step by step, and at last the entrance and the exit."""
        first, second = maze.steps[:, 0], maze.steps[:, 1]
        cells = np.stack([first, (first + second) // 2, second], axis=1)
        doors = [[maze.start, (1, 1), maze.end]]  # The corner cell is there for a maze that has no other.
        steps = np.concatenate([cells, np.array(doors, cells.dtype)])
        rock = Image.new("L", maze.mask.shape[::-1])
        return cls(rock, Board.of_pixels(maze.mask), steps, _first_visits(maze.mask, steps), carving=True)

    def in_cells(self) -> Playback:
        """The same on the bare mask, one pixel a cell, for a view that has few pixels."""
        if self.carving or self.board is None:
            return self
        board = self.board
        start, end = (None if point is None else board.cell(point) for point in self.ends)
        route = board.map.to_cells(self.route)
        return replace(
            self.of_mask(board.floor, route, (start, end)),
            steps=self.steps,
            first_visits=self.first_visits,
        )

    @classmethod
    def of_mask(cls, mask: Mask, route: Array, ends: tuple[Point | None, Point | None]) -> Playback:
        """A still of a route over a mask."""
        return cls(Image.fromarray(mask * np.uint8(255)), Board.of_pixels(mask), route=route, ends=ends)

    def moments(self, most: int) -> list[float]:
        """Up to `most` moments from 0 to 1: one for each step where there are few."""
        return [float(at) for at in np.linspace(0, 1, min(round(len(self.steps) / self.share) + 1, most))]

    @property
    def share(self) -> float:
        """The moment at which the last step is done."""
        return _SEARCH_SHARE if len(self.route) else 1


def _first_visits(mask: Mask, steps: Array) -> Array:
    first = np.full(mask.size, _NEVER, np.int32)
    numbers = np.arange(len(steps), dtype=np.int32)
    for cells in steps.swapaxes(0, 1):
        np.minimum.at(first, cells[:, 1].astype(np.intp) * mask.shape[1] + cells[:, 0], numbers)
    return first.reshape(mask.shape)


def _is_red(image: Image.Image) -> bool:
    """Whether there is so much red that a red route would be lost in it."""
    sample = np.asarray(image.resize((61, 61), Image.Resampling.NEAREST).convert("RGB"), int)
    return bool((sample[..., 0] - sample[..., 1:].max(axis=-1) > 90).mean() > 0.05)


class Scene:
    """A playback through a viewport. All that the moments have in common is computed once."""

    def __init__(self, playback: Playback, view: Viewport) -> None:
        self.playback, self.view = playback, view
        self.ground = view.show(playback.backdrop)
        self.colours = COLOURS | ({Ink.ROUTE: _ROUTE_ON_RED} if _is_red(playback.backdrop) else {})
        self.route = view.place(playback.route)
        self.corridor = view.zoom * (1 if playback.board is None else playback.board.corridor)
        self.first_visits = np.full(view.size[::-1], _NEVER, np.int32)
        if playback.board is not None and playback.first_visits is not None:
            self._sample_visits(playback.board, playback.first_visits)

    def _sample_visits(self, board: Board, first_visits: Array) -> None:
        (left, top), (width, height), (xs, ys) = board.map.origin, board.map.size, self.view.axes()
        pixels = np.stack(np.meshgrid(xs, ys), axis=-1)
        columns, rows = board.map.to_cells(pixels.reshape(-1, 2)).T.reshape(2, len(ys), len(xs))
        # Shrunk, a view could land on nothing but walls. Any 2x2 block holds a piece of corridor.
        reach = (0, 1) if self.view.zoom * width < board.floor.shape[1] - 0.5 else (0,)
        last_row, last_column = np.subtract(first_visits.shape, 1)
        for dy in reach:
            for dx in reach:
                sample = first_visits[(rows + dy).clip(0, last_row), (columns + dx).clip(0, last_column)]
                np.minimum(self.first_visits, sample, out=self.first_visits)
        self.first_visits[(ys < top) | (ys >= top + height)] = _NEVER
        self.first_visits[:, (xs < left) | (xs >= left + width)] = _NEVER

    def inks(self, moment: float = 1) -> Array:
        """The Ink of every pixel of the view at a moment from 0 to 1."""
        playback, count = self.playback, len(self.playback.steps)
        done = round(min(moment / playback.share, 1) * count)
        inks: Array = (self.first_visits < done).astype(np.uint8)
        if done and moment < playback.share and playback.board is not None:
            inks += inks & (self.first_visits >= done - max(count // 100, 1))
            here = playback.board.map.to_pixels(playback.steps[done - 1, -1:])  # A wall follower walks back.
            self._draw(inks, self.view.place(here), Ink.RECENT, 0.7)
        if len(self.route) and moment > playback.share:
            drawn = round((moment - playback.share) / (1 - playback.share) * len(self.route))
            hugs_walls = playback.board is not None and playback.board.span > 1
            self._draw(inks, self.route[: max(drawn, 1)], Ink.ROUTE, 0.2 if hugs_walls else 0.5)
        for point, ink in zip(playback.ends, (Ink.START, Ink.END), strict=True):
            if point is not None:
                self._draw(inks, self.view.place(np.array([point])), ink, 0.8, max(self.view.size) // 90)
        return inks

    def _draw(self, inks: Array, points: Array, ink: Ink, share: float, least: int = 0) -> None:
        """A line that fills a share of the corridor's width, or a dot for one point."""
        import cv2

        small = max(self.view.size) < 400  # In a terminal a pixel is large, and anything wider hides walls.
        width = min(round(self.corridor * share), 24)
        width = max(width, 1 if small else least, 2 if self.corridor < 1 and not small else 1)
        line = np.vstack([points, points[-1:]])
        cv2.polylines(inks, [line], False, (int(ink),), max(width - 1, 1))

    @cached_property
    def _visited(self) -> Image.Image:
        if self.playback.carving:
            assert self.playback.board is not None
            return self.view.show(Image.fromarray(self.playback.board.floor * np.uint8(255)))
        return Image.blend(self.ground, Image.new("RGB", self.view.size, COLOURS[Ink.VISITED]), 0.7)

    def image(self, moment: float = 1) -> Image.Image:
        """The view in colour at a moment from 0 to 1."""
        inks, image = self.inks(moment), self.ground.copy()
        for ink, colour in self.colours.items():
            if (where := inks == ink.value).any():
                image.paste(self._visited if ink is Ink.VISITED else colour, None, Image.fromarray(where))
        return image
