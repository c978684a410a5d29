"""Typed grids: which digit is the floor, and where the ends are when nothing marks them."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from mazeimg.errors import NeedsEndsError
from mazeimg.model import Floor, Layout, Maze, Options, Reading
from mazeimg.picture import Picture, Point
from mazeimg.stages.classify import given_floor
from mazeimg.stages.locate import border, exact, points


def read(picture: Picture, options: Options) -> Reading:
    typed = picture.typed
    assert typed is not None
    marks = [at for at in (typed.start, typed.end) if at is not None]
    notes, doubts = [], []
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
    mask = floor.mask.copy()
    for x, y in marks:
        mask[y, x] = True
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
    rim = np.ones(cells.shape, bool)
    rim[1:-1, 1:-1] = False
    for x, y in marks:
        rim[y, x] = False
    ones = float(cells[rim].mean()) if rim.any() else 0.5
    wall = round(ones)
    inner = cells[1:-1, 1:-1]
    walled = (
        min(ones, 1 - ones) <= 0.26
        and (cells[[0, 0, -1, -1], [0, -1, 0, -1]] == wall).all()
        and (inner != wall).any()
        and (cells[rim] != wall).sum() <= max(2, 0.1 * rim.sum())
    )
    under = {int(cells[y, x]) for x, y in given if points.within(picture, (x, y))}
    if len(under) == 1 and not (
        walled and under == {wall} and inner.size > 16 and (inner != wall).mean() > 0.45
    ):
        return under.pop(), "by the given ends", True
    if walled:
        return 1 - wall, "by the border", True
    if len(marks) < 2 and cells[0, 0] == cells[-1, -1] and not {(0, 0)} & set(marks):
        return int(cells[0, 0]), "by the top left and bottom right corners", True
    return int(cells.mean() > 0.5), "as it is the commoner", False
