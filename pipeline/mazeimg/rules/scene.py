"""What the rules need done round the reading: floors stacked, points in pixels, things found, an open end."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from mazeimg import loading, rules, structure
from mazeimg.core.attempt import Attempt
from mazeimg.core.board import Board
from mazeimg.core.border import is_closed
from mazeimg.core.errors import NeedsEndsError, UsageError
from mazeimg.core.maze import Maze
from mazeimg.core.options import OPTIONS, Options
from mazeimg.core.picture import Picture
from mazeimg.structure import ends

if TYPE_CHECKING:
    from mazeimg.rules.patches import Patch


def load(source: loading.Source, options: Options) -> Picture:
    """The picture that the options ask for: one frame, or all floors one below another."""
    rules.check(options)
    load_one = partial(
        loading.load, max_pixels=options.max_pixels, width=options.width, packed=options.packed
    )
    if (options.floors or 1) == 1:
        return load_one(source, frame=options.one_frame())

    from mazeimg.loading import floors

    return floors.stacked(source, options.floors or 1, load_one, options.max_pixels)


class Scene(NamedTuple):
    """A picture and its options, as the readers are to get them."""

    picture: Picture
    """With floor in the place of the patches of colour that are keys, doors, portals or items."""
    options: Options
    """With every point as a pixel."""
    patches: tuple[Patch, ...] = ()

    @classmethod
    def of(
        cls, picture: Picture, options: Options, read: Callable[[Picture, Options], Board | None]
    ) -> Scene:
        """`read` gives a first board of a picture."""
        if options.floors:
            from mazeimg.rules import floors

            options = floors.in_pixels(picture, options)
        if options.metres:
            from mazeimg.rules import metres

            options = metres.in_pixels(picture, options)
        if picture.typed or not (_asks_for_things(options) or _needs_cells(options)):
            return cls(picture, options)

        from mazeimg.rules.materials import Materials

        first, found = read(picture, options), tuple["Patch", ...]()
        if first is not None and first.symbols is not None and _has_own_things(first, options):
            return cls(picture, options)
        materials = Materials.of(picture, options, first)
        if _asks_for_things(options):
            from mazeimg.rules import patches

            clean, found = patches.lifted(materials, options)
            if clean is not None:
                picture = replace(picture, data=clean, palette=None)
                first = read(picture, options)
        is_misread = first is not None and materials.is_sure and not materials.fits(first)
        if is_misread and options.rule is None and not materials.tolerance:
            cell = "auto" if options.cell == 1 and _needs_cells(options) else options.cell
            options = replace(options, passable=materials.rule(), cell=cell)
        return cls(picture, options, found)

    def prepared(self, board: Board) -> Board:
        """The board as the rules see it."""
        if lifted := [patch for patch in self.patches if patch.is_lifted]:  # Their outlines may be left.
            marks = board.landmarks_of("marker")
            left = [each for each in marks if any(patch.covers(board.pixel(each.at)) for patch in lifted)]
            board = replace(board, landmarks=tuple(each for each in board.landmarks if each not in left))
        if _needs_cells(self.options) and board.span > 1:
            from mazeimg.lattice import cells

            board = cells.on_cells(board) or board
        if _needs_cells(self.options) and board.is_lattice:
            board = replace(board, by_cell=True)
        if self.picture.floors > 1:  # Each floor ends at its own edge.
            board = replace(board, outside=None)
        if self.options.portals and board.symbols is not None:
            from mazeimg.rules import portals

            board = portals.with_labels(board)
        if self.options.radius:
            from mazeimg.rules import radius

            board = radius.by_pixels(board)
        return board

    def locate(self, board: Board) -> Maze:
        """The maze with its ends and its things. Raises what `structure.locate` does."""
        options = self.options
        if board.wall_chance is not None and (flag := _needs_cells(options)):
            raise UsageError(f"{flag} goes by cells, and none were found. --cell N gives their size")
        if self.picture.floors > 1 and board.is_pixels:
            from mazeimg.rules import floors

            floors.check_places(self.picture, board, options)
        if options.end is None and (options.collect or options.follow):
            maze = self._with_any_end(board)
        else:
            maze = structure.locate(self.picture, board, options)
        if not _asks_for_things(options):
            return maze

        from mazeimg.rules import things

        found = [thing for patch in self.patches if (thing := patch.on(maze))]
        return replace(maze, things=things.on(maze, options, found))

    def _with_any_end(self, board: Board) -> Maze:
        """The maze with the end that it plainly shows, or else with none."""
        try:
            maze = structure.locate(self.picture, board, self.options)
            if _shows_its_end(maze):
                return maze
        except NeedsEndsError:
            pass
        start = self.options.start or board.pixel(ends.lone_start(board).at)
        maze = structure.locate(self.picture, board, replace(self.options, start=start, end=start))
        return replace(maze, has_end=False, other_ends=(), anchors=(maze.anchors[0], None))

    def restored(self, attempt: Attempt, picture: Picture, options: Options) -> Attempt:
        """An attempt on this scene as one on the user's own picture and options."""
        maze = attempt.maze and replace(attempt.maze, picture=picture)
        return replace(attempt, options=options, picture=picture, maze=maze)


def _asks_for_things(options: Options) -> bool:
    return bool(options.portals or options.keys or options.collect or options.one_way)


def _has_own_things(board: Board, options: Options) -> bool:
    """Whether tiles need no patches: they show more than floor and two ends, or none are asked for."""
    assert board.symbols is not None
    return not _asks_for_things(options) or len(np.unique(board.symbols[board.floor])) > 3


def _needs_cells(options: Options) -> str | None:
    names = [name for name in ("floors", "breaks", "wrap", "one_way", "follow") if getattr(options, name)]
    return OPTIONS[names[0]].flag if names else "--connectivity knight" * (options.connectivity == "knight")


def _shows_its_end(maze: Maze) -> bool:
    """Whether the end is a marker, or one of the two openings in a wall, and no guess."""
    if any(doubt.kind == "ends" for doubt in maze.doubts):
        return False
    marks = (each for each in maze.board.landmarks if each.at == maze.end and not each.spare)
    board = maze.board
    is_walled = board.outside is not None or is_closed(board.floor)
    has_two_gaps = is_walled and len(board.landmarks_of("opening")) <= 2
    return any(has_two_gaps if each.kind == "opening" else each.word or each.colour for each in marks)
