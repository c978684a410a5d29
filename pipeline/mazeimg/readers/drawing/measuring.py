"""The corridor width and the outline of an exact floor with wide corridors."""

from __future__ import annotations

import math
from dataclasses import replace

import numpy as np

from mazeimg.core.board import Board
from mazeimg.readers.drawing import openings, outline
from mazeimg.readers.drawing.canvas import Canvas
from mazeimg.readers.drawing.plan import survey

_PIXELS = 1_200_000
"""A larger floor is measured at this area."""
_TRACE = 235
"""A shrunk pixel that is darker than this had a wall in it."""
_LEAST_LENGTH = 12
"""Obstacles may enclose a nook by chance. A maze has at least this length of corridor, in widths."""


def measured(board: Board) -> Board:
    """A candidate of pixels with its corridor width, and with its outline and openings if it has any."""
    floor = board.floor
    canvas = Canvas.of(floor * np.uint8(255), min(1, math.sqrt(_PIXELS / floor.size)))
    walls, everywhere = canvas.rgb < _TRACE, np.ones(canvas.rgb.shape, bool)
    plan = survey(walls.astype(np.float32), everywhere, outline.corridor_width(walls, everywhere))
    if plan is None:
        return board
    board = replace(board, corridor=plan.corridor / canvas.scale)
    if not plan.sealed or plan.lengths.sum() < _LEAST_LENGTH:
        return board
    landmarks = [landmark for landmark in board.landmarks if landmark.kind == "marker"]
    for landmark in (*openings.openings(plan, None), *openings.centre(plan)):
        x, y = canvas.grid.to_pixels(np.array([landmark.at]))[0].tolist()
        if floor[y, x]:
            landmarks.append(landmark._replace(at=(x, y)))
    inside = plan.outline.inside
    return replace(board, landmarks=tuple(landmarks), outside=lambda: ~canvas.grid.spread(inside))
