"""The route through wide corridors: a smooth line along their middle."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import cv2
import numpy as np

from mazeimg.core.board import WIDE, Board
from mazeimg.core.graph import Route
from mazeimg.core.maze import Maze
from mazeimg.core.picture import Array, Mask, Picture, eight_bit, over
from mazeimg.overlaying.canvas import GREEN, backdrop, true_colour

_COLOURS = np.array([(230, 20, 40), (0, 100, 255), (0, 220, 70), (255, 0, 220), (255, 220, 0), (0, 225, 255)])
_END_COLOURS = ((0, 175, 60), (225, 25, 35))
_SAMPLINGS, _ROUNDS = 8, 4
"""As a line leaves the walls it is sampled anew so often, with fewer points, and moves for so many rounds."""
_WAYS = np.array([[1], [-1], [1j], [-1j]])
"""Right, left, down and up. While a line is smoothed, its points are the complex numbers `x + 1j * y`."""
_SAMPLED_SIDE = 64
"""The picture's colours are judged from so many pixels a side."""
_ROW = 256
_SHIFT = 4  # OpenCV draws between pixels with this many fractional bits.


class Line(NamedTuple):
    parts: list[Array]
    """The points of each stretch. After a jump, a new one begins."""
    width: float
    rgb: tuple[int, ...]

    def dots(self) -> list[tuple[Array, float, Sequence[int]]]:
        """The discs that mark the ends, as centre, radius and colour, in the order of drawing."""
        radius = 1.1 * self.width + 0.5
        return [
            disc
            for centre, rgb in zip((self.parts[0][0], self.parts[-1][-1]), _END_COLOURS, strict=True)
            for disc in ((centre, 1.25 * radius, (255, 255, 255)), (centre, radius, rgb))
        ]


def trace(maze: Maze, route: Route, rgb: tuple[int, ...] | None) -> Line:
    """The line that shows a route, in a colour that stands out unless one is given."""
    picture, board, paths = backdrop(maze), maze.board, maze.stretches(route)
    if board.corridor < WIDE:
        return Line([path.astype(float) for path in paths], 0.6 * board.corridor, rgb or GREEN)
    width = max(1.5, min(0.3 * board.corridor, max(picture.size) / 90))
    turning = board.map.to_pixels(np.array([maze.start, *maze.via, *route.cells[[*route.taken]]]))
    parts = [np.vstack([_smoothed(leg, board) for leg in _legs(path, turning)]) for path in paths]
    return Line(parts, width, rgb or _contrasting(picture, np.vstack(paths)))


def _legs(path: Array, places: Array) -> list[Array]:
    """A path cut at some pixels, which smoothing is then to leave where they are."""
    cuts = np.flatnonzero(((path @ (1, 2**32))[:, None] == places @ (1, 2**32)).any(axis=1))
    stops = sorted({0, *cuts.tolist(), len(path) - 1})
    return [path[first : last + 1] for first, last in pairwise(stops)] or [path]


def _smoothed(path: Array, board: Board) -> Array:
    """A path with round corners, in the middle of its corridors."""
    if board.span == 1:
        points = _smooth(_smooth(_smooth(_resample(path @ (1, 1j), board.corridor / 6))))
        return np.column_stack([points.real, points.imag])
    scale = np.array(board.floor.shape[::-1]) / board.map.size
    points = _centre(((path - board.map.origin + 0.5) * scale - 0.5) @ (1, 1j), board.floor, board.span)
    return np.asarray((np.column_stack([points.real, points.imag]) + 0.5) / scale - 0.5 + board.map.origin)


def _resample(points: Array, spacing: float | Array) -> Array:
    """Points along a line at one spacing, or at one for each of its segments."""
    along = np.append(0, (abs(np.diff(points)) / np.maximum(spacing, 0.5)).cumsum())
    return np.asarray(np.interp(np.linspace(0, along[-1], int(along[-1]) + 2), along, points))


