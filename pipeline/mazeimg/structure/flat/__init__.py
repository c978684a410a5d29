"""The board of a picture in flat colours.

`trials` tries the rules for the floor, each on its lattice if it has one. `polarity` ranks the two tones,
`markers` finds the odd cells, and `bitmap` takes a floor that the user chose.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from mazeimg.core import border, texture
from mazeimg.core.board import Board, Likeness
from mazeimg.core.mapping import Edges, Identity
from mazeimg.core.options import Options
from mazeimg.core.passable import Floor, given_floor
from mazeimg.core.picture import Picture
from mazeimg.core.reading import FlatReading
from mazeimg.lattice import exact as lattice
from mazeimg.structure import outer_wall
from mazeimg.structure.flat import bitmap, markers, polarity, trials
from mazeimg.structure.flat.trials import Trial

_WITH_MARKERS = 4
"""The colours of walls, floor and two markers."""
_FAIR = Likeness(trust=0.9)
"""A field whose third colour may mean more than is seen here. It is believed if it has a route."""
_DOUBTFUL = Likeness(trust=0.6)
"""A floor that may be a drawing's ink, or a field's obstacles. Any good reading beats it."""


def boards(picture: Picture, reading: FlatReading, options: Options) -> Iterator[Board]:
    """One board, or none where the picture is a drawing."""
    colours, grid = reading.colours, lattice.asked_for(picture.size, options.cell)
    trial = trials.best(picture, colours, reading.tones, grid)
    exact = trial if trial and trial.is_exact else None
    if grid is None and not (exact and exact.is_maze()):
        is_walled = exact and exact.has_outer_wall() and exact.is_thin
        may_hold_data = len(colours.colours) > _WITH_MARKERS or not is_walled
        if may_hold_data and (cells := reading.without_data()):
            yield _on_cells(picture, *cells, options)
            return
        if not is_walled and (of_map := reading.as_a_map()):
            yield replace(bitmap.board_of(of_map, options), likeness=_FAIR)
            return
    if trial is not None:
        swapped = _under_the_ends(picture, reading, trial, options)
        yield from filter(None, [swapped or _of_trial(picture, trial, options)])
    elif grid is not None or not has_room_for_a_drawing(picture):
        yield as_it_is(picture, given_floor(picture, "light"), options)


def _under_the_ends(picture: Picture, reading: FlatReading, best: Trial, options: Options) -> Board | None:
    """The board of the other tone, if both given ends lie on its floor and neither on the best one's.

    In a plain maze whose ends may be moved, they have more likely just missed their corridors.
    """
    ends, colours = options.given, reading.colours
    if len(ends) < 2 or not all(map(Identity(picture.data.shape).covers, ends)) or best.holds(ends):
        return None
    if best.is_maze() and (options.cell == 1 or len(colours.colours) > 2):
        return None
    grid = lattice.asked_for(picture.size, options.cell)
    for tone in reading.tones:
        other = best if best.floor.rule in tone.rules else trials.of_tone(picture, colours, tone, grid)
        fits = other.holds(ends) == len(ends) and (options.cell != 1 or other.is_exact)
        if fits and (board := _of_trial(picture, other, options)):
            doubt = bitmap.on_the_walls(tone.floor, best.floor.rule, options)
            return replace(board, doubts=(doubt,) * best.is_maze())
    return None


def _of_trial(picture: Picture, trial: Trial, options: Options) -> Board | None:
    """The board of an exact maze, of the cells that the user asked for, or of an open field."""
    colours, size_is_given = trial.colours, isinstance(options.cell, int) and options.cell > 1
    shows_cells = options.cell != 1 and trial.grid is not None and trial.is_trusted
    if size_is_given or shows_cells or trial.is_exact:
        board = _on_cells(picture, trial.floor, trial.grid, options)
        if size_is_given or not has_room_for_a_drawing(picture):
            return board
        if len(colours.colours) <= 2:
            return replace(board, likeness=bitmap.DITHERED) if texture.is_dithered(board.floor) else board
        if trial.grid is None and trial.may_be_ink():
            return replace(board, likeness=_DOUBTFUL)
        is_plain = not board.by_pixel or trial.is_maze(polarity.NO_OUTER_WALL)
        if is_plain:
            return board
        is_scarce = texture.floor_share(texture.sample(board.floor)) < border.MAZE_FLOOR
        return replace(board, likeness=_DOUBTFUL if is_scarce and not options.has_rules else _FAIR)
    if options.cell == 1 and colours.is_flat and len(colours.colours) <= _WITH_MARKERS:
        return _of_field(picture, given_floor(picture, trial.floor.rule), options)
    return None


def _of_field(picture: Picture, floor: Floor, options: Options) -> Board | None:
    """The board of obstacles in a field whose ends are given or are single pixels. None for a maze."""
    marks = [mark for mark in markers.find(picture, Board.of_pixels(*floor)) if floor.mask[mark.at[::-1]]]
    if len(options.given) + len(marks) < 2 or outer_wall.find(floor.mask, texture.corridor_width(floor.mask)):
        return None
    field = bitmap.of_floor(floor, options)
    return replace(field, landmarks=(*marks, *field.landmarks), likeness=_FAIR)


def as_it_is(picture: Picture, floor: Floor, options: Options) -> Board:
    """The board whose floor is these very pixels, or the cells that `--cell` asks for."""
    grid = lattice.asked_for(picture.size, options.cell)
    if options.cell in ("auto", "room"):
        grid = lattice.find(floor.mask)
    if grid is not None:
        floor = floor._replace(mask=grid.sample(floor.mask))
    board = _on_cells(picture, floor, grid, options, mend=False)
    if grid is None and has_room_for_a_drawing(picture) and not texture.is_thin(floor.mask):
        from mazeimg.lattice import cells
        from mazeimg.structure import drawn

        board = replace(drawn.measured(board), by_cell=False)
        return (options.cell != 1 and cells.on_cells(board)) or board
    return board


def has_room_for_a_drawing(picture: Picture) -> bool:
    return max(picture.size) >= trials.TINY and min(picture.size) >= trials.NARROW


def _on_cells(
    picture: Picture, floor: Floor, grid: Edges | None, options: Options, mend: bool = True
) -> Board:
    """The board of a floor whose corridors are one element wide, with its outer wall and its markers.

    With `mend`, a marker that was taken for wall is floor.
    """
    mask = floor.mask
    corridor = 1 if grid is None else lattice.corridor_width(mask, grid)
    rooms = lattice.a_room(mask, grid) if grid is not None and options.cell == "room" else None
    board = Board(
        mask, grid or Identity(mask.shape), floor.rule, corridor, by_cell=options.cell != 1, rooms=rooms
    )
    wall = _outer_wall(board, options)
    sealed = board if wall.outside is None or not mend else replace(board, floor=mask > wall.outside())
    marks = markers.find(picture, sealed)
    if on_walls := [mark.at for mark in marks if not sealed.floor[mark.at[::-1]]]:
        is_needed = len(marks) > 1 or len(wall.openings) < 2
        if mend and is_needed and not (wall.outside and any(wall.outside()[y, x] for x, y in on_walls)):
            mask = mask.copy()
            mask[tuple(np.array(on_walls).T[::-1])] = True
        else:
            marks = [mark for mark in marks if mark.at not in on_walls]
    return replace(board, floor=mask, landmarks=(*marks, *wall.openings), outside=wall.outside)


def _outer_wall(board: Board, options: Options) -> outer_wall.OuterWall:
    """The maze's outer wall, or else the picture's edge. A closed wall with an end outside is an obstacle."""
    wall, floor = outer_wall.find(board.floor), board.floor
    if wall is not None and len(wall.openings) < 2:
        if wall.outside is not None and any(wall.outside()[board.cell(at)[::-1]] for at in options.given):
            wall = None
        elif texture.is_thin(floor[border.box_of_walls(floor)]):
            outside = wall.outside
            gaps = [each for each in border.dead_ends(floor) if not (outside and outside()[each.at[::-1]])]
            wall = wall._replace(openings=max(wall.openings, gaps, key=len))
    return wall or outer_wall.of_rectangle(floor, border.around_picture(floor))
