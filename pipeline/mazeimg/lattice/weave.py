"""Mazes with bridges: outlined corridors on a grid, which pass over and under each other.

The outlines give a grid of wide rows, the rooms, with narrow rows between them. Two rooms are joined where
both outlines of a corridor run across the narrow row. A room that is joined on all four sides, and yet closed
on two, is a bridge.
"""

from __future__ import annotations

import math
from dataclasses import replace

import cv2
import numpy as np

from mazeimg.core.board import Board
from mazeimg.core.landmark import Landmark
from mazeimg.core.masks import dilate
from mazeimg.core.picture import Array, Mask
from mazeimg.lattice import cells
from mazeimg.lattice.bands import middles, with_margin
from mazeimg.lattice.spacing import peaks

_STRAIGHT = 0.8
"""An outline counts for the grid where it runs straight for this share of a corridor's width."""
_LEAST_JOINED = 0.9
"""In a maze with bridges, this share of the rooms is joined to another."""
_LEAST_BRIDGES, _FEWEST_ROOMS = 2, 4
_OFF_THE_GRID = 0.12
"""Rounded corners move the measured outlines by up to this share of a room."""
_DOORS = (0.9, 1.3)
"""A maze has about as many doors as rooms, with each bridge counted as two rooms."""


def with_bridges(drawn: Board, all_ink: Array) -> Board | None:
    """A drawing's board on its grid of rooms, with the bridges. None where it is no such maze.

    `all_ink` still has the markers, and the outlines that touch them.
    """
    assert drawn.wall_chance is not None
    inside = np.ones_like(drawn.floor) if drawn.outside is None else ~drawn.outside()
    ink, walls = all_ink * dilate(inside, drawn.span), drawn.wall_chance * inside
    xs, ys = _outlines(ink, drawn.span), _outlines(ink.T, drawn.span)
    if xs is None or ys is None:
        return None
    floor = np.zeros((len(ys) + 1, len(xs) + 1), bool)
    across, down = floor[1::2, 2:-1:2], floor[2:-1:2, 1::2]
    across[:], down[:] = _outlined(ink, xs, ys), _outlined(ink.T, ys, xs).T
    alone = (
        _doors_of(floor) == 0
    )  # A marker's room may have no outlines, and is joined where nothing bars it.
    left, right = _side_lines(walls, xs, ys)
    top, bottom = (part.T for part in _side_lines(walls.T, ys, xs))
    across |= (alone[:, :-1] ^ alone[:, 1:]) & ~right[:, :-1] & ~left[:, 1:]
    down |= (alone[:-1] ^ alone[1:]) & ~bottom[:-1] & ~top[1:]
    doors = _doors_of(floor)
    floor[1::2, 1::2] = doors > 0
    walled_across = np.logical_and(*_side_lines(ink, xs, ys))
    walled_down = np.logical_and(*_side_lines(ink.T, ys, xs)).T
    bridges = np.zeros_like(floor)
    bridges[1::2, 1::2] = (doors == 4) & (walled_across ^ walled_down)
    rooms = np.count_nonzero(doors) + np.count_nonzero(bridges)
    is_maze = (
        np.mean(doors > 0) >= _LEAST_JOINED and _DOORS[0] < (across.sum() + down.sum()) / rooms < _DOORS[1]
    )
    if not is_maze or np.count_nonzero(bridges) < _LEAST_BRIDGES:
        return None
    scale, inner = drawn.corridor / drawn.span, floor[1:-1, 1:-1]
    found = cells.regridded(
        drawn, inner, np.ones_like(inner), with_margin(xs * scale, ys * scale, drawn.map.size), (1, 1)
    )
    markers = [landmark for landmark in found.landmarks if landmark.kind == "marker" and not landmark.spare]
    gates = [
        landmark
        for landmark in _openings(walls, xs, ys)
        if floor[landmark.at[::-1]] and all(math.dist(landmark.at, marker.at) > 1 for marker in markers)
    ]
    note = f"the corridors pass over and under each other at {np.count_nonzero(bridges):,} bridges"
    return replace(
        found,
        landmarks=(*markers, *gates),
        bridges=bridges,
        notes=(note,),
    )


def _outlines(ink: Array, corridor: float) -> Array | None:
    """The columns along which outlines run: the left and the right one of each of evenly spaced rooms."""
    upright = cv2.erode(
        np.ascontiguousarray(ink), np.ones((max(2, round(_STRAIGHT * corridor)), 1), np.uint8)
    )
    lines = peaks(upright.sum(axis=0))[0] + 0.5
    if len(lines) % 2 or len(lines) < 2 * _FEWEST_ROOMS:
        return None
    pairs, rooms = lines.reshape(-1, 2), np.arange(len(lines) // 2)
    pitch = np.polyfit(rooms, pairs.mean(axis=1), 1)[0]
    even = np.median(pairs - pitch * rooms[:, None], axis=0) + pitch * rooms[:, None]
    return even.ravel() if abs(even - pairs).max() < _OFF_THE_GRID * pitch else None


def _ink_at(ink: Array, xs: Array, ys: Array, along: tuple[int, int]) -> Mask:
    """Whether there is ink where these columns and rows cross, give or take a pixel `along` an axis."""
    near = cv2.dilate(np.ascontiguousarray(ink), np.ones(along, np.uint8))
    rows, columns = (
        places.astype(np.intp).clip(0, side - 1) for places, side in zip((ys, xs), ink.shape, strict=True)
    )
    return np.asarray(near[np.ix_(rows, columns)] >= 0.5)


def _outlined(ink: Array, xs: Array, ys: Array) -> Mask:
    """Whether both outlines of a corridor run from each room to the one on its right."""
    lines = _ink_at(ink, middles(xs)[1::2], ys, (3, 1))
    return lines[::2] & lines[1::2]


def _side_lines(ink: Array, xs: Array, ys: Array) -> tuple[Mask, Mask]:
    """Whether each room has a line on its left, and on its right."""
    lines = _ink_at(ink, xs, middles(ys)[::2], (1, 3))
    return lines[:, ::2], lines[:, 1::2]


def _doors_of(floor: Mask) -> Array:
    """How many doors each room has."""
    return np.asarray(
        np.sum([floor[1::2, :-1:2], floor[1::2, 2::2], floor[:-1:2, 1::2], floor[2::2, 1::2]], axis=0)
    )


def _openings(ink: Array, xs: Array, ys: Array) -> list[Landmark]:
    """The outer rooms from whose middle one sees out of the maze."""
    landmarks = []
    for turned, (plane, along, across) in enumerate(((ink, xs, ys), (ink.T, ys, xs))):
        columns, rows = (middles(lines)[::2].astype(np.intp) for lines in (along, across))
        for view, row in ((plane[: rows[0], columns], 1), (plane[rows[-1] :, columns], 2 * len(rows) - 1)):
            for room in np.flatnonzero(view.max(axis=0, initial=0) < 0.5).tolist():
                landmarks.append(Landmark((row, 2 * room + 1) if turned else (2 * room + 1, row), "opening"))
    return list(dict.fromkeys(landmarks))
