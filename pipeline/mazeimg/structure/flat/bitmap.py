"""The board of a floor that the user chose, pixel for pixel. Nothing in it is mended or moved."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from mazeimg.core import border, texture
from mazeimg.core.board import WIDE, Board, Likeness
from mazeimg.core.doubt import Doubt
from mazeimg.core.options import Options
from mazeimg.core.passable import Floor
from mazeimg.core.picture import Array, Mask, describe_colour
from mazeimg.core.points import rounded
from mazeimg.core.reading import PixelReading
from mazeimg.lattice import exact as lattice
from mazeimg.structure import outer_wall
from mazeimg.structure.flat import polarity

_FIELD_CORRIDORS = 50
"""An open field has no corridors. Its route is drawn as if so many spanned the picture."""
DITHERED = Likeness(trust=0.4)
"""Any fair reading as a drawing beats this."""


def board_of(reading: PixelReading, options: Options) -> Board:
    """The board of a bitmap, with a doubt where its ends lie on what looks like a maze's walls."""
    board, other = of_floor(reading.floor, options), reading.other_tone
    doubts = (*reading.doubts, *board.doubts)
    if other is not None and texture.is_dithered(board.floor):
        return replace(board, likeness=DITHERED, doubts=doubts)
    if other is not None and _are_walls_of_a_maze(board.floor, not other.light):
        doubts = (on_the_walls(other.wall, other.rules[0], options), *doubts)
    return replace(board, doubts=doubts)


def of_floor(floor: Floor, options: Options) -> Board:
    """The board of these pixels. Only the outside of a maze with two ways in is closed."""
    mask, corridor = floor.mask, texture.corridor_width(floor.mask)
    board, wall = Board.of_pixels(*floor), outer_wall.find(mask, corridor, options.given)
    if wall is None:
        width = max(1, min(corridor, max(mask.shape) // _FIELD_CORRIDORS))
        return replace(board, corridor=width, landmarks=tuple(border.around_picture(mask).openings))
    board = replace(
        board, corridor=corridor, landmarks=tuple(wall.openings), doubts=(*_cracks(mask, corridor),)
    )
    if wall.outside is None or len(wall.openings) < 2 or options.allow_outside:
        return board  # With one opening, nothing is gained by leaving.
    if (outside := wall.letting_in(options.given, corridor)) is not None:
        return replace(board, outside=outside.view)
    message = (
        "an end is outside the maze, and at none of its openings, so the route may go round "
        "the maze. Give a point in an opening, or --allow-outside if this is meant"
    )
    far = next(end for end in options.given if wall.letting_in([end], corridor) is None)
    return replace(board, doubts=(*board.doubts, Doubt("outside", message, far)))


def on_the_walls(floor: Array, other_rule: str, options: Options) -> Doubt:
    message = (
        f"both ends are on {describe_colour(floor)}, so that is taken for the floor, but it looks like "
        f"the maze's walls. If it is, move the ends, or give --passable {other_rule!r}"
    )
    return Doubt("polarity", message, options.given[0])


def _cracks(mask: Mask, corridor: int) -> Iterator[Doubt]:
    """A doubt where thin walls leave out their posts, so that pixels connect that no corridor does."""
    if corridor >= WIDE and (grid := lattice.find(mask)) is not None:
        cells = grid.sample(mask)
        walls = np.pad(~cells, 1)
        in_line = (walls[:-2, 1:-1] & walls[2:, 1:-1]) | (walls[1:-1, :-2] & walls[1:-1, 2:])
        cracks = np.argwhere((cells > lattice.mend_posts(cells, grid)) & in_line)
        if len(cracks):
            message = (
                "the walls have cracks at their corners, which the route may use. --cell auto closes them"
            )
            yield Doubt("cracks", message, rounded(grid.to_pixels(cracks[:1, ::-1])[0]))


def _are_walls_of_a_maze(mask: Mask, light: bool) -> bool:
    """Whether the other colour is plainly a maze's floor, and this one less so."""
    own = polarity.oddness(mask, border.around_walls(mask), light)
    if own < polarity.TYPICAL:
        return False
    other = ~mask
    if texture.floor_share(other) < border.MAZE_FLOOR or texture.flaws(other).pieces > polarity.FEW_PIECES:
        return False
    if outer_wall.find(other, texture.corridor_width(other)) is None:
        return False
    rectangle = border.around_walls(other)
    has_outline = not border.encloses(other, rectangle)
    return has_outline or polarity.oddness(other, rectangle, not light) < min(own, polarity.PLAIN)
