"""Typed grids: which digit is the floor, and where the ends are when nothing marks them."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from mazeimg.core.candidate import Candidate, Floor, Spot
from mazeimg.core.doubt import Doubt
from mazeimg.core.errors import UsageError
from mazeimg.core.options import Options
from mazeimg.core.picture import Array, Mask, Picture, Point
from mazeimg.core.rules import given_floor
from mazeimg.readers.exact import border


def fits(picture: Picture, options: Options) -> bool:
    return picture.typed is not None or options.walls is not None


def offer(picture: Picture, options: Options) -> Iterator[Candidate]:
    if (typed := picture.typed) is None:
        raise UsageError("--walls is for typed grids. In a picture, --passable names the floor")
    marks = [at for at in (typed.start, typed.end) if at is not None]
    notes, doubts = [], []
    if options.rule is not None:
        floor = given_floor(picture, options.rule)
    elif typed.digits:
        digit, reason, sure = _floor_digit(picture, [at for at in options.given if at not in marks], marks)
        floor = given_floor(picture, digit)
        message = (
            f"read {digit} as floor and {1 - digit} as wall, {reason}; --passable {1 - digit} swaps them"
        )
        if sure:
            notes.append(message)
        else:
            doubts.append(Doubt("symbols", message))
    else:
        floor = Floor(picture.data == 1, "light")
    mask = _with_marks(floor.mask, marks)
    rim = border.around_picture(mask)
    start, end = options.start or typed.start, options.end or typed.end
    spots = [Spot(at, "marker", "start" if at == typed.start else "end") for at in marks]
    free = [spot for spot in rim.openings if spot.at not in (start, end)]
    walled = len(rim.openings) == 2 and rim.open_share <= 0.26
    if (walled or not (mask[0, 0] and mask[-1, -1])) and len(free) == (start is None) + (end is None):
        spots += free
    elif start is None or end is None:
        inset = int(not rim.openings and not mask[0, 0] and min(mask.shape) > 2)
        first, last = (inset, inset), (mask.shape[1] - 1 - inset, mask.shape[0] - 1 - inset)
        guessed = {"start": last if end == first else first} if start is None else {}
        guessed |= {"end": first if start == last else last} if end is None else {}
        if all(mask[y, x] for x, y in guessed.values()):
            notes.append("took the missing ends from the corners: top left to bottom right")
            spots += [
                Spot(at, "marker", "start" if role == "start" else "end") for role, at in guessed.items()
            ]
        else:
            spots += free
    yield Candidate(
        mask, floor.rule, spots=tuple(spots), by_cell=True, notes=tuple(notes), doubts=tuple(doubts)
    )


def _floor_digit(picture: Picture, given: list[Point], marks: list[Point]) -> tuple[int, str, bool]:
    """The floor's digit, the reason, and whether that is a good one."""
    cells = picture.data
    corners = [(0, 0), (cells.shape[1] - 1, cells.shape[0] - 1)]

    def joins(digit: int, ends: list[Point]) -> bool:
        mask = _with_marks(cells == digit, marks)
        from mazeimg.core.masks import labels_of

        labels = labels_of(mask)
        return len(ends) == 2 and bool(labels[ends[0][::-1]] == labels[ends[1][::-1]] != 0)

    wall = _outer_wall(cells, marks)
    under = {int(cells[y, x]) for x, y in given if 0 <= x < cells.shape[1] and 0 <= y < cells.shape[0]}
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
