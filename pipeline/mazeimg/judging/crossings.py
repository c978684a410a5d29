"""Checking a route against the picture's own pixels, whichever reader made its board.

Along a sound route the floor's colour changes slowly. Where it jumps, and what lies there reaches from wall
to wall, the route crosses something: a wall that the reading missed, or a door. Sizes are in corridors.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from mazeimg.core.board import WIDE
from mazeimg.core.doubt import Doubt
from mazeimg.core.graph import Route
from mazeimg.core.maze import Maze
from mazeimg.core.options import Options
from mazeimg.core.picture import Array, Point, describe_colour, over
from mazeimg.core.points import around, join, rounded, show
from mazeimg.judging.doubts import faint_wall

_SAMPLES, _SAMPLES_A_CORRIDOR = 29, 4
"""The floor's colour is the median of so many samples along the route, which three cells can't outvote."""
_CONTRAST, _OVER_THE_GRAIN = 30, 4
"""To stand out, a channel must differ by the first, and by so many times as much as the floor's grain."""
_AT_AN_END = 1.5
"""This near an end, a colour is its marker."""
_ALIKE, _FEWEST_RULES = 0.55, 4
"""Lines with this share of one's contrast are like it. So many on one route rule the floor."""
_TILED = 3
"""Patches that follow each other more closely than this are the floor's own pattern."""
_CLEAN, _BOLD = 2, 0.45
"""On a floor with more grain than the first, a line is a wall only with this share of the walls' contrast."""
_MOST_ODD_CELLS = 3
"""In narrow corridors, more pixels of another colour than this are data."""
_THIN, _HAIRLINE = 0.4, 0.2
"""A stroke is no thicker than the first. Below the second it is a wall in any colour, and no door."""
_FLAT = 12
"""A patch whose channels vary by less is of one colour, unlike a sprite."""
_BAR = 0.85
"""A door fills this share of the rectangle round it, which a disc or a triangle doesn't."""
_BLOT = 0.7
"""A grey patch of any shape bars the way. In a drawing it needs this share of the walls' contrast."""
_OFF_THE_INK = 0.3
"""A shade of the walls lies off the line from the floor's colour to theirs by less than this share."""
_REACH, _DETAIL = 1.3, 24
"""How far round a crossing the walls are looked for, and with how many samples to a corridor."""
_MOST = 8


class Crossing(NamedTuple):
    at: Point
    pixels: Array
    """The `x, y` of what lies across the corridor."""
    is_wall: bool
    """Whether it looks like a wall, so that a way round it is the better route."""
    is_certain: bool
    """Whether it bars the way even if there is no other."""
    doubt: Doubt
    """What to warn of, if the route must cross it."""


class _Jump(NamedTuple):
    run: slice
    floor: Array
    """The floor's colour round it."""
    is_on_clean_floor: bool
    is_one_of_many: bool


