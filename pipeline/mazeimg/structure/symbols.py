"""The board of a grid of symbols. Beside markers and openings, its ends may be an array's two corners."""

from __future__ import annotations

import math
from dataclasses import replace

import numpy as np

from mazeimg.core import border
from mazeimg.core.board import Board, Likeness
from mazeimg.core.landmark import Landmark
from mazeimg.core.options import Options
from mazeimg.core.picture import Mask, Point
from mazeimg.core.reading import SymbolReading
from mazeimg.core.typed import BLANK, MOUSE_NOTE, cells_of, true_cells
from mazeimg.lattice import typed as typed_lattice
from mazeimg.structure import corners, names, outer_wall
from mazeimg.structure.corners import ROLES, Known

_ARROWS = 6
"""How many characters two arrows such as `-->` take, which point at the openings from outside."""
_SMALL = 25
"""In a grid of so few cells, two open ones side by side are two exits."""


def board_of(reading: SymbolReading, options: Options) -> Board:
    """The board with its outer wall and its landmarks."""
    board = Board(
        reading.floor,
        reading.map,
        reading.rule,
        reading.map.size[0] / reading.floor.shape[1],
        reading.marks,
        by_cell=not reading.is_enlarged or options.cell != 1,
        bridges=reading.bridges,
        symbols=reading.symbols,
        roles=reading.roles,
        likeness=Likeness(trust=reading.trust),
        notes=reading.notes,
        doubts=reading.doubts,
    )
    if not reading.may_show_ends:
        return board
    rooms = typed_lattice.find(board.floor, board.symbols) if board.is_pixels else None
    if rooms is not None and options.cell == "room":
        board = rooms.applied(board)
    known: Known = {mark.role: mark.at for mark in board.landmarks}
    for role, place in zip(ROLES, (options.start, options.end), strict=True):
        if place is not None:
            known[role] = _cell_of(board, place)
    board, openings, is_walled = _walled(board, [at for at in known.values() if at])
    missing = [role for role in ROLES if role not in known]
    if options.end is not None and names.is_exit(options.end):
        more = _exits(board.floor, openings, is_walled, known.get("start"))
    elif missing and not openings and rooms and (mouse := rooms.mouse_ends(board)):
        more = [mark for mark in mouse if mark.role in missing]
        board = replace(board, notes=(*board.notes, MOUSE_NOTE))
    else:
        more = _openings_or_corners(board, openings, is_walled, known)
    if not board.is_pixels:
        more = [each._replace(doubt=corners.DOUBT) if each.kind == "corner" else each for each in more]
    return replace(board, landmarks=(*board.landmarks, *more))


def _cell_of(board: Board, place: Point | str) -> Point | None:
    """The cell of a given pixel or symbol. None for any other name."""
    if not isinstance(place, str):
        return board.cell(place)
    return None if board.symbols is None else next(iter(cells_of(board.symbols, place)), None)


def _walled(board: Board, ends: list[Point]) -> tuple[Board, list[Landmark], bool]:
    """The board with its margin sealed, its openings, and whether they are in an outer wall.

    A typed margin is blank, but for arrows and the ends. Tiles have no blank, so any open one will do.
    Without a margin, the grid's edge is the outer wall or is open.
    """
    assert board.symbols is not None
    floor, edge = board.floor, border.around_picture(board.floor)
    if edge.open_share > border.MOSTLY_CLOSED and min(floor.shape) >= 3:
        inner = border.along(floor, border.box_of_walls(floor))
        is_bare = np.count_nonzero(board.symbols[inner.outside(floor.shape)] != BLANK) <= _ARROWS
        is_bare |= not board.is_pixels
        wall = outer_wall.of_rectangle(floor, inner)
        is_wall = 0 < inner.open_share <= border.MOSTLY_CLOSED and min(floor[inner.box].shape) >= 3
        if is_bare and is_wall and wall.outside and (outside := wall.letting_in(ends)) is not None:
            return replace(board, outside=outside.view), wall.openings, True
    return board, edge.openings, edge.open_share <= border.MOSTLY_CLOSED


def _openings_or_corners(
    board: Board, openings: list[Landmark], is_walled: bool, known: Known
) -> list[Landmark]:
    """The openings, or the corners of an array that is open at both or has no free opening."""
    floor = board.floor
    inset = int(not openings and not floor[0, 0] and min(floor.shape) > 2)
    first, last = (inset, inset), (floor.shape[1] - 1 - inset, len(floor) - 1 - inset)
    found = corners.landmarks(floor, np.s_[inset : last[1] + 1, inset : last[0] + 1], known)
    if is_walled:  # A gap of two cells has no middle. Where one of them is a corner, it is that.
        ends = (first,), (last,)
        openings = [o._replace(at=o.extent[0], extent=(o.at,)) if o.extent in ends else o for o in openings]
    free = [each for each in openings if not any(at and _is_in(each, at) for at in known.values())]
    is_field = floor[0, 0] and floor[-1, -1] and board.outside is None
    is_field &= not (is_walled and len(openings) == 2)
    if not found or (free and not is_field):
        return openings
    return [*found, *(opening._replace(strength=0) for opening in openings)]


def _is_in(opening: Landmark, cell: Point) -> bool:
    return cell in opening.extent or math.dist(cell, opening.at) < 2


def _exits(floor: Mask, openings: list[Landmark], walled: bool, start: Point | None) -> list[Landmark]:
    """The openings, with the start's own at the start. With no outer wall, each open cell of the border."""
    if walled and floor.size > _SMALL:
        return [each._replace(at=start, extent=()) if start in each.extent else each for each in openings]
    return [Landmark(at, "opening") for at in true_cells(floor & border.rim_mask(floor.shape))]
