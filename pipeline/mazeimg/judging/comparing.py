"""How two attempts at one picture differ: in their ends, and in the walls on each other's routes."""

from __future__ import annotations

import math

import numpy as np

from mazeimg.core.attempt import Attempt
from mazeimg.core.board import Board
from mazeimg.core.picture import Array, Point

_SAME_END = 2.5
"""Ends within so many corridors are the same."""
_WALL = 0.7
"""Above this probability, one reading bars another's route."""
_SLACK, _SLACK_SHARE = 2, 0.04
"""One way through a maze differs between readings by so many corridors, and this share of its length."""
_BESIDE = 0.5
"""Within so many corridors of a reading's own route, its wall is only grazed."""
_A_STEP_OUTSIDE = 0.03
"""The share of a route that may lie outside the outline, at its ends."""


def board_of(attempt: Attempt) -> Board:
    """The board of an attempt that was weighed, which always has one."""
    assert attempt.board is not None
    return attempt.board


def _pixels(attempt: Attempt) -> Array:
    assert attempt.route is not None
    return board_of(attempt).map.to_pixels(attempt.route.cells)


def _ends(attempt: Attempt) -> list[Point]:
    assert attempt.maze is not None
    return [board_of(attempt).pixel(at) for at in (attempt.maze.start, attempt.maze.end)]


def _laid_on(attempt: Attempt, other: Board) -> tuple[Array, Array]:
    """The rows and columns of another board under a route. Two drawings may be finer than the pixels."""
    assert attempt.route is not None
    if (own := board_of(attempt)).wall_chance is None or other.wall_chance is None:
        cells = other.map.to_cells(_pixels(attempt))
    else:
        scale = np.divide(other.floor.shape, own.floor.shape)[::-1]
        cells = ((attempt.route.cells + 0.5) * scale).astype(np.intp)
    return cells[:, 1], cells[:, 0]


def _is_longer(attempt: Attempt, other: Attempt, ends_apart: float = 0) -> bool:
    """Whether an attempt's route is plainly the longer, allowing for ends so many corridors apart."""
    own, others = (abs(np.diff(_pixels(each), axis=0)).sum() for each in (attempt, other))
    return bool(own > (1 + _SLACK_SHARE) * others + (_SLACK + 2 * ends_apart) * board_of(other).corridor)


def barred(attempt: Attempt, other: Attempt, margin: float = 0.5) -> Array:
    """The pixels of an attempt's route, so many corridors from its ends, at which another sees a wall."""
    pixels, theirs, corridor = _pixels(attempt), board_of(other), board_of(attempt).corridor
    under = _laid_on(attempt, theirs)
    walled = pixels[~theirs.floor[under] if theirs.wall_chance is None else theirs.wall_chance[under] > _WALL]
    walled = walled[np.linalg.norm(walled[:, None] - pixels[[0, -1]], axis=2).min(axis=1) > margin * corridor]
    if other.route is None or _is_longer(other, attempt):
        return np.asarray(walled)
    way = _pixels(other)
    is_grazed = all(np.hypot(*(way - at).T).min() <= _BESIDE * corridor for at in walled)
    return np.asarray(walled[:0] if is_grazed else walled)


def is_swapped(attempt: Attempt, other: Attempt) -> bool:
    """Whether most of an attempt's route is wall to another."""
    return bool(board_of(other).floor[_laid_on(attempt, board_of(other))].mean() < 0.5)


def other_end(attempt: Attempt, other: Attempt) -> Point | None:
    """An end of `other` that is none of `attempt`'s."""
    own, reach = _ends(attempt), _SAME_END * board_of(attempt).corridor
    return next((at for at in _ends(other) if all(math.dist(at, end) > reach for end in own)), None)


def could_have_its_ends(other: Attempt, attempt: Attempt) -> bool:
    """Whether another attempt, which found no ends, has this one's among just three openings."""
    board = board_of(other)
    gates, near = [board.pixel(each.at) for each in board.landmarks_of("opening")], board_of(attempt).corridor
    return len(gates) == 3 and all(any(math.dist(at, end) < near for at in gates) for end in _ends(attempt))


def allows(other: Attempt, attempt: Attempt) -> bool:
    """Whether another attempt fails alike, or could have taken this one's route."""
    if attempt.route is None or other.route is None:
        return type(attempt.error) is type(other.error)
    has_its_ends = other_end(attempt, other) is None and not _is_longer(other, attempt, _SAME_END)
    return has_its_ends and not len(barred(attempt, other))


def agree(one: Attempt, other: Attempt) -> bool:
    return allows(one, other) and allows(other, one)


def goes_round(rival: Attempt, attempt: Attempt) -> bool:
    """Whether a rival sees a wall on an attempt's route, and goes far round it by a way that both allow."""
    if rival.route is None or attempt.route is None or not _is_longer(rival, attempt):
        return False
    if not allows(attempt, rival) or not len(barred(attempt, rival, margin=0)):
        return False
    outside = board_of(attempt).outside
    return outside is None or bool(outside()[_laid_on(rival, board_of(attempt))].mean() < _A_STEP_OUTSIDE)
