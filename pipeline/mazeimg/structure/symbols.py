"""The places that may be a typed grid's ends: its markers, then its openings, then its corners."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from mazeimg.core.board import Board
from mazeimg.core.doubt import Doubt
from mazeimg.core.landmark import Landmark, Role
from mazeimg.core.mapping import Identity
from mazeimg.core.options import Options, Place
from mazeimg.core.picture import Mask, Point
from mazeimg.core.points import show
from mazeimg.core.reading import SymbolReading
from mazeimg.core.typed import BLANK
from mazeimg.lattice import typed as typed_lattice
from mazeimg.lattice.typed import Lattice
from mazeimg.structure import border

_MOST_OPEN = 0.26
"""A border with more floor is no outer wall. The two openings of a maze of one room are just under it."""
_BESIDE = 1.5
"""An end this near an opening is in it."""
_ARROW = 3
"""How many characters an arrow such as `-->` takes, which points at an opening from outside."""
_SMALL = 25
"""In a grid of so few cells, two open ones side by side are two exits."""
_ROLES: tuple[Role, Role] = ("start", "end")
_Known = dict[Role, Point | None]
"""The ends that are marked or given, each with its cell, or with None where it is given by name."""


def board_of(reading: SymbolReading, options: Options) -> Board:
    """The board of a grid of symbols."""
    board = Board(
        reading.floor,
        reading.map,
        reading.rule,
        reading.map.size[0] / reading.floor.shape[1],
        reading.marks,
        by_cell=isinstance(reading.map, Identity) or options.cell != 1,
        symbols=reading.symbols,
        notes=reading.notes,
        doubts=reading.doubts,
    )
    if not reading.may_show_ends:
        return board
    rooms = typed_lattice.find(board.floor) if board.is_pixels else None
    if rooms is not None and options.cell == "room":
        board = rooms.applied(board)
    board = placed(board, rooms, options)
    if reading.named_places and not reading.marks and options.start is options.end is None:
        board = checked(board, reading.named_places)
    return board


def placed(board: Board, rooms: Lattice | None, options: Options) -> Board:
    """The candidate with its spots. Those that are not to be taken unasked are spare."""
    rim = _outer_wall(board)
    walled = rim.open_share <= _MOST_OPEN
    openings = [_at_corner(landmark, board.floor) if walled else landmark for landmark in rim.openings]
    landmarks = list(board.landmarks)
    weak = bool(landmarks) and all(mark.doubt for mark in landmarks)
    if (
        weak
        and not {landmark.at for landmark in landmarks} & set(_cells(openings))
        and walled
        and len(openings) == 2
    ):
        left_out = f"{landmarks[0].word!r} stands out, but was not taken as an end"
        openings = [openings[0]._replace(doubt=left_out), openings[1]]
        landmarks = [landmark._replace(spare=True) for landmark in landmarks]
    marked: _Known = {landmark.role: landmark.at for landmark in landmarks if not landmark.spare}
    given: _Known = {
        role: None if isinstance(place, str) else board.cell(place)
        for role, place in zip(_ROLES, (options.start, options.end), strict=True)
        if place is not None
    }
    board = _sealed(board, rim, [at for at in (*marked.values(), *given.values()) if at])
    if isinstance(options.end, str) and options.end.lower() == "exit":
        start = given.get("start") or marked.get("start") or _symbol_at(board, options.start)
        return replace(board, landmarks=(*landmarks, *_exits(board.floor, openings, walled, start)))

    # A place that is given by name is found among the spots, and so is the number of a candidate.
    by_name = None in given.values() or len(given) == len(_ROLES)
    site = _Site(board, rim, openings, rooms)
    found = None if by_name or not given else site.missing_ends(marked | given)
    chosen, note = found or site.missing_ends(marked) or (site.free(marked), "")
    if found and not set(given.values()) & {at for role, at in marked.items() if role not in given}:
        landmarks = [
            landmark._replace(spare=landmark.spare or landmark.role in given) for landmark in landmarks
        ]
    taken = {landmark.at for landmark in (*landmarks, *chosen)}
    spare = [landmark._replace(spare=True) for landmark in openings if landmark.at not in taken]
    landmarks += [
        landmark._replace(extent=()) if landmark.kind == "opening" else landmark
        for landmark in (*chosen, *spare)
    ]
    notes = [note] if note and len(marked | given) < len(_ROLES) else []
    return replace(board, landmarks=tuple(landmarks), notes=(*board.notes, *notes))


def checked(board: Board, named: Sequence[Point]) -> Board:
    """With a doubt, unless the places that the text names are its ends, in either order and from 0 or 1."""
    ends = [
        board.pixel(at) for at in _cells([landmark for landmark in board.landmarks if not landmark.spare])
    ]
    spelled = {(x + first, y + first)[::order] for x, y in ends for first in (0, 1) for order in (1, -1)}
    if spelled.issuperset(named):
        return board
    doubt = f"the text names {' and '.join(map(show, named))}, perhaps row first, but the ends were guessed"
    message = f"{doubt}; --start X,Y and --end X,Y give them"
    return replace(board, doubts=(*board.doubts, Doubt("ends", message)))


class _Site(NamedTuple):
    """Where ends that nothing marks are looked for."""

    board: Board
    rim: border.Border
    openings: list[Landmark]
    rooms: Lattice | None

    def free(self, known: _Known) -> list[Landmark]:
        """The openings that no known end is in."""
        points = [at for at in known.values() if at]
        return [landmark for landmark in self.openings if not any(_is_at(landmark, at) for at in points)]

    def missing_ends(self, known: _Known) -> tuple[list[Landmark], str] | None:
        """The spots to choose the other ends from, and a note. None where nothing tells them."""
        floor, missing = self.board.floor, [role for role in _ROLES if role not in known]
        if not missing:
            return [], ""
        if not self.openings and self.rooms and (mouse := self.rooms.mouse_ends(self.board)):
            start, (goal, *others) = self.board.cell(mouse[0]), map(self.board.cell, mouse[1])
            landmarks = [
                Landmark(start, "marker", "start"),
                Landmark(goal, "marker", "end", extent=tuple(others)),
            ]
            note = "a micromouse maze: the start is at the bottom left, and the goal in the centre"
            return [landmark for landmark in landmarks if landmark.role in missing], note
        walled = self.rim.open_share <= _MOST_OPEN and len(self.openings) == 2
        if walled or not (floor[0, 0] and floor[-1, -1]):
            free, sides = self.free(known), Counter(landmark.side for landmark in self.openings)
            if len(missing) in (len(free), sum(sides[landmark.side] == 1 for landmark in free)):
                return (free if len(free) == len(missing) else self.openings), ""
        corners = _corners(floor, self.rim, missing, known)
        return (
            (corners, "took the missing ends from the corners: top left to bottom right") if corners else None
        )


def _symbol_at(board: Board, place: Place | None) -> Point | None:
    cells = np.argwhere(board.symbols == place)[:1].tolist() if isinstance(place, str) else []
    return (cells[0][1], cells[0][0]) if cells else None


def _outer_wall(board: Board) -> border.Border:
    """The grid's own border, or that of its walls where only blanks and markers lie beyond them."""
    floor, whole = board.floor, border.around_picture(board.floor)
    box = border.box_of_walls(floor)
    if whole.open_share <= _MOST_OPEN or min(floor[box].shape) < 3 or board.symbols is None:
        return whole
    inner = border.along(floor, box)
    beyond = board.symbols[inner.outside(floor.shape)]
    bare = np.count_nonzero(beyond != BLANK) <= 2 * _ARROW
    marked = all(
        inner.holds(at) or any(math.dist(at, landmark.at) <= _ARROW + 1 for landmark in inner.openings)
        for at in (mark.at for mark in board.landmarks)
    )
    return inner if inner.open_share <= _MOST_OPEN and inner.openings and bare and marked else whole


