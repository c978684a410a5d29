"""Markers in an exact maze: a pixel or a cell of another colour."""

from __future__ import annotations

import numpy as np

from mazeimg.core.board import Board
from mazeimg.core.border import median
from mazeimg.core.census import is_strong
from mazeimg.core.landmark import Landmark, role_of
from mazeimg.core.picture import Array, Picture, bands, eight_bit

_GLANCE = 17
"""A floor full of colour shows in one row of so many. The step is odd, to meet the rows of rooms."""
_WIDEST = 3
"""A marker is less than so many corridors across."""
_MOST_AREA = 32
"""More strong colour than so many squares, a corridor or 2 pixels wide, is walls or data."""
_BAR = 2
"""A patch across a corridor that is so many times as long as it is thick may be a door."""
_MOST_MARKERS = 4
"""Two ends and two strays. More colours than this are data or decoration."""
_FLOOR_COLOURS = 4
"""Bare floor, a painted route and two markers. A row with more colours carries data."""


def find(picture: Picture, board: Board) -> list[Landmark]:
    """A few small patches of strong colour, each of its own hue, where the floor otherwise has none."""
    if picture.palette is not None and not np.ptp(picture.palette[:, :3], axis=1).any():
        return []
    most = _MOST_AREA * max(board.corridor, 2) ** 2
    if picture.palette is None and np.count_nonzero(is_strong(picture.data[::_GLANCE])) > most:
        return _odd_cells(picture, board)
    found: list[Array] = []
    for rows in bands(*picture.data.shape[:2]):
        if picture.palette is None:
            strong = is_strong(picture.data[rows])
        else:
            strong = is_strong(picture.palette).take(picture.data[rows])
        if np.count_nonzero(strong) > most:
            return _odd_cells(picture, board)
        ys, xs = np.nonzero(strong) if strong.any() else (np.empty(0, int), np.empty(0, int))
        found.append(np.column_stack([xs, ys + rows.start]))
    places = np.vstack(found)
    colours = eight_bit(picture.rgba(places))[:, :3].astype(int)
    # A hue is the set of channels that lie above the middle of the colour's range, as three bits.
    hues = (colours * 2 > colours.max(axis=1, keepdims=True) + colours.min(axis=1, keepdims=True)) @ (4, 2, 1)
    patches = [(places[hues == hue], colours[hues == hue].mean(axis=0)) for hue in sorted({*hues.tolist()})]
    markers = _as_markers(patches, board)
    if len(markers) > 2 and not {mark.role for mark in markers} >= {"start", "end"}:
        markers = []
    return markers if len(markers) >= 2 else _odd_cells(picture, board) or markers


def _odd_cells(picture: Picture, board: Board) -> list[Landmark]:
    """Markers in a maze whose walls or floor are coloured too: colours that only one cell has."""
    cells = board.map.sample(picture.data)
    middle = np.s_[len(cells) // 2 : len(cells) // 2 + 2]  # Of two rows, one has rooms.
    row = cells[middle][board.floor[middle]]
    if not 0 < len({cell.tobytes() for cell in row}) <= _FLOOR_COLOURS:
        return []
    odd, usual = board.floor.copy(), median(row, axis=0).astype(cells.dtype)
    planes = cells.reshape(*odd.shape, -1)
    differs = np.zeros_like(odd)
    for k, value in enumerate(np.atleast_1d(usual)):
        differs |= planes[..., k] != value
    odd &= differs
    if is_painted := np.count_nonzero(odd) > 2:
        others = planes[odd]  # The commonest other colour may be a route that is painted in.
        odd[odd] = (others != median(others, axis=0)).any(axis=1)
    if np.count_nonzero(odd) != 2:
        return []
    places = board.map.to_pixels(np.argwhere(odd)[:, ::-1])
    found = _as_markers(list(zip(places[:, None], eight_bit(picture.rgba(places)), strict=True)), board)
    is_tinted = all(np.ptp(mark.colour or 0) for mark in found)  # A grey cell is more likely a wall.
    return (
        found
        if (is_tinted and not is_painted) or {landmark.role for landmark in found} == {"start", "end"}
        else []
    )


def _as_markers(patches: list[tuple[Array, Array]], board: Board) -> list[Landmark]:
    if len(patches) > _MOST_MARKERS or any(
        np.ptp(places, axis=0).max() >= _WIDEST * board.corridor for places, _ in patches
    ):
        return []
    markers = []
    for places, colour in patches:
        x, y = places[len(places) // 2] if board.is_pixels else places.mean(axis=0)
        cell = board.cell((int(x), int(y)))
        markers.append(Landmark(cell, "marker", role_of(colour.tolist()), colour=tuple(map(int, colour[:3]))))
    extents = [sorted(np.ptp(places, axis=0) + 1) for places, _ in patches]
    are_bars = all(long >= max(board.corridor, _BAR * short) for short, long in extents)
    if are_bars and len(markers) == 2 and {landmark.role for landmark in markers} != {"start", "end"}:
        markers[0] = markers[0]._replace(doubt="took two coloured bars as the ends, which may be doors")
    return markers if len({landmark.at for landmark in markers}) == len(markers) else []
