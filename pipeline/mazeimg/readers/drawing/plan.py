"""What one guess at the walls shows, and where in it a point belongs."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from mazeimg.core.candidate import Spot
from mazeimg.core.masks import labels_of
from mazeimg.core.picture import Array, Mask, Point
from mazeimg.core.points import around

CRACK = 0.15
"""A way that keeps less than this share of a corridor's width from the walls on both sides is a crack."""


class Plan(NamedTuple):
    walls: Mask
    inside: Mask
    sealed: bool
    """Whether there is an outer wall at all."""
    open_share: float
    corridor: float
    clearance: Array
    """The distance from the walls as it would be without perspective, and 0 outside."""
    middle: Mask
    spots: tuple[Spot, ...]
    hidden_walls: bool
    """Whether a marker lies over walls."""

    @property
    def least_clearance(self) -> float:
        return CRACK * self.corridor + 0.5

    def regions(self) -> tuple[Array, Array]:
        """The labels of the parts of the floor that only cracks join, and the length of corridor in each."""
        labels = labels_of(self.clearance >= self.least_clearance)
        lengths = np.bincount(labels[self.middle], minlength=labels.max() + 1)
        lengths[0] = 0
        return labels, lengths


def settle(plan: Plan, point: Point, reach: float, prefer: Mask | None = None) -> Point | None:
    """The place in the middle of a corridor that a point stands for, if there is one within reach.

    From the floor it is never one behind a wall.
    """
    window = around(point, reach + plan.corridor)
    room = plan.clearance[window]
    x, y = point[0] - window[1].start, point[1] - window[0].start
    ys, xs = np.ogrid[: room.shape[0], : room.shape[1]]
    distance = np.hypot(xs - x, ys - y)
    clear = room >= plan.least_clearance
    usable = clear & (distance <= reach + plan.least_clearance)
    if not plan.walls[point[::-1]]:
        pieces = labels_of(~plan.walls[window] & (distance <= reach + plan.least_clearance))
        if (usable & (pieces == pieces[y, x])).any():
            usable &= pieces == pieces[y, x]
    if prefer is not None and (usable & prefer[window]).any():
        usable &= prefer[window]
    if not usable.any():
        return None
    entry = np.unravel_index(np.where(usable, distance, np.inf).argmin(), room.shape)
    pieces = labels_of(clear & (np.hypot(xs - entry[1], ys - entry[0]) <= 0.6 * plan.corridor))
    merit = np.minimum(room, 0.42 * plan.corridor) - 0.2 * distance
    row, column = np.unravel_index(np.where(pieces == pieces[entry], merit, -np.inf).argmax(), room.shape)
    return int(column) + window[1].start, int(row) + window[0].start
