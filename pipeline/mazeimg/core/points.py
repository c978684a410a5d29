"""Points and paths. A point is `x, y`, while arrays index `[y, x]`."""

from __future__ import annotations

import operator
from typing import Any

import numpy as np

from mazeimg.core.errors import UsageError
from mazeimg.core.picture import Array, Mask, Point


def whole_numbers(value: Any) -> tuple[int, ...]:
    """The numbers of a sequence or of text such as `"1,2"`. Empty where they are not all whole numbers."""
    try:
        if isinstance(value, str):
            return tuple(map(int, value.strip("()[] ").split(",")))
        return tuple(map(operator.index, value))
    except (TypeError, ValueError):
        return ()


def as_point(value: Any, flag: str) -> Point:
    """A pair of whole numbers, from a pair or from `"x,y"`."""
    if len(numbers := whole_numbers(value)) != 2:
        raise UsageError(f"{flag} takes a point as X,Y (column, row), such as 639,0, not {value!r}")
    return numbers[0], numbers[1]


def rounded(values: Any) -> Point:
    """The point nearest to a pair of numbers."""
    return round(float(values[0])), round(float(values[1]))


def show(point: tuple[int, ...]) -> str:
    """A point as the flags take it."""
    return ",".join(map(str, point))


def around(point: Point, radius: float) -> tuple[slice, slice]:
    """The window of an array that holds all within `radius` of a point."""
    x, y, reach = *point, int(radius) + 1
    return np.s_[max(y - reach, 0) : max(y + reach + 1, 0), max(x - reach, 0) : max(x + reach + 1, 0)]


def points_in(mask: Mask, window: tuple[slice, slice]) -> Array:
    """The `x, y` of the true elements of a mask that was cut from `window`."""
    points: Array = np.argwhere(mask)[:, ::-1] + (window[1].start, window[0].start)
    return points


def nearest(mask: Mask, point: Point) -> Point | None:
    """The true element closest to a point of the mask. The window doubles, so a near one is found quickly."""
    radius = 4
    while True:
        window, whole = around(point, radius), radius >= max(mask.shape)
        places = points_in(mask[window], window)
        distances = np.hypot(*(places - point).T)
        if len(places) and (whole or distances.min() <= radius):
            return rounded(places[distances.argmin()])
        if whole:
            return None
        radius *= 2


def join(points: Array, diagonal: bool = False) -> Array:
    """Fill the gaps between points, so that each neighbours the one before, and drop repeats.

    >>> join(np.array([[0, 0], [2, 0], [2, 0], [3, 1]])).tolist()
    [[0, 0], [1, 0], [2, 0], [3, 0], [3, 1]]
    """
    jumps = np.diff(points, axis=0)
    lengths, signs = np.abs(jumps), np.sign(jumps)
    slant = lengths.min(axis=1) * diagonal
    counts = np.column_stack([slant, lengths - slant[:, None]])
    steps = np.stack([signs, signs * (1, 0), signs * (0, 1)], axis=1).reshape(-1, 2)
    walked: Array = np.vstack([points[:1], steps.repeat(counts.ravel(), axis=0)]).cumsum(axis=0)
    return walked


def straight(start: Point, end: Point) -> Array:
    """The points of a straight line, each beside the one before, so that no wall slips between two.

    >>> straight((0, 0), (2, 1)).tolist()
    [[0, 0], [1, 0], [2, 0], [2, 1]]
    """
    count = max(abs(end[0] - start[0]), abs(end[1] - start[1])) + 1
    return join(np.linspace(start, end, count).round().astype(np.intp))
