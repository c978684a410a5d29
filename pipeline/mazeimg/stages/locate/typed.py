"""Typed grids: which digit is the floor, and where the ends are when nothing marks them."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from mazeimg.errors import NeedsEndsError
from mazeimg.model import Floor, Layout, Maze, Options, Reading
from mazeimg.picture import Array, Mask, Picture, Point
from mazeimg.stages.classify import given_floor
from mazeimg.stages.locate import border, exact, points
from mazeimg.stages.search import reach


def read(picture: Picture, options: Options) -> Reading:
    typed = picture.typed
    assert typed is not None
    marks = [at for at in (typed.start, typed.end) if at is not None]
    notes: list[str] = []
    doubts: list[str] = []
    if not options.automatic:
        floor = given_floor(picture, options.passable)
    elif typed.digits:
        digit, reason, sure = _floor_digit(picture, [at for at in options.given if at not in marks], marks)
        floor = given_floor(picture, digit)
        message = (
            f"read {digit} as floor and {1 - digit} as wall, {reason}; --passable {1 - digit} swaps them"
        )
        (notes if sure else doubts).append(message)
    else:
        floor = Floor(picture.data == 1, "light")
    mask = _with_marks(floor.mask, marks)
    options = replace(options, start=options.start or typed.start, end=options.end or typed.end)
    rim = border.around_picture(mask)
    layout = Layout("pixels", mask, floor.rule, spots=tuple(rim.openings))
    corners = (0, 0), (mask.shape[1] - 1, mask.shape[0] - 1)
    walled = len(rim.openings) == 2 and rim.open_share <= 0.26
    reading = None
    if walled or not (mask[0, 0] and mask[-1, -1]):
        reading = exact.place_ends(picture, layout, options)
    if reading is None or isinstance(reading.maze, NeedsEndsError):
        # With a closed outer wall, the corners are the first and the last cell inside it.
        inset = int(not rim.openings and not mask[0, 0] and min(mask.shape) > 2)
        first, last = (corners[0][0] + inset, inset), (corners[1][0] - inset, corners[1][1] - inset)
        start = options.start or (last if options.end == first else first)
        end = options.end or (first if start == last else last)
        guessed = [at for at in (start, end) if at not in options.given]
        if all(mask[y, x] for x, y in guessed):
            notes += ["took the missing ends from the corners: top left to bottom right"] * bool(guessed)
            reading = exact.place_ends(picture, layout, replace(options, start=start, end=end))
    assert reading is not None
    if isinstance(maze := reading.maze, Maze):
        return Reading(layout, replace(maze, notes=(*notes, *maze.notes), warnings=(*doubts, *maze.warnings)))
    return reading


def _floor_digit(picture: Picture, given: list[Point], marks: list[Point]) -> tuple[int, str, bool]:
    """The floor's digit, the reason, and whether that is a good one."""
    cells = picture.data
    corners = [(0, 0), (cells.shape[1] - 1, cells.shape[0] - 1)]

    def joins(digit: int, ends: list[Point]) -> bool:
        mask = _with_marks(cells == digit, marks)
        return (
            len(ends) == 2 and all(mask[y, x] for x, y in ends) and bool(reach(mask, ends[0])[ends[1][::-1]])
        )

    wall = _outer_wall(cells, marks)
    under = {int(cells[y, x]) for x, y in given if points.within(picture, (x, y))}
    if len(under) == 1 and not (under == {wall} and min(cells.shape) > 6):
        return under.pop(), "by the given ends", True
    if wall is not None:
        spots = border.around_picture(cells != wall).openings
        openings, sides = [spot.at for spot in spots], {spot.side for spot in spots}
        by_chance = (
            min(cells.shape) < 7
            and not marks
            and not (len(sides) > 1 and joins(1 - wall, openings))
            and joins(wall, corners)
        )
        across = sides in ({"top", "bottom"}, {"left", "right"})
        if not by_chance and (min(cells.shape) >= 5 or marks or across):
            return 1 - wall, "by the border", True
    if not marks and cells[0, 0] == cells[-1, -1]:
        return int(cells[0, 0]), "by the top left and bottom right corners", True
    if len(marks) == 1 and len(free := [at for at in corners if at not in marks]) == 1:
        return int(cells[free[0][::-1]]), "by the corner opposite the mark", True
    if len(joining := [digit for digit in (0, 1) if joins(digit, marks)]) == 1:
        return joining[0], "as only that joins S to E", False
    return int(2 * int(cells.sum()) > cells.size - len(marks)), "as it is the commoner", False


def _with_marks(mask: Mask, marks: list[Point]) -> Mask:
    marked = mask.copy()
    for x, y in marks:
        marked[y, x] = True
    return marked


def _outer_wall(cells: Array, marks: list[Point]) -> int | None:
    """The digit that nearly all the border has, unless that is the floor round a few obstacles."""
    rim = ~_with_marks(np.zeros(cells.shape, bool), marks)
    rim[1:-1, 1:-1] = False
    corners = [0, 0, -1, -1], [0, -1, 0, -1]
    if min(cells.shape) < 3 or not rim[corners].all():
        return None
    wall = round(float(cells[rim].mean()))
    closed = (cells[corners] == wall).all() and (cells[rim] != wall).sum() <= max(2, 0.1 * rim.sum())
    return wall if closed and (cells[1:-1, 1:-1] != wall).mean() >= 0.4 else None
