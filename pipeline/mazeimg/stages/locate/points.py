"""Checking the points that a user gave, and saying what is wrong with them."""

from __future__ import annotations

import numpy as np

from mazeimg.errors import UsageError
from mazeimg.model import Layout, show
from mazeimg.picture import Mask, Picture, Point, describe_colour


def within(picture: Picture, point: Point) -> bool:
    return 0 <= point[0] < picture.size[0] and 0 <= point[1] < picture.size[1]


def nearest(mask: Mask, point: Point) -> Point | None:
    """The true element closest to a point, which may lie beyond the mask."""
    height, width = mask.shape
    x, y = min(max(point[0], 0), width - 1), min(max(point[1], 0), height - 1)
    radius = 4
    while True:
        top, left = max(y - radius, 0), max(x - radius, 0)
        ys, xs = np.nonzero(mask[top : y + radius + 1, left : x + radius + 1])
        whole = radius >= max(height, width)
        if len(xs):
            distances = np.hypot(xs + left - x, ys + top - y)
            if whole or distances.min() <= radius:
                return int(xs[distances.argmin()]) + left, int(ys[distances.argmin()]) + top
        elif whole:
            return None
        radius *= 2


def misplaced(picture: Picture, layout: Layout, flag: str, point: Point) -> UsageError:
    """The error for a point that is not on the floor."""
    width, height = picture.size
    advice = []
    if min(point) < 0:
        problem = "is negative: points count from 0,0 at the top left"
    elif not within(picture, point):
        problem = f"is outside the {width}x{height} picture, whose last pixel is {width - 1},{height - 1}"
    elif layout.outside is not None and layout.outside()[layout.cell(point)[::-1]]:
        problem = "is outside the maze's outer wall"
        advice.append("--allow-outside opens the outside")
    else:
        colour = "" if picture.typed else f"colour {describe_colour(picture.rgba(np.array([point]))[0])}; "
        problem = f"is on a wall ({colour}the floor is {layout.rule!r})"
    swapped = point[1], point[0]
    if within(picture, swapped) and layout.mask[layout.cell(swapped)[::-1]]:
        advice.insert(0, f"Points are X,Y (column, row): did you mean {show(swapped)}?")
    clamped = min(max(point[0], 0), width - 1), min(max(point[1], 0), height - 1)
    closest = nearest(layout.mask, layout.cell(clamped))
    advice.insert(
        0,
        f"The nearest open pixel is {show(layout.pixel(closest))}."
        if closest
        else "No pixel is open: choose the floor with --passable.",
    )
    return UsageError(" ".join([f"{flag} {show(point)} {problem}.", *advice]))


def moved(flag: str, point: Point, to: Point) -> str:
    return f"{flag} {show(point)} moved to the nearest floor, at {show(to)}"
