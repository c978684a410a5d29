"""What can be told of a floor without searching it: the width of its corridors, and its pieces."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from mazeimg.core.picture import Array, Mask, bands

_SAMPLE_ELEMENTS, _SAMPLE_LINES = 400_000, 64
"""A texture shows in this much of a mask, and in at least so many of its lines."""
_SINGLE_RUNS = 0.15
"""The share of runs of floor that are one element long. Thin mazes have half, and wide ones next to none."""
_BETWEEN_WALLS = 0.3
"""The floor between two walls, against the rarer tone, which a margin leaves alone. A maze has twice this."""
_GLANCE = 128
"""Corridors of one element show in a square of this side."""
_ACROSS = 0.3
"""The quantile of the runs that go across a corridor. About half of them do, and the others are longer."""
_CRUMBS = 0.15
"""With more pieces than this for each pixel, walls are crumbs. A line has one piece for all its length."""
_BLOCK, _CLUMPED = 4, 2.5
"""Crumbs that are dithered ink fill squares of this side so many times as unevenly as chance would."""
_LEAST_SCAN = 100
"""No scan has a shorter side."""


class Flaws(NamedTuple):
    """How a floor differs from a perfect maze's, which has no square and is one piece."""

    squares: int
    """The 2x2 blocks of floor."""
    pieces: int
    """Its pieces less its loops, which is the Euler number."""


def flaws(mask: Mask) -> Flaws:
    """Counted from the elements and the pairs of neighbours, so nothing has to be labelled.

    >>> flaws(np.array([[1, 1, 0, 1], [1, 1, 0, 0]], bool))
    Flaws(squares=1, pieces=2)
    """
    squares = pieces = 0
    for rows in bands(*mask.shape):
        band, own = mask[rows.start : rows.stop + 1], rows.stop - rows.start
        across, down = band[:, 1:] & band[:, :-1], band[1:] & band[:-1]
        squares += int(np.count_nonzero(across[1:] & across[:-1]))
        pieces += int(np.count_nonzero(band[:own]) - np.count_nonzero(across[:own]) - np.count_nonzero(down))
    return Flaws(squares, pieces + squares)


def floor_share(mask: Mask) -> float:
    return int(np.count_nonzero(mask)) / mask.size


def sample(mask: Array) -> Array:
    """Enough whole rows from the middle of a mask or a picture to judge it by."""
    count = max(_SAMPLE_LINES, _SAMPLE_ELEMENTS // max(mask.shape[1], 1))
    top = max(0, (len(mask) - count) // 2)
    return mask[top : top + count]


def is_thin(mask: Mask) -> bool:
    """Whether the corridors are one element wide."""
    padded = np.pad(sample(mask), 1)
    single = runs = 0
    for lines in (padded, padded.T):
        begins = lines[:, 1:-1] > lines[:, :-2]
        runs += int(np.count_nonzero(begins))
        single += int(np.count_nonzero(begins > lines[:, 2:]))
    return single > _SINGLE_RUNS * runs


def is_mostly_thin(mask: Mask) -> bool:
    """Whether one-element corridors make up a maze. `is_thin` also holds for lettering and noisy edges."""
    part = sample(mask)
    between = sum(np.count_nonzero(each[1:-1] > (each[:-2] | each[2:])) for each in (part, part.T))
    floor = np.count_nonzero(part)
    return bool(between > _BETWEEN_WALLS * min(floor, part.size - floor)) and is_thin(mask)


def is_dithered(floor: Mask) -> bool:
    """Whether the walls are crumbs that gather into lines, unlike the scattered obstacles of a field."""
    walls = ~sample(floor)
    if min(floor.shape) < _LEAST_SCAN or flaws(walls).pieces <= _CRUMBS * np.count_nonzero(walls):
        return False
    rows, columns = (side // _BLOCK for side in walls.shape)
    blocks = (
        walls[: rows * _BLOCK, : columns * _BLOCK].reshape(rows, _BLOCK, columns, _BLOCK).mean(axis=(1, 3))
    )
    return bool(blocks.var() * _BLOCK**2 > _CLUMPED * blocks.mean() * (1 - blocks.mean()))


def corridor_width(mask: Mask) -> int:
    """The usual distance from wall to wall. Without floor between two walls, the mask's shorter side.

    >>> corridor_width(np.array([[0, 1, 1, 1, 0, 1, 1, 1, 0]] * 5, bool))
    3
    """
    top, left = (max(side - _GLANCE, 0) // 2 for side in mask.shape)
    if min(top, left) and corridor_width(mask[top : top + _GLANCE, left : left + _GLANCE]) == 1:
        return 1
    lengths = []
    for lines in (mask, mask.T):
        lines = lines[:: len(lines) // _SAMPLE_LINES | 1]  # An odd step meets the rows of rooms and of walls.
        line, at = np.nonzero(lines[:, 1:] != lines[:, :-1])
        is_run = (line[1:] == line[:-1]) & lines[line[1:], at[1:]]
        lengths.append(np.diff(at)[is_run])
    runs = np.sort(np.concatenate(lengths))
    return int(runs[int(_ACROSS * len(runs))]) if len(runs) else min(mask.shape)
