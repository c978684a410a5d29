"""What a route is drawn on, and setting its pixels."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from PIL import Image

from mazeimg.core.board import Board
from mazeimg.core.maze import Maze
from mazeimg.core.picture import Array, Picture, bands, grey_palette

GREEN = (0, 255, 0)


def backdrop_of(picture: Picture, board: Board) -> Picture:
    """What to draw on: a typed grid's walls are black, whichever symbol they were."""
    if not picture.typed or picture.typed.pictured:
        return picture
    floor = board.map.spread(board.floor, picture.size)
    return replace(picture, data=floor.view(np.uint8), palette=grey_palette(2))


def backdrop(maze: Maze) -> Picture:
    return backdrop_of(maze.picture, maze.board)


def paint(picture: Picture, points: Array, rgb: Sequence[int]) -> Picture:
    """Set the given pixels. An indexed picture stays indexed while it has an index to spare."""
    xs, ys = points.T
    if picture.palette is not None:
        palette, spare = picture.palette, len(picture.palette)
        if spare == 256:
            used = Image.fromarray(picture.data).histogram()
            spare = used.index(0) if 0 in used else 256
        if spare < 256:
            palette = np.vstack([palette[:spare], np.array([[*rgb, 255]], np.uint8), palette[spare + 1 :]])
            data = picture.data.copy()
            data[ys, xs] = spare
            return replace(picture, data=data, palette=palette)
    data = true_colour(picture)
    data[ys, xs] = np.array([*rgb, 255][: data.shape[2]]) * (257 if data.dtype == np.uint16 else 1)
    return replace(picture, data=data, palette=None)


def true_colour(picture: Picture) -> Array:
    """A copy in RGB, or in RGBA where the picture needs that."""
    if picture.palette is None:
        return picture.data.copy()
    palette = picture.palette if picture.palette[:, 3].min() < 255 else picture.palette[:, :3]
    data = np.empty((*picture.data.shape, palette.shape[1]), np.uint8)
    for rows in bands(*picture.data.shape):
        data[rows] = palette.take(picture.data[rows], axis=0)
    return data
