"""What stands on the floor: a grid's symbols, or a picture's patches of colour."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from mazeimg.core.attempt import Attempt
from mazeimg.core.errors import FileError
from mazeimg.core.maze import Maze, Thing
from mazeimg.core.options import Options
from mazeimg.core.picture import Array
from mazeimg.core.typed import FLOOR, among, counted, look, true_cells

SMALLER = 0.85
"""A patch is a key where its longer side is under this share of a door's, or else of a corridor's width."""

_MOST_THINGS = 1_000_000
_RARE, _FEW = 0.3, 4
"""Symbols that hint at a rule cover at most this share of the floor, or are so few."""


def on(maze: Maze, options: Options, found: Sequence[Thing] = ()) -> tuple[Thing, ...]:
    """The patches that were `found`, and the maze's symbols but for its plain floor and its ends' markers."""
    if (symbols := maze.board.symbols) is None:
        return tuple(found)
    counts = counted(symbols[maze.mask])
    plain = [symbol for symbol in counts if look(symbol) == FLOOR or not symbol] or [*counts][:1]
    where = maze.mask & ~among(symbols, plain)
    for given, places in ((options.start, [maze.start]), (options.end, maze.ends)):
        for x, y in places:
            where[y, x] &= isinstance(given, tuple) and not _is_marked(maze, symbols[y, x])
    for thing in found:
        where[thing.at[::-1]] = False
    if np.count_nonzero(where) > _MOST_THINGS:
        raise FileError(f"more than {_MOST_THINGS:,} cells hold a symbol for the rules, which is the limit")
    return *found, *map(Thing, symbols[where].tolist(), true_cells(where))


def _is_marked(maze: Maze, symbol: str) -> bool:
    return any(each.word == symbol and each.role for each in maze.board.landmarks)


def by_name(things: Iterable[Thing]) -> dict[str, list[Thing]]:
    groups = defaultdict(list)
    for thing in things:
        groups[thing.name].append(thing)
    return groups


def index(things: Iterable[Thing], whole: bool = False) -> tuple[Array, Array]:
    """The rows and columns of some things' middles, or with `whole` of all that they cover."""
    cells = [thing.cells if whole and thing.cells is not None else [thing.at] for thing in things]
    xs, ys = np.vstack([np.empty((0, 2), np.intp), *cells]).T
    return ys, xs


class Clues(NamedTuple):
    """What the rules' hints go by."""

    attempt: Attempt
    rare: dict[str, int]
    """See `rare_symbols`."""
    colours: dict[str, str]
    """See `patches.paired_colours`."""


def rare_symbols(attempt: Attempt) -> dict[str, int]:
    """How often a grid has each symbol other than its two commonest and its ends.

    Empty where those are many. They may have been read as wall or as floor.
    """
    board, maze = attempt.board, attempt.maze
    if board is None or board.symbols is None or not attempt.picture or not attempt.picture.typed:
        return {}
    counts = attempt.picture.typed.counts
    marks = [each.word for each in board.landmarks if each.role and not each.doubt]
    marks += [board.symbols[at[::-1]] for at in (maze.start, maze.end)] if maze else []
    usual = {*[*counts][:2], *marks, *(place for place in attempt.options.places if isinstance(place, str))}
    rare = {name: count for name, count in counts.items() if name not in usual and FLOOR < look(name) <= 0}
    return rare if sum(rare.values()) <= max(_RARE * np.count_nonzero(board.floor), _FEW) else {}
