"""The ends that convention gives a maze which shows none: its first cell and its last."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mazeimg.core import border
from mazeimg.core.board import AS_GOOD, POOR, Board
from mazeimg.core.landmark import Landmark, Role
from mazeimg.core.options import Options
from mazeimg.core.picture import Mask, Point

DOUBT = "the picture doesn't show both ends, so took its corners"
"""The doubt about corners in a picture, where an end may have been missed. Typed ones have none."""
ROLES: tuple[Role, Role] = ("start", "end")
Known = dict[Role, Point | None]
"""The ends that are marked or given, each with its cell, or with None where it is given by name."""


def landmarks(floor: Mask, box: border.Window, known: Known) -> list[Landmark]:
    """The missing ends at the top left and the bottom right of a box. None at all unless they are floor."""
    rows, columns = box
    first, last = (columns.start, rows.start), (columns.stop - 1, rows.stop - 1)
    start = known.get("start") or (last if known.get("end") == first else first)
    at = {"start": start, "end": first if start == last else last}
    corners = [Landmark(at[role], "corner", role) for role in ROLES if role not in known]
    return corners if all(floor[corner.at[::-1]] for corner in corners) else []


def of_closed_picture(board: Board, others: Sequence[Board], options: Options) -> Board | None:
    """The board of a plain, closed maze with ends in its corner rooms, as in a typed one. Else None.

    No reading as good may show an end.
    """
    seen = (each for other in others if other.quality >= AS_GOOD * board.quality for each in other.landmarks)
    if options.start or options.end or board.quality < POOR or not all(each.spare for each in seen):
        return None
    cells: Board | None = board
    if board.span > 1:
        from mazeimg.lattice.cells import on_cells

        cells = on_cells(board)
    if cells is None or not (floor := cells.floor & cells.inside()).any() or floor[0, 0]:
        return None
    found = [
        corner._replace(at=board.cell(cells.pixel(corner.at)), doubt=DOUBT)
        for corner in landmarks(floor, border.box_of_walls(np.logical_not(floor)), {})
    ]
    unused = (each._replace(strength=0) for each in board.landmarks)
    return replace(board, landmarks=(*found, *unused)) if found else None