def first(maze: Maze, route: Route, options: Options) -> Crossing | None:
    """What the route crosses that looks most like a wall, if it crosses anything."""
    board, picture = maze.board, maze.picture
    has_two_colours = picture.palette is not None and len(picture.palette) <= 2
    is_meant = options.cost is not None or any(stroke.kind == "clear" for stroke in options.strokes)
    if (
        board.as_given
        or board.symbols is not None
        or board.bridges is not None
        or has_two_colours
        or is_meant
    ):
        return None
    if maze.things or route.broken or len(route.gaps()):  # A rule has given the colours their meaning.
        return None
    path = board.map.to_pixels(route.cells)
    if board.corridor < WIDE:
        values = picture.at(path[:: len(path) // _SAMPLES**2 + 1])
        if (
            np.count_nonzero((values[1:] != values[:-1]).reshape(len(values) - 1, values[0].size).any(1))
            > _SAMPLES
        ):
            return None  # The floor carries data.
    path = path if board.is_pixels else join(path, diagonal=True)
    found = (_examined(maze, path, jump) for jump in _jumps(maze, path))
    return max(filter(None, found), key=lambda each: each.is_wall, default=None)


def _jumps(maze: Maze, path: Array) -> Iterator[_Jump]:
    """The stretches of a path that stand out, the boldest first."""
    values, corridor = maze.picture.at(path), maze.board.corridor
    if (values == values[0]).all():
        return
    colours = over(maze.picture.rgba(path)).astype(np.int16)
    step = max(1, int(corridor / _SAMPLES_A_CORRIDOR))
    samples = np.pad(colours[::step], ((_SAMPLES // 2,) * 2, (0, 0)), "reflect")
    windows = np.lib.stride_tricks.sliding_window_view(samples, _SAMPLES, axis=0)
    floor = np.sort(windows, axis=2)[..., _SAMPLES // 2].repeat(step, axis=0)[: len(path)]
    departures = abs(colours - floor).max(axis=1)
    grain = np.sort(departures)[len(path) * 2 // 3]
    stands_out = departures > max(_CONTRAST, _OVER_THE_GRAIN * grain)
    runs = _runs(stands_out, corridor)
    for place in (path[0], path[-1], *map(maze.board.pixel, maze.via)):
        tips = np.stack([path[runs[:, 0]], path[runs[:, 1] - 1]])
        runs = runs[np.linalg.norm(tips - place, axis=2).min(axis=0) > _AT_AN_END * corridor]
    if not len(runs) or (corridor < WIDE and np.diff(runs).sum() > _MOST_ODD_CELLS * corridor):
        return
    peaks = np.maximum.reduceat(departures, runs.ravel())[::2]
    for k in np.argsort(-peaks)[:_MOST]:
        alike = len(_runs(departures > _ALIKE * peaks[k], corridor))
        if alike < max(_MOST, len(path) / (_TILED * corridor)):
            yield _Jump(slice(*runs[k]), floor[runs[k, 0]], grain <= _CLEAN, bool(alike >= _FEWEST_RULES))


def _runs(flags: Array, corridor: float) -> Array:
    """Where each run of true values begins and ends. Those close together, as across hatching, are one."""
    edges = np.flatnonzero(np.diff(flags, prepend=False, append=False))
    is_gap = np.diff(edges)[1::2] > _THIN * corridor
    return np.asarray(edges[np.r_[True, is_gap.repeat(2), True][: len(edges)]].reshape(-1, 2))


def _examined(maze: Maze, path: Array, jump: _Jump) -> Crossing | None:
    """What lies on a stretch of the path, if the floor before it and after it don't join round it."""
    import cv2

    from mazeimg.core.masks import Components, labels_of

    board, picture, run, floor = maze.board, maze.picture, jump.run, jump.floor
    thickness = run.stop - run.start
    own = over(picture.rgba(path[run])).astype(np.int16)
    boldest = int(abs(own - floor).max(axis=1).argmax())
    colour, at = own[boldest], rounded(path[run.start + thickness // 2])
    window, step = around(at, _REACH * board.corridor + thickness / 2), max(1, int(board.corridor / _DETAIL))
    rgb, origin = np.ascontiguousarray(over(picture.colours(window))), (window[1].start, window[0].start)
    differs = cv2.absdiff(rgb, np.array([*floor, 0.0])).max(axis=2) > abs(colour - floor).max() / 2
    differs = cv2.dilate(differs.view(np.uint8), np.ones((step, step), np.uint8))[::step, ::step].view(bool)
    pixels = np.moveaxis(np.indices(differs.shape)[::-1], 0, -1) * step + origin
    xs, ys = board.map.to_cells(pixels.reshape(-1, 2)).T
    walls = ~board.floor[ys, xs].reshape(differs.shape)
    labels = labels_of(~(differs | walls))

    def side(points: Array) -> int:
        """The piece of floor in which a part of the path begins."""
        xs, ys = (
            ((points[: round(board.corridor)] - origin) // step).clip(0, np.subtract(labels.shape[::-1], 1)).T
        )
        return int(next(filter(None, labels[ys, xs]), 0))

    before, after = side(path[: run.start][::-1]), side(path[run.stop :])
    if before == after or not before or not after or not walls.any():
        return None
    patches, (x, y) = Components.of(differs > walls), (path[run.start + boldest] - origin) // step
    if not patches.labels[y, x]:  # The reading has a wall there itself, and says so.
        return None
    covered = pixels[patches.labels == patches.labels[y, x]]
    ink = np.median(rgb[::step, ::step][walls], axis=0) - floor
    share, contrast = _share_of_ink(colour - floor, ink), abs(colour - floor).max() / max(abs(ink).max(), 1)
    is_thin = thickness <= max(1, _THIN * board.corridor)
    is_flat = np.ptp(own[thickness // 4 : thickness - thickness // 4], axis=0).max() < _FLAT
    box = np.add(cv2.minAreaRect(covered.astype(np.float32))[1], step)
    is_bar = is_flat and len(covered) * step**2 >= _BAR * box.prod()
    is_blot = (share or 0) > _BLOT * board.estimated and np.ptp(colour) < _CONTRAST
    is_faint = contrast < _BOLD and not jump.is_on_clean_floor
    if not (is_thin or is_bar or is_blot) or is_faint or (board.corridor < WIDE and not share):
        return None
    is_wall = share is not None or not is_bar or thickness <= _HAIRLINE * board.corridor
    if is_wall and jump.is_one_of_many:
        return None
    doubt = faint_wall(at) if is_wall else _door(at, picture.rgba(np.array([at]))[0])
    return Crossing(at, covered, is_wall, not board.estimated and (share or 0) > 0.5, doubt)


def _share_of_ink(own: Array, wall: Array) -> float | None:
    """How far a colour lies from the floor's towards the walls', or None if it has a hue of its own."""
    own = own.astype(float)
    share = float(own @ wall / max(wall @ wall, 1))
    return (
        share
        if share > 0 and np.linalg.norm(own - share * wall) < _OFF_THE_INK * np.linalg.norm(own)
        else None
    )


def _door(at: Point, colour: Array) -> Doubt:
    return Doubt(
        "doors",
        f"the route crosses {describe_colour(colour)} at {show(at)}, which spans the corridor as a door or a "
        "wall does. If it bars the way, give the floor's colour with --passable, or close it with --block",
        at,
    )
