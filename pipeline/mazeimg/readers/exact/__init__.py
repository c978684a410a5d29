"""The reader of pictures in flat colours, whose every pixel counts.

`colours` proposes rules for the floor, `floors` tries them, `lattice` finds an enlarged maze's grid,
`polarity` ranks the two tones, and `survey` adds the outer wall (`border`, `outline`) and the `markers`.
Two given ends make a `bitmap` of two colours, and `lined` reads corridors that have data down their middle.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from mazeimg.core.board import Board
from mazeimg.core.options import Options
from mazeimg.core.passable import given_floor
from mazeimg.core.picture import Array, Picture
from mazeimg.lattice import exact as lattice
from mazeimg.readers.exact import bitmap, colours, floors, lined, polarity, survey
from mazeimg.readers.exact.colours import Census

_DRAWN_CORRIDOR = 5
"""Corridors of so many pixels may hold what only the reader of drawings knows, such as a central room."""
_VAST = 40_000
"""In a plain maze of more elements, about 100x100 rooms, a look for such things would take seconds."""
_WITH_MARKERS = 4
"""The colours of walls, floor and two markers."""


def fits(picture: Picture, options: Options) -> bool:
    return True


def offer(picture: Picture, options: Options) -> Iterator[Board]:
    """One candidate at most. A picture that gets none is a drawing."""
    found, under_ends = colours.census(picture), bitmap.colour_of_ends(picture, options)
    board = None
    if under_ends is not None and len(found.colours) <= 2:
        read = bitmap.of_two_colours if options.cell == 1 else _bitmap_by_cells
        board = read(picture, found, under_ends, options)
    if board := board or _by_best_rule(picture, found, under_ends, options):
        yield board


def _bitmap_by_cells(picture: Picture, found: Census, floor: Array, options: Options) -> Board | None:
    """None unless the ends' cells are both wall by the best rule, and floor by the other."""
    grid, sides = lattice.asked_for(picture.size, options.cell), colours.sides(picture, found)
    trials = [floors.best(picture, found, [side], grid) for side in sides]
    likeliest, *others = sorted(filter(None, trials), key=lambda trial: trial.oddness)
    board = _of_trial(picture, found, likeliest, options)
    if not others or likeliest.holds_any(options.given) or not others[0].holds_any(options.given):
        return board
    doubt = bitmap.on_the_walls(floor, likeliest.floor.rule, options)
    board = _of_trial(picture, found, others[0], options)
    return board and replace(board, doubts=(doubt,) * likeliest.is_maze())


def _by_best_rule(
    picture: Picture, found: Census, under_ends: Array | None, options: Options
) -> Board | None:
    grid = lattice.asked_for(picture.size, options.cell)
    trial = floors.best(picture, found, colours.sides(picture, found), grid)
    is_exact = trial is not None and floors.is_exact(trial, found)
    if grid is None and not (trial and is_exact and trial.is_maze()):
        is_walled = trial and is_exact and trial.has_outer_wall() and trial.is_thin
        may_hold_data = len(found.colours) > _WITH_MARKERS or not is_walled
        if may_hold_data and (with_line := lined.find(picture, found)):
            return _settling(survey.survey(picture, with_line[0], options, with_line[1]), options)
        may_be_map = options.cell == 1 and not is_walled
        if may_be_map and (board := bitmap.of_three_colours(picture, found, under_ends, options)):
            return board
    if trial is not None:
        return _of_trial(picture, found, trial, options)
    if grid is not None or not survey.has_room_for_a_drawing(picture):
        return survey.as_it_is(picture, given_floor(picture, "light"), options)
    return None


def _of_trial(picture: Picture, found: Census, trial: floors.Trial, options: Options) -> Board | None:
    """An exact maze, the cells that the user asked for, or an open field."""
    size_is_given = isinstance(options.cell, int) and options.cell > 1
    shows_cells = options.cell != 1 and trial.grid is not None and floors.is_trusted(trial, found)
    if size_is_given or shows_cells or floors.is_exact(trial, found):
        # In a field of tiles, a third colour may mean something that only the reader of drawings knows.
        is_plain = len(found.colours) <= 2 or trial.is_maze(polarity.NO_OUTER_WALL)
        return _settling(survey.survey(picture, trial.floor, options, trial.grid), options, is_plain)
    if options.cell == 1 and found.is_flat and len(found.colours) <= _WITH_MARKERS:
        return bitmap.of_field(picture, given_floor(picture, trial.floor.rule), options)
    return None


def _settling(board: Board, options: Options, is_plain: bool = True) -> Board:
    """The candidate is final unless its corridors may hold more than it saw, such as the ends."""
    is_wide = board.by_pixel and board.corridor >= _DRAWN_CORRIDOR
    has_ends = len(board.landmarks) + len(options.places) >= 2
    return replace(board, final=not is_wide or (is_plain and (has_ends or board.floor.size > _VAST)))
