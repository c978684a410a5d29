"""Moving a path to the middle of its corridors, where a maze with wide ones carries its data."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mazeimg import readers, searching, structure
from mazeimg.core.board import Board
from mazeimg.core.census import census
from mazeimg.core.errors import UsageError
from mazeimg.core.graph import Graph
from mazeimg.core.mapping import Edges
from mazeimg.core.options import Options
from mazeimg.core.picture import Array, Picture, Point
from mazeimg.core.points import join, rounded
from mazeimg.lattice import exact as lattice
from mazeimg.readers.exact import lined

NARROWEST = 2
"""A narrower corridor is its own middle."""

_ON_THE_FLOOR = 0.9
"""The share of a path that must be floor for it to be a way through the maze."""
_OFF_THE_MIDDLE = 20
"""What a step beside the middle costs, against 1 on it: more than cutting a corner saves."""


def of_path(picture: Picture, path: Array, insist: bool) -> Array:
    """The middle line along any path through a picture.

    Unless one insists, only an exact maze is read, and a path that follows no corridors stays as it is.
    """
    if not len(path):
        return path
    options = Options()
    offers = itertools.islice(readers.offers(picture, options), None if insist else 1)
    readings = (reading for offer in offers if offer.is_worth_trying([]) for reading in offer.read([]))
    for board in (board for reading in readings for board in structure.boards(picture, reading, options)):
        xs, ys = board.map.to_cells(path).T
        if board.floor[ys, xs].mean() >= _ON_THE_FLOOR:
            return centred(picture, board, path)
        if not board.estimated and board.quality == 1:
            break
    if insist:
        raise UsageError("centerline needs a path along a maze's corridors, and this one crosses its walls")
    return path


def centred(
    picture: Picture,
    board: Board,
    path: Array,
    via: Sequence[Point] = (),
    found_ends: tuple[bool, bool] = (False, False),
) -> Array:
    """Each pixel along the middle of the corridors that `path` takes.

    An end that was found in an opening, rather than given, moves out to the outer face of the wall.
    """
    if board.corridor < NARROWEST or board.symbols is not None:  # A tile is read once, in its middle.
        return path
    if board.is_pixels:
        board = _on_its_grid(picture, board)
    if board.is_pixels or board.estimated:
        return _along_the_ridge(picture, board, path, via)
    lines = [_through_cells(board, path, found_ends, back) for back in (0, 1)]
    if np.array_equal(lines[0], lines[1]):
        return lines[0]
    # A corridor of even width has two middles. The data is in the one that has less of the floor's colour.
    floor = _floor_colour(picture, board)
    return max(lines, key=lambda line: int((picture.rgba(line) != floor).any(axis=1).sum()))


def _on_its_grid(picture: Picture, board: Board) -> Board:
    """A floor of pixels as one of cells, where the picture is an enlarged maze."""
    if (grid := lattice.find(board.floor)) is not None:
        return replace(
            board, floor=grid.sample(board.floor), map=grid.moved_to(board.map.origin), landmarks=()
        )
    if with_line := lined.find(picture, census(picture)):
        return Board(with_line[0].mask, with_line[1], with_line[0].rule, board.corridor)
    return board


def _floor_colour(picture: Picture, board: Board) -> Array:
    """The commonest colour in two opposite corners of the cells, of which a line leaves at least one."""
    assert isinstance(board.map, Edges)
    (xs, ys), (rows, columns) = board.map, np.nonzero(board.floor)
    corners = np.vstack([np.column_stack([xs[columns + k], ys[rows + k]]) - k for k in (0, 1)])
    return np.asarray(census(Picture(picture.rgba(corners + board.map.origin)[None])).colours[0])


def _through_cells(board: Board, path: Array, found_ends: tuple[bool, bool], back: int) -> Array:
    """From the middle of each cell to the next. Of two middles, `back` takes the upper or left one."""
    assert isinstance(board.map, Edges)
    cells = _round_the_corners(board, board.map.to_cells(path))
    lows, highs = (
        np.column_stack([edges[places + k] for edges, places in zip(board.map, cells.T, strict=True)])
        + board.map.origin
        for k in (0, 1)
    )
    middles = (lows + highs - back) // 2
    openings = {
        at
        for landmark in board.landmarks
        if landmark.kind == "opening"
        for at in (landmark.at, *landmark.extent)
    }
    tips = []
    for end, inward, was_found in zip((0, -1), (1, -2), found_ends, strict=True):
        point = path[end]
        if was_found and len(cells) > 1 and rounded(cells[end]) in openings:
            outward = cells[end] - cells[inward]
            point = np.select([outward < 0, outward > 0], [lows[end], highs[end] - 1], middles[end])
        tips.append(_onto_the_line(board, cells[end], middles[end], point))
    points = np.vstack([tips[0], middles, tips[1]])
    for _ in range(2):  # A tip that lies on the way to the next cell needn't go back to its own middle.
        if len(points) > 3 and np.dot(points[1] - points[0], points[2] - points[1]) < 0:
            points = np.delete(points, 1, axis=0)
        points = points[::-1]
    return join(points)


def _round_the_corners(board: Board, cells: Array) -> Array:
    """The cells without repeats, and with the open cell put in where a step is diagonal."""
    cells = cells[np.r_[True, np.diff(cells, axis=0).any(axis=1)]]
    slanting = np.flatnonzero(np.diff(cells, axis=0).all(axis=1))
    (x0, y0), (x1, y1) = cells[slanting].T, cells[slanting + 1].T
    corners = np.where(board.floor[y0, x1], (x1, y0), (x0, y1)).T
    return np.insert(cells, slanting + 1, corners, axis=0)


def _onto_the_line(board: Board, cell: Array, middle: Array, point: Array) -> Array:
    """The nearest pixel to `point` on the arms from a cell's middle to its open sides."""
    choices = [middle]
    for axis in np.eye(2, dtype=np.intp):
        x, y = beside = cell + axis * np.sign(point - middle)
        is_beyond = (beside < 0).any() or (beside >= board.floor.shape[::-1]).any()
        if is_beyond or board.floor[y, x]:
            choices.append(middle + axis * (point - middle))
    return min(choices, key=lambda choice: int(abs(choice - point).sum()))


def _along_the_ridge(picture: Picture, board: Board, path: Array, via: Sequence[Point]) -> Array:
    """Without a grid, the middle is where no neighbouring pixel is farther from the walls."""
    import cv2

    from mazeimg.core.masks import Components, dilate

    floor = board.map.spread(board.floor, picture.size)
    walls = Components.of(~floor)
    floor = floor | walls.select(walls.areas < board.corridor**2 / 2)  # Data in the walls' colour.
    floor[path[:, 1], path[:, 0]] = True
    # By the chessboard's measure the middle keeps its height round a corner, and so cuts none.
    heights = cv2.distanceTransform(floor.view(np.uint8), cv2.DIST_C, 3)
    is_off = heights < cv2.dilate(heights, np.ones((3, 3), np.uint8))
    route = np.zeros_like(floor)
    route[path[:, 1], path[:, 0]] = True
    costs = np.where(is_off, np.uint8(_OFF_THE_MIDDLE), np.uint8(1))
    graph = Graph(floor & dilate(route, board.corridor), costs=costs)
    cells = searching.find_route(graph, rounded(path[0]), [rounded(path[-1])], via).cells
    return cells if len(cells) else path
