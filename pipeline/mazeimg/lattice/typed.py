"""The rooms of a maze whose walls are thin lines, however many characters a room takes.

Every character counts, so this is an exact test where `drawn` estimates.
"""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from mazeimg.core.board import Board
from mazeimg.core.mapping import Edges
from mazeimg.core.picture import Array, Mask, Point
from mazeimg.core.points import rounded

_WIDEST_ROOM = 12
"""In characters, with one wall."""
_CLASSIC = 16
"""The side of a micromouse's maze in rooms. The half-size one has twice as many."""


class Lattice(NamedTuple):
    """The columns and the rows that the walls lie on."""

    xs: range
    ys: range

    def room(self, column: int, row: int) -> Point:
        """The cell in the middle of a room."""
        return self.xs[column] + (self.xs.step + 1) // 2, self.ys[row] + (self.ys.step + 1) // 2

    def grid(self, shape: tuple[int, ...]) -> Edges:
        """The map with an element for each room and each wall. The outer ones take in any margin."""
        xs, ys = (np.add.outer(lines, (0, 1)).ravel() for lines in self)
        xs[[0, -1]], ys[[0, -1]] = (0, shape[1]), (0, shape[0])
        return Edges(xs, ys)

    def elements(self, floor: Mask) -> Mask:
        """The floor by rooms and walls. A door is open where any of it is, and a post never."""
        box = floor[self.ys[0] : self.ys[-1] + 1, self.xs[0] : self.xs[-1] + 1]
        for axis, lines in enumerate((self.ys, self.xs)):
            box = np.logical_or.reduceat(box, np.add.outer(lines, (0, 1)).ravel()[:-1] - lines[0], axis=axis)
        box[::2, ::2] = False
        return box

    def applied(self, board: Board) -> Board:
        """The board with one element for each room and each wall."""
        assert board.symbols is not None
        floor, grid = self.elements(board.floor), self.grid(board.floor.shape)
        if floor.shape == board.floor.shape:
            return replace(board, rooms=(1, 1))
        symbols: Array = grid.sample(board.symbols)
        ys, xs = np.nonzero(board.floor & (board.symbols != " "))  # What is written in a room is its symbol.
        marked = [np.array([mark.at, *mark.extent]) for mark in board.landmarks]
        for points in (np.column_stack([xs, ys]), *marked):
            columns, rows = grid.to_cells(points).T
            symbols[rows, columns] = board.symbols[points[:, 1], points[:, 0]]
        moved = [list(dict.fromkeys(map(rounded, grid.to_cells(points)))) for points in marked]
        marks = tuple(
            mark._replace(at=at, extent=tuple(others))
            for mark, (at, *others) in zip(board.landmarks, moved, strict=True)
        )
        return replace(board, floor=floor, map=grid, landmarks=marks, symbols=symbols, rooms=(1, 1))

    def mouse_ends(self, board: Board) -> tuple[Point, list[Point]] | None:
        """A micromouse's start and goal, where the maze keeps to that sport's rules."""
        side = len(self.xs) - 1
        if side != len(self.ys) - 1 or side % 2 or side < 4:
            return None
        floor = board.floor if board.rooms else self.elements(board.floor)
        open_centre = floor[side - 1 : side + 2, side - 1 : side + 2].sum() == 8
        has_posts = board.symbols is not None and board.symbols[0, 0] in "o."
        if sum(map(bool, (open_centre, has_posts, side % _CLASSIC == 0 and not floor[-2, 2]))) < 2:
            return None
        middle = (side // 2 - 1, side // 2)
        return self.room(0, side - 1), [self.room(x, y) for x in middle for y in middle]


def find(floor: Mask, symbols: Array | None = None) -> Lattice | None:
    """The widest lattice that all walls lie on, and any posts. None where walls would lie within rooms."""
    walls = ~floor
    posts = np.zeros_like(walls) if symbols is None else walls & (symbols == "+")
    xs, ys = (_lines(*(np.flatnonzero(each.any(axis=axis)) for each in (walls, posts))) for axis in (0, 1))
    for rows in ys:
        between = np.ones(len(walls), bool)
        between[rows.start :: rows.step] = False
        used = np.flatnonzero(walls[between].any(axis=0))
        for columns in xs:
            fits = len(used) and not ((used - columns.start) % columns.step).any()
            if fits and _are_whole(walls, columns, rows) and _are_whole(walls.T, rows, columns):
                return Lattice(columns, rows)
    return None


def _are_whole(walls: Mask, columns: range, rows: range) -> bool:
    """Whether each inner wall along a row runs from post to post, or is missing altogether."""
    lines = walls[rows.start + rows.step : rows[-1] : rows.step, columns.start : columns[-1]]
    sides = lines.reshape(len(lines), len(columns) - 1, columns.step)[..., 1:]
    return bool((sides == sides[..., :1]).all())


def _lines(walled: Array, posts: Array) -> list[range]:
    """The even spacings from the first wall to the last: those that meet every post first, widest first."""
    if len(walled) < 2:
        return []
    first, last = int(walled[0]), int(walled[-1])
    steps = [step for step in range(_WIDEST_ROOM, 1, -1) if (last - first) % step == 0]
    return [
        range(first, last + 1, step)
        for step in sorted(steps, key=lambda step: ((posts - first) % step).any())
    ]
