"""From an exact floor to a candidate: its outer wall, its openings and its markers."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from mazeimg.core.board import Board
from mazeimg.core.landmark import Landmark
from mazeimg.core.mapping import Edges, Identity
from mazeimg.core.options import Options
from mazeimg.core.passable import Floor
from mazeimg.core.picture import Mask, Picture
from mazeimg.lattice import exact as lattice
from mazeimg.readers.exact import floors, outline
from mazeimg.readers.exact.markers import find_markers
from mazeimg.structure import border as borders
from mazeimg.structure import texture


def as_it_is(picture: Picture, floor: Floor, options: Options) -> Board:
    """A candidate whose floor is these very pixels, or the cells that `--cell` asks for."""
    grid = lattice.asked_for(picture.size, options.cell)
    if options.cell in ("auto", "room"):
        grid = lattice.find(floor.mask)
    if grid is not None:
        floor = floor._replace(mask=grid.sample(floor.mask))
    board = survey(picture, floor, options, grid, mend=False)
    if grid is None and has_room_for_a_drawing(picture) and not texture.is_thin(floor.mask):
        from mazeimg.readers.drawing import measuring

        return replace(measuring.measured(board), by_cell=False)
    return board


def has_room_for_a_drawing(picture: Picture) -> bool:
    return max(picture.size) >= floors.TINY and min(picture.size) >= floors.NARROW


def survey(picture: Picture, floor: Floor, options: Options, grid: Edges | None, mend: bool = True) -> Board:
    """`floor` is on `grid`, where there is one. With `mend`, a marker that was taken for wall is floor."""
    mask = floor.mask
    corridor = 1 if grid is None else lattice.corridor_width(mask, grid)
    rooms = lattice.a_room(mask, grid) if grid is not None and options.cell == "room" else None
    board = Board(
        mask, grid or Identity(mask.shape), floor.rule, corridor, by_cell=options.cell != 1, rooms=rooms
    )
    border, outside = _outer_wall(board, options, any_shape=mend)
    sealed = board if outside is None or not mend else replace(board, floor=mask > outside())
    markers = find_markers(picture, sealed)
    if len(markers) == 1 and len(border.openings) > 1:
        markers = [markers[0]._replace(spare=True)]
    if on_walls := [landmark.at for landmark in markers if not sealed.floor[landmark.at[::-1]]]:
        if mend and all(map(border.holds, on_walls)) and not markers[0].spare:
            mask = mask.copy()
            mask[tuple(np.array(on_walls).T[::-1])] = True
        else:
            markers = [landmark for landmark in markers if landmark.at not in on_walls]
    landmarks: tuple[Landmark, ...] = (*markers, *border.openings)
    return replace(board, floor=mask, landmarks=landmarks, outside=outside)


def _outer_wall(
    board: Board, options: Options, any_shape: bool
) -> tuple[borders.Border, Callable[[], Mask] | None]:
    """The border with the maze's openings, and what computes the outside, if there is any."""
    mask = board.floor
    border = borders.around_walls(mask)
    lacks_openings = len(border.openings) < 2
    is_obstacle = lacks_openings and not all(border.holds(board.cell(at)) for at in options.given)
    if borders.encloses(mask, border) and not is_obstacle:
        if lacks_openings and texture.is_thin(mask[border.box]):
            border = border._replace(openings=max(border.openings, borders.dead_ends(mask), key=len))
        return border, partial(border.outside, mask.shape) if mask[border.box].size < mask.size else None
    if any_shape and not is_obstacle and (shaped := outline.of_thin(mask)):
        return border._replace(openings=shaped.openings), shaped.outside.view
    return borders.around_picture(mask), None
