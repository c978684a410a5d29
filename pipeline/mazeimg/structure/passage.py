"""Where a route through a drawing may go: on the surest floor that joins its ends, and clear of the walls."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mazeimg.core.board import CRACK, TRACE, Board
from mazeimg.core.masks import clearance, labels_of, ridge
from mazeimg.core.maze import Maze
from mazeimg.core.options import Options
from mazeimg.core.picture import Array, Mask, Point
from mazeimg.core.points import around, points_in, rounded, straight
from mazeimg.structure.snapping import Placed

_CHANCES = (0.9 * TRACE, 0.3, 0.5, 0.7, 0.85)
"""The wall probabilities that a route may cross, tried in turn. Above the last one a wall is plain."""
_CLEARANCES = (0.22, CRACK)
"""How far a route keeps from the walls, in corridors, tried in turn. Keeping away closes cracks."""
_TO_THE_MIDDLE = 0.8
"""How far an end that hugs a wall may be from the middle of its corridor, in corridors."""
_MAIN_SHARE = 0.12
"""A part of the floor with less than this share of the largest part's corridors is a nook."""


def _room(board: Board, floor: Mask, allowed: Mask) -> Array:
    """The distance from the walls in corridors, corrected for perspective, and 0 where not allowed."""
    room = (clearance(floor) - 0.5) / board.span
    return np.asarray(room * allowed if board.widths is None else room * allowed / board.widths)


def main_floor(board: Board, mask: Mask) -> Mask:
    """The middle of the corridors, without nooks and specks."""
    labels = labels_of(_room(board, board.floor, mask) >= _CLEARANCES[0])
    areas = np.bincount(labels.ravel())
    areas[0] = 0
    main: Mask = (areas > _MAIN_SHARE * areas.max()).take(labels)
    return main


def surest(maze: Maze, places: Sequence[Placed], options: Options) -> Maze:
    """The maze with the strictest mask in which its places still connect, or the plain one if none does."""
    board, chance = maze.board, maze.board.wall_chance
    assert chance is not None
    allowed = np.ones_like(maze.mask)
    if board.outside is not None and not options.allow_outside:
        allowed = ~board.outside()
    in_view = maze.mask if board.unsure is None else maze.mask > board.unsure
    trials, count = [], -1
    for level in _CHANCES:
        floor = chance < level
        if count == (count := int(np.count_nonzero(floor))):
            continue
        room = _room(board, floor, allowed)
        for least in _CLEARANCES:
            if level < 0.5 and least == CRACK:  # A fair doorway under a smudge beats a clean crack.
                continue
            mask = room >= least
            for place in places:
                _link(mask, floor | in_view, place, board.span)
            labels = labels_of(mask)
            trials.append((level, room, mask))
            if _connects(labels, places):
                return _with_mask(maze, mask, room)
    _, room, mask = [trial for trial in trials if trial[0] <= 0.5][-1]
    return _with_mask(maze, mask, room)


def _connects(labels: Array, places: Sequence[Placed]) -> bool:
    start = labels[places[0].at[::-1]]
    return all(any(labels[at[::-1]] == start for at in (place.at, *place.others)) for place in places)


def _link(mask: Mask, floor: Mask, place: Placed, span: float) -> None:
    """Open the way from a place to the middle of its corridor, so that an end may hug a wall."""
    targets: list[Point] = [place.at, *place.others]
    if place.lane is not None:
        targets[0] = rounded(place.lane[-1])
    for at in targets:
        if mask[at[::-1]]:
            continue
        window = around(at, _TO_THE_MIDDLE * span)
        near = points_in(mask[window], window)
        near = near[np.argsort(np.hypot(*(near - at).T), kind="stable")]
        lines = (straight(at, rounded(target)) for target in near[:: len(near) // 30 + 1])
        xs, ys = next((line for line in lines if floor[line[:, 1], line[:, 0]].all()), np.array([at])).T
        mask[ys, xs] = True
    if place.lane is not None:
        mask[place.lane[:, 1], place.lane[:, 0]] = True


def _with_mask(maze: Maze, mask: Mask, room: Array) -> Maze:
    """The maze with its mask, and the share of its corridors that its ends reach."""
    labels = labels_of(mask | (room >= CRACK))
    middle = ridge(room * np.float32(maze.board.span)) & (room >= _CLEARANCES[0])
    lengths = np.bincount(labels[middle], minlength=labels.max() + 1)
    reached = lengths[list({labels[at[::-1]] for at in (maze.start, maze.end)})].sum()
    return replace(maze, mask=mask, reach=float(reached / max(lengths.sum(), 1)))