def _smooth(points: Array) -> Array:
    return np.concatenate([points[:1], (points[:-2] + 2 * points[1:-1] + points[2:]) / 4, points[-1:]])


def _centre(points: Array, floor: Mask, corridor: float) -> Array:
    """Let the line settle like a cord that the walls push away.

    A point looks, moves and lies from its neighbours no further than the nearest wall is. So the line can't
    slip through a thin one, or cut its tip.
    """
    padded = np.pad(floor, 1, mode="edge").view(np.uint8)
    clearance = np.minimum(cv2.distanceTransform(padded, cv2.DIST_L2, 5)[1:-1, 1:-1], 0.55 * corridor)
    height, width = floor.shape

    def at(places: Array) -> Array:
        """The clearance between pixels. OpenCV takes the places as rows of a limited length."""
        rows = np.zeros((2, -(-places.size // _ROW), _ROW), np.float32)
        rows.reshape(2, -1)[:, : places.size] = places.real.ravel(), places.imag.ravel()
        values = cv2.remap(clearance, rows[0], rows[1], cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        return np.asarray(values.ravel()[: places.size].reshape(places.shape))

    for _ in range(_SAMPLINGS):
        room = at(points)
        points = _resample(points, np.minimum(np.minimum(room[1:], room[:-1]) * 0.7, corridor / 5))
        room = at(points)
        for _ in range(_ROUNDS):
            right, left, below, above = at(points + _WAYS * room.clip(1, max(1, corridor / 8)))
            push = right - left + 1j * (below - above)
            push[[0, -1]] = 0
            move = _smooth(points + 0.35 * push) - points
            moved = points + move * np.minimum(1, 0.7 * room / (abs(move) + 1e-9))
            moved = moved.real.clip(0, width - 1) + 1j * moved.imag.clip(0, height - 1)
            is_free = (ahead := at(moved)) >= np.minimum(room, corridor / 4)
            points, room = np.where(is_free, moved, points), np.where(is_free, ahead, room)
    return points


def _contrasting(picture: Picture, path: Array) -> tuple[int, ...]:
    """The first of a few colours that is far from the floor's and from any that much of the picture has."""
    stride, weights = max(1, max(picture.size) // _SAMPLED_SIDE), np.array([1.0, 1.4, 0.8], np.float32)
    shown = over(picture.colours(np.s_[::stride, ::stride])).reshape(-1, 3)
    under = over(picture.rgba(path[:: max(1, len(path) // 500)]))
    from_floor = np.linalg.norm((_COLOURS - np.sort(under, axis=0)[len(under) // 2]) * weights, axis=1)
    apart = (shown - _COLOURS[:, None].astype(np.float32)) * weights
    from_rest = np.sqrt(np.sort(np.einsum("ijk,ijk->ij", apart, apart))[:, len(shown) // 100])
    scores = np.minimum(from_floor, 260) + 2 * np.minimum(from_rest, 170)
    return tuple(_COLOURS[np.flatnonzero(scores >= scores.max() - 40)[0]].tolist())


def draw(picture: Picture, line: Line, scale: int) -> Picture:
    """The line on a picture that is `scale` times the size of the one it was traced on."""
    data = eight_bit(true_colour(picture))

    def fixed(points: Array) -> Array:
        placed: Array = (((points + 0.5) * scale - 0.5) * 2**_SHIFT).round().astype(np.int32)
        return placed

    thickness = max(1, round(line.width * scale - 0.5))
    cv2.polylines(data, [*map(fixed, line.parts)], False, (*line.rgb, 255), thickness, cv2.LINE_AA, _SHIFT)
    for centre, radius, rgb in line.dots():
        size = round(radius * scale * 2**_SHIFT)
        cv2.circle(data, fixed(centre).tolist(), size, (*rgb, 255), -1, cv2.LINE_AA, _SHIFT)
    return replace(picture, data=data, palette=None)
