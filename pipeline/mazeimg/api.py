"""The library's functions for solving, each a few lines over the driver."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from mazeimg import driver, readers, structure
from mazeimg.core.attempt import Attempt
from mazeimg.core.board import Board
from mazeimg.core.errors import NeedsEndsError, at_least
from mazeimg.core.maze import Maze
from mazeimg.core.options import MAX_DEPTH, Options, Passable, Place, takes_keywords
from mazeimg.core.passable import given_floor
from mazeimg.core.picture import Array, Mask, Picture
from mazeimg.loading import Source, load
from mazeimg.solution import Solution


@takes_keywords
def solve(source: Source, **options: Any) -> Solution:
    """Find the way through a maze.

    source: a path, bytes, a PIL image, an array, nested lists or a typed grid.
    start, end: `(x, y)` from the top left, or a name: a side (`"top"`), a corner (`"bottom-right"`),
        `"center"`, a marker's colour, a candidate's number (`"@3"`) or a typed grid's symbol. One that is
        left out is found. `end="exit"` is the nearest opening.
    passable: besides a rule, a mask or a function from RGBA to a mask.
    cost: besides a channel, an array of the picture's size.
    block, clear: one line `(x0, y0, x1, y1[, width])` or several. The keyword that comes first applies first.

    Raises NoPathError, NeedsEndsError or another MazeError.

    >>> solve("#.###\\n#...#\\n###.#", start="bottom", end="top").moves("words")
    'up left left up'
    """
    return driver.solve(source, Options.of(**options))


def classify(picture: Source, passable: Passable = "auto") -> Mask:
    """The floor of a picture, as an `(H, W)` boolean array.

    With `"auto"` it is the floor that `solve` walks, with the outside closed. Any other rule applies exactly.

    >>> classify("#.###\\n#...#\\n###.#").astype(int).tolist()
    [[0, 1, 0, 0, 0], [0, 1, 1, 1, 0], [0, 0, 0, 1, 0]]
    """
    picture, options = load(picture), Options(passable=passable)
    if options.rule is not None and not picture.typed:
        return given_floor(picture, passable).mask.copy()  # The caller may change it, and not the picture.
    return _floor_of(driver.board(picture, options), picture).copy()


def locate(
    picture: Source, mask: Mask | None = None, *, start: Place | None = None, end: Place | None = None
) -> Maze:
    """The maze in a picture, with its ends.

    Without a mask, or with the one that `classify(picture)` gives, it is the maze that `solve` searches.
    Any other mask is taken exactly. If that shows no ends, they are the picture's own.

    >>> picture = load("#.###\\n#...#\\n###.#")
    >>> locate(picture, classify(picture))
    <Maze: 5x3, from (1, 0) to (3, 2)>
    """
    picture, options = load(picture), Options(start=start, end=end)
    kept: readers.Kept = {}
    own = driver.attempt(picture, Options(), kept)
    if mask is not None and not _is_own_floor(mask, own, options):
        found = driver.attempt(picture, replace(options, passable=mask))
        if isinstance(found.error, NeedsEndsError) and own.maze is not None:
            first, last = (own.maze.board.pixel(at) for at in (own.maze.start, own.maze.end))
            ends = Options(start=options.start or first, end=options.end or last, passable=mask)
            again = driver.attempt(picture, ends)
            found = found if again.maze is None else again
    else:
        found = driver.attempt(picture, options, kept) if options.places else own
    if found.maze is None:
        raise found.failure()
    return found.maze


def search(maze: Maze, *, connectivity: int | str = 4, solver: str = "bfs") -> Array:
    """The `(N, 2)` path of `x, y` through a located maze, in the picture's pixels. Raises NoPathError.

    >>> search(locate("#.###\\n#...#\\n###.#")).tolist()
    [[1, 0], [1, 1], [2, 1], [3, 1], [3, 2]]
    """
    return Solution.of(driver.search(maze, Options(connectivity=connectivity, solver=solver))).path


def solve_chain(source: Source, *, max_depth: int = MAX_DEPTH, **options: Any) -> Iterator[Solution]:
    """Solve a maze, then the maze whose picture is its payload, and so on, for at most `max_depth` mazes.

    Takes the options of `solve`. The last solution's `payload` is what the chain ends in.
    """
    at_least("--max-depth", max_depth, 1)
    yield from driver.nested(solve(source, **options), max_depth)


def _is_own_floor(mask: Mask, own: Attempt, options: Options) -> bool:
    """Whether a mask is the one that `classify` gives. An end off an exact mask is not to be moved."""
    if own.board is None or own.picture is None:
        return False
    if not np.array_equal(mask, floor := _floor_of(own.board, own.picture)):
        return False
    return own.board.estimated or all(own.board.map.covers(at) and floor[at[::-1]] for at in options.given)


def _floor_of(board: Board, picture: Picture) -> Mask:
    return board.map.spread(structure.sealed(board, Options()), picture.size)
