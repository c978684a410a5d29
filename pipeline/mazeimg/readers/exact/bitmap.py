"""A picture in two flat colours with both ends on one of them: that colour is the floor, pixel for pixel."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial, reduce
from typing import NamedTuple

import numpy as np

from mazeimg.core.board import WIDE, Board
from mazeimg.core.doubt import Doubt
from mazeimg.core.landmark import Landmark
from mazeimg.core.mapping import Identity
from mazeimg.core.options import Options
from mazeimg.core.passable import Floor, apply
from mazeimg.core.picture import Array, Mask, Picture, Point, describe_colour
from mazeimg.core.points import around, rounded
from mazeimg.lattice import exact as lattice
from mazeimg.readers.exact import colours, outline, polarity
from mazeimg.readers.exact.colours import Census
from mazeimg.readers.exact.markers import find_markers
from mazeimg.structure import border as borders
from mazeimg.structure import texture

_LEAST_LENGTH, _LEAST_FLOOR = 7, 15
"""The floor of the smallest maze, of 3x3 rooms, in squares a corridor wide and in pixels."""
_MOST_OPEN = 0.18
"""The open share of that maze's outer wall, where the wall is a thin line."""
_AT_AN_OPENING = 3.5
"""An end so many corridors outside an opening belongs to it. That takes in an arrow or a word."""
_FIELD_CORRIDORS = 50
"""An open field has no corridors. Its route is drawn as if so many spanned the picture."""
_BESIDE = 2
"""An end in a maze, or at its opening, has a wall within so many corridors."""
_PAGE_MAZE = 6
"""A maze among other things is at least so many corridors across."""
_LEAST_THIRD = 0.01
"""A third colour with less of the picture is marks, and no ground."""


class _OuterWall(NamedTuple):
    openings: list[Landmark]
    outside: Callable[[], Mask] | None


def colour_of_ends(picture: Picture, options: Options) -> Array | None:
    """The colour that both ends were given on, if it is the same."""
    ends = np.array(options.given)
    if len(ends) < 2 or (ends < 0).any() or (ends >= picture.size).any():
        return None
    first, last = picture.rgba(ends)
    return first if np.array_equal(first, last) else None


def pixels_of(picture: Picture, colour: Array) -> Mask:
    def is_it(values: Array) -> Array:
        return np.asarray(
            reduce(np.logical_and, (values[..., k] == colour[k] for k in range(values.shape[-1])))
        )

    return apply(is_it, picture)


def of_two_colours(picture: Picture, found: Census, floor: Array, options: Options) -> Board | None:
    """None unless the picture has no more than one colour besides `floor`."""
    mask = pixels_of(picture, floor)
    y, x = divmod(int(mask.argmin()), mask.shape[1])
    wall = picture.rgba(np.array([(x, y)]))[0]
    if mask[y, x]:
        return _candidate(mask, colours.equal_to(floor, found), options)
    is_one_bit = picture.palette is not None and len(picture.palette) == 2
    if not is_one_bit and np.count_nonzero(mask) + np.count_nonzero(pixels_of(picture, wall)) < mask.size:
        return None
    both = Census(np.array([floor, wall]), np.array([0.5, 0.5]))
    own, other = sorted(colours.sides(picture, both), key=lambda side: np.array_equal(side.wall, floor))
    board = _candidate(mask, own.rules[0], options)
    if not _are_walls_of_a_maze(mask, own.light):
        return board
    return replace(board, doubts=(on_the_walls(floor, other.rules[0], options), *board.doubts))


def on_the_walls(floor: Array, other_rule: str, options: Options) -> Doubt:
    message = (
        f"both ends are on {describe_colour(floor)}, so that is taken for the floor, but it looks like "
        f"the maze's walls. If it is, move the ends, or give --passable {other_rule!r}"
    )
    return Doubt("polarity", message, options.given[0])


def of_three_colours(picture: Picture, found: Census, floor: Array | None, options: Options) -> Board | None:
    """A map with ground of a third colour, such as the unknown. That is wall, with a doubt."""
    if floor is None or len(found.colours) != 3 or found.shares[2] < _LEAST_THIRD:
        return None
    if len(others := found.colours[(found.colours != floor).any(axis=1)]) != 2:
        return None
    wall, third = sorted(others, key=lambda colour: -abs(colour.astype(int) - floor).sum())
    board = _candidate(pixels_of(picture, floor), colours.equal_to(floor, found), options)
    message = (
        f"took {describe_colour(third)} for wall, since the ends are on {describe_colour(floor)}. "
        f"--passable 'not ({colours.equal_to(wall, found)})' walks on it"
    )
    return replace(board, doubts=(Doubt("doors", message), *board.doubts), final=False)


def of_field(picture: Picture, floor: Floor, options: Options) -> Board | None:
    """Obstacles in a field, whose ends are given or marked by single pixels. None for a walled maze."""
    markers = find_markers(picture, Board.of_pixels(*floor))
    markers = [landmark for landmark in markers if floor.mask[landmark.at[::-1]]]
    if len(options.given) + len(markers) < 2 or _outer_wall(floor.mask, texture.corridor_width(floor.mask)):
        return None
    field = _candidate(*floor, options)
    return replace(field, landmarks=(*markers, *field.landmarks), final=False)


