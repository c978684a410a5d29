"""Measuring masks: distances, pieces, and the middle lines of corridors."""

from __future__ import annotations

from typing import NamedTuple

import cv2
import numpy as np

from mazeimg.picture import Array, Mask, Point

_FAR = 1e4


def depth(mask: Mask) -> Array:
    """For each true element, the distance to the nearest false one."""
    distances: Array = cv2.distanceTransform(np.ascontiguousarray(mask).view(np.uint8), cv2.DIST_L2, 5)
    return np.minimum(distances, _FAR, out=distances)


def grow(mask: Mask, radius: float) -> Mask:
    if radius > 4:
        return depth(~mask) <= radius
    side = 2 * round(radius) + 1
    disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (side, side))
    return cv2.dilate(np.ascontiguousarray(mask).view(np.uint8), disc).view(bool)


def filled(mask: Mask) -> Mask:
    """A mask with its holes filled."""
    canvas = np.pad(mask, 1).view(np.uint8)
    cv2.floodFill(canvas, None, (0, 0), (2,))
    result: Mask = canvas[1:-1, 1:-1] != 2
    return result


def ridge(distances: Array) -> Mask:
    """The middle lines: where no neighbour is much farther from the walls."""
    highest = cv2.dilate(distances, np.ones((3, 3), np.uint8))
    middle: Mask = (distances + 0.45 >= highest) & (distances > 0)
    return middle


class Pieces(NamedTuple):
    """The connected pieces of a mask. Piece 0 is the background, and has no area."""

    labels: Array
    boxes: Array
    """Left, top, width and height."""
    areas: Array

    @classmethod
    def of(cls, mask: Mask) -> Pieces:
        _, labels, stats, _ = cv2.connectedComponentsWithStats(
            np.ascontiguousarray(mask).view(np.uint8), connectivity=8
        )
        stats[0] = 0
        return cls(labels, stats[:, :4], stats[:, 4])

    @property
    def sizes(self) -> Array:
        """The longer side of each box."""
        sizes: Array = self.boxes[:, 2:].max(axis=1)
        return sizes

    def select(self, chosen: Mask) -> Mask:
        return chosen.take(self.labels)

    def tally(self, where: Mask) -> Array:
        """How many elements of each piece lie in `where`."""
        counts = np.bincount(self.labels[where], minlength=len(self.areas))
        counts[0] = 0
        return counts

    def window(self, label: int, margin: int = 0) -> tuple[slice, slice]:
        left, top, width, height = self.boxes[label].tolist()
        return np.s_[
            max(top - margin, 0) : top + height + margin, max(left - margin, 0) : left + width + margin
        ]


def labels_of(mask: Mask) -> Array:
    """The 4-connected pieces alone, which is quicker than with their measures."""
    return cv2.connectedComponents(np.ascontiguousarray(mask).view(np.uint8), connectivity=4)[1]


def around(point: Point, radius: float) -> tuple[slice, slice]:
    x, y, reach = *point, int(radius) + 1
    return np.s_[max(y - reach, 0) : y + reach + 1, max(x - reach, 0) : x + reach + 1]


def points_in(mask: Mask, window: tuple[slice, slice]) -> Array:
    """The `x, y` of the true elements of a mask that was cut from `window`."""
    points: Array = np.argwhere(mask)[:, ::-1] + (window[1].start, window[0].start)
    return points


def as_point(values: Array) -> Point:
    return round(float(values[0])), round(float(values[1]))