def _at_corner(opening: Landmark, floor: Mask) -> Landmark:
    """A gap of two cells has no middle. Where one of them is the first or the last corner, it is that."""
    corners = (0, 0), (floor.shape[1] - 1, len(floor) - 1)
    if len(opening.extent) == 1 and opening.extent[0] in corners:
        return opening._replace(at=opening.extent[0], extent=(opening.at,))
    return opening


def _cells(landmarks: list[Landmark]) -> list[Point]:
    return [at for landmark in landmarks for at in (landmark.at, *landmark.extent)]


def _is_at(opening: Landmark, point: Point) -> bool:
    return point in opening.extent or math.dist(point, opening.at) <= _BESIDE


def _sealed(board: Board, rim: border.Border, points: list[Point]) -> Board:
    """With the margin as the outside, but for the way from an end out there to its opening."""
    if not (outside := rim.outside(board.floor.shape)).any():
        return board
    for point in (at for at in points if not rim.holds(at)):
        gate = min(_cells(rim.openings), key=lambda at: math.dist(at, point))
        (left, right), (top, bottom) = (sorted(pair) for pair in zip(point, gate, strict=True))
        outside[top : bottom + 1, left : right + 1] = False
    return replace(board, outside=lambda: outside)


def _exits(floor: Mask, openings: list[Landmark], walled: bool, start: Point | None) -> list[Landmark]:
    """The gap that the start is in is no exit. With no outer wall, every other cell of the border is one."""
    if walled and floor.size > _SMALL:
        return [
            landmark._replace(at=start, extent=()) if start in landmark.extent else landmark
            for landmark in openings
        ]
    rim = floor.copy()
    rim[1:-1, 1:-1] = False
    return [Landmark((x, y), "opening") for y, x in np.argwhere(rim).tolist()]


def _corners(floor: Mask, rim: border.Border, missing: list[Role], known: _Known) -> list[Landmark]:
    """With a closed outer wall, the corners are the first and the last cell inside it."""
    inset = int(not rim.openings and not floor[0, 0] and min(floor.shape) > 2)
    first, last = (inset, inset), (floor.shape[1] - 1 - inset, len(floor) - 1 - inset)
    start = known.get("start") or (last if known.get("end") == first else first)
    corners = {"start": start, "end": first if start == last else last}
    landmarks = [Landmark(corners[role], "marker", role) for role in missing]
    return landmarks if all(floor[landmark.at[::-1]] for landmark in landmarks) else []