def _candidate(mask: Mask, rule: str, options: Options) -> Board:
    corridor = texture.corridor_width(mask)
    wall = _outer_wall(mask, corridor)
    may_be_a_page = wall is None or (not wall.openings and corridor >= WIDE and lattice.of_maze(mask) is None)
    if may_be_a_page and (on_page := _on_a_page(mask, corridor, options.given)):
        wall, corridor = on_page
    if wall is None:
        width = max(1, min(corridor, max(mask.shape) // _FIELD_CORRIDORS))
        return Board(
            mask,
            Identity(mask.shape),
            rule,
            corridor=width,
            landmarks=tuple(borders.around_picture(mask).openings),
        )
    board = Board(
        mask, Identity(mask.shape), rule, corridor, tuple(wall.openings), doubts=(*_cracks(mask, corridor),)
    )
    if wall.outside is None or len(wall.openings) < 2 or options.allow_outside:
        return board  # With one opening, nothing is gained by leaving.
    outside = wall.outside()
    for end in [at for at in options.given if outside[at[::-1]]]:
        opening = min((landmark.at for landmark in wall.openings), key=partial(math.dist, end))
        if math.dist(opening, end) > _AT_AN_OPENING * corridor:
            message = (
                "an end is outside the maze, and at none of its openings, so the route may go round "
                "the maze. Give a point in an opening, or --allow-outside if this is meant"
            )
            return replace(board, doubts=(*board.doubts, Doubt("outside", message, end)))
        outside[_apron(end, opening, corridor)] = False
    return replace(board, outside=outside.view)


def _apron(end: Point, opening: Point, corridor: int) -> borders.Box:
    """The part of the outside over which an end gets to its opening, with room to pass an arrow."""
    columns, rows = (
        slice(max(min(pair) - corridor // 2, 0), max(pair) + corridor // 2 + 1)
        for pair in zip(end, opening, strict=True)
    )
    return rows, columns


def _outer_wall(mask: Mask, corridor: int) -> _OuterWall | None:
    """The outer wall of a maze, of any shape. A frame round the maze is part of the outside."""
    border = borders.around_walls(mask)
    inner = mask[border.box]
    page = borders.within_frame(mask, border.box)
    if page and (framed := _in_box(mask, page, corridor)):
        return framed
    is_large = np.count_nonzero(texture.sample(inner)) >= _LEAST_FLOOR and _is_long(inner, corridor)
    if is_large and border.open_share <= _MOST_OPEN and borders.encloses(mask, border):
        return _OuterWall(
            border.openings, partial(border.outside, mask.shape) if inner.size < mask.size else None
        )
    shaped = outline.find(mask, corridor)
    return shaped and _OuterWall(shaped.openings, shaped.outside.view)


def _in_box(mask: Mask, box: borders.Box, corridor: int) -> _OuterWall | None:
    """The outer wall of a maze in one part of the picture. All the rest is outside."""
    shaped = outline.find(np.pad(mask[box], outline.MARGIN, constant_values=True), corridor)
    if shaped is None:
        return None
    outside = np.ones_like(mask)
    outside[box] = shaped.outside[outline.MARGIN : -outline.MARGIN, outline.MARGIN : -outline.MARGIN]
    top, left = (part.start - outline.MARGIN for part in box)
    moved = [
        Landmark((landmark.at[0] + left, landmark.at[1] + top), "opening") for landmark in shaped.openings
    ]
    return _OuterWall(moved, outside.view)


def _on_a_page(mask: Mask, corridor: int, ends: list[Point]) -> tuple[_OuterWall, int] | None:
    """The outer wall and the corridor width of a maze among other things: it is the walls beside the ends."""
    if corridor < WIDE or not ends:
        return None
    from mazeimg.core.masks import Components

    walls = Components.of(~mask)
    beside = np.unique(
        np.concatenate([walls.labels[around(end, _BESIDE * corridor)].ravel() for end in ends])
    )
    boxes = walls.boxes[beside[walls.sizes[beside] >= _PAGE_MAZE * corridor]]
    if not len(boxes):
        return None
    (left, top), (right, bottom) = boxes[:, :2].min(axis=0), (boxes[:, :2] + boxes[:, 2:]).max(axis=0)
    box = slice(int(top), int(bottom)), slice(int(left), int(right))
    width = texture.corridor_width(mask[box])
    is_cut = min(left, top) == 0 or right == mask.shape[1] or bottom == mask.shape[0]
    if is_cut or min(mask[box].shape) < _PAGE_MAZE * width:
        return None
    wall = _in_box(mask, box, width)
    return wall and (wall, width)


def _is_long(floor: Mask, corridor: int) -> bool:
    return texture.floor_share(texture.sample(floor)) * floor.size >= _LEAST_LENGTH * corridor**2


def _cracks(mask: Mask, corridor: int) -> Iterator[Doubt]:
    """Where thin walls leave out the posts between them, pixels connect that no corridor does."""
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
    own = polarity.oddness(mask, borders.around_walls(mask), light)
    if own < polarity.TYPICAL:
        return False
    other = ~mask
    if texture.floor_share(other) < borders.MAZE_FLOOR or texture.flaws(other).pieces > polarity.FEW_PIECES:
        return False
    if _outer_wall(other, texture.corridor_width(other)) is None:
        return False
    border = borders.around_walls(other)
    has_outline = not borders.encloses(other, border)
    return has_outline or polarity.oddness(other, border, not light) < min(own, polarity.PLAIN)
