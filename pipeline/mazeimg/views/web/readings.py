"""Jobs: the small pictures to choose from, of the other readings and of a legend's tiles."""

from __future__ import annotations

import base64
import io
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw

from mazeimg import driver
from mazeimg.core.attempt import Attempt
from mazeimg.core.board import Board
from mazeimg.core.errors import UsageError
from mazeimg.core.options import Options
from mazeimg.core.picture import Mask, Picture
from mazeimg.judging import comparing, scoring
from mazeimg.output import legend
from mazeimg.views.web.arguments import Json
from mazeimg.views.web.desk import Desk

_MOST = 6
"""Two rows of small pictures."""
_SIDE, _SAMPLES = 200, 2
"""A small picture's longer side, and how many points each way one of its pixels stands for."""
_LINE = 7
"""The route's width, in those points."""
_ALIKE = 0.8
"""Two readings that agree on this share of the picture, and on the outcome, are one choice."""
_WALL, _FLOOR, _ROUTE = (55, 58, 80), (255, 255, 255), (225, 25, 35)


class _Choice(NamedTuple):
    kind: str
    """`reading`, `swapped` for the other tone as floor, or `maze` for one of several on a page."""
    changes: Json
    """The options that choose it."""
    attempt: Attempt


def readings(desk: Desk, *, options: Json) -> Json:
    """The reading that is taken unasked, and then those that differ from it, the likeliest first."""
    asked = replace(desk.options(options), read_as=None, passable="auto")
    distinct: list[tuple[_Choice, Mask]] = []
    for choice in _choices(desk, asked):
        if choice.attempt.board is None or isinstance(choice.attempt.error, UsageError):
            continue
        floor = _sampled(choice.attempt)
        if choice.kind == "maze" or not any(_is_alike(choice, floor, *earlier) for earlier in distinct):
            distinct.append((choice, floor))
        if len(distinct) == _MOST:
            break
    return {
        "readings": [
            {
                "kind": kind,
                "changes": changes,
                "status": "solved" if attempt.error is None else attempt.error.status,
                "picture": _picture(attempt, floor),
            }
            for (kind, changes, attempt), floor in distinct
        ]
    }


def _choices(desk: Desk, options: Options) -> Iterator[_Choice]:
    usual = desk.attempt(options)
    mazes = driver.each_maze(usual)
    if len(mazes) > 1:
        yield from (_Choice("maze", {"crop": each.options.crop}, each) for each in mazes)
        return
    yield _Choice("reading", {}, usual)
    if usual.board is not None and not usual.board.estimated and usual.board.symbols is None:
        for tone in ("light", "dark"):
            swapped = desk.attempt(replace(options, passable=tone))
            if swapped.board and (_sampled(swapped) == _sampled(usual)).mean() < 1 - _ALIKE:
                yield _Choice("swapped", {"passable": tone}, swapped)
    rivals = desk.weighed(options).rivals
    for name in dict.fromkeys(
        each.read_as for each in sorted(rivals, key=lambda each: -scoring.among(each, rivals).total)
    ):
        yield _Choice("reading", {"read_as": name}, desk.attempt(replace(options, read_as=name)))


def _is_alike(one: _Choice, floor: Mask, other: _Choice, others_floor: Mask) -> bool:
    looks_alike = floor.shape == others_floor.shape and (floor == others_floor).mean() >= _ALIKE
    return bool(looks_alike) and comparing.agree(one.attempt, other.attempt)


def _scale(attempt: Attempt) -> float:
    return _SIDE * _SAMPLES / max(comparing.board_of(attempt).map.size)


def _sampled(attempt: Attempt) -> Mask:
    """The floor at evenly spaced points of the part of the picture that was read."""
    board, scale = comparing.board_of(attempt), _scale(attempt)
    lines = ((np.arange(max(1, int(side * scale))) / scale).astype(int) for side in board.map.size)
    xs, ys = np.meshgrid(*lines)
    columns, rows = board.map.to_cells(np.column_stack([xs.ravel(), ys.ravel()]) + board.map.origin).T
    return np.asarray(board.floor[rows, columns].reshape(xs.shape))


def _picture(attempt: Attempt, floor: Mask) -> str:
    """The walls and the route."""
    image = Image.fromarray(np.array([_WALL, _FLOOR], np.uint8)[floor.view(np.uint8)])
    if attempt.route is not None:
        pixel_map = comparing.board_of(attempt).map
        for cells in np.split(attempt.route.cells, attempt.route.gaps()):
            points = (pixel_map.to_pixels(cells) - pixel_map.origin + 0.5) * _scale(attempt)
            ImageDraw.Draw(image).line(points.ravel().tolist(), _ROUTE, _LINE)
    return _in_base64(image.reduce(_SAMPLES))


def tiles(picture: Picture, board: Board) -> list[Json]:
    """The legend of a field of tiles, or nothing for another board."""
    return [
        entry.record() | {"picture": _in_base64(Image.fromarray(entry.rgb))}
        for entry in legend.entries(picture, board)
    ]


def _in_base64(image: Image.Image) -> str:
    image.save(buffer := io.BytesIO(), "PNG")
    return base64.b64encode(buffer.getvalue()).decode()
