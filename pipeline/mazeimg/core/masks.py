"""Measuring masks: distances, connected components, and middle lines. This imports OpenCV."""

from __future__ import annotations

from typing import NamedTuple

import cv2
import numpy as np

from mazeimg.core.picture import Array, Mask

_FAR = 1e4
"""Stands for the distance to nothing, which OpenCV gives as the largest float."""
_SMALL_DISC = 4
"""Up to this radius, dilating by a disc is quicker than a distance transform."""
_RIDGE_SLACK = 0.45
"""Under half a pixel, so that both middle rows of an even corridor count, and no slope does."""
_GRAIN, _FEWEST_HALVES = 1.2, 6
"""Half a corridor is more than so many elements, and fits into the mask more than so many times."""
_USUAL = 0.42
"""The quantile of the widths that is a corridor's. It is below the median, since junctions are wider."""
_SQUARE = np.ones((3, 3), np.uint8)


def _bytes(mask: Mask) -> Array:
    return np.ascontiguousarray(mask).view(np.uint8)


def clearance(mask: Mask) -> Array:
    """For each true element, the distance to the nearest false one."""
    distances: Array = cv2.distanceTransform(_bytes(mask), cv2.DIST_L2, 5)
    return np.minimum(distances, _FAR, out=distances)


def dilate(mask: Mask, radius: float) -> Mask:
    """All within `radius` of a true element."""
    if radius > _SMALL_DISC:
        return clearance(~mask) <= radius
    side = 2 * round(radius) + 1
    return cv2.dilate(_bytes(mask), cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (side, side))).view(bool)


def fill_holes(mask: Mask) -> Mask:
    canvas = np.pad(mask, 1).view(np.uint8)
    cv2.floodFill(canvas, None, (0, 0), (2,))
    result: Mask = canvas[1:-1, 1:-1] != 2
    return result


def rim_of(mask: Mask) -> Mask:
    """The true elements that touch a false one, or the edge."""
    return mask > cv2.erode(_bytes(mask), _SQUARE, borderType=cv2.BORDER_CONSTANT, borderValue=0).view(bool)


def ridge(distances: Array) -> Mask:
    """The middle lines: where no neighbour is much farther from the walls."""
    middle: Mask = (distances + _RIDGE_SLACK >= cv2.dilate(distances, _SQUARE)) & (distances > 0)
    return middle


def corridor_width(walls: Mask, where: Mask) -> float:
    """The usual width along the middle lines. Wide ones count for more, as grain makes many narrow ones."""
    distances = clearance(~walls)
    halves = np.sort(distances[ridge(distances) & where])
    halves = halves[(halves > _GRAIN) & (halves < max(walls.shape) / _FEWEST_HALVES)]
    if not len(halves):
        return 2
    weights = np.sqrt(halves).cumsum()
    return max(2.0, 2 * float(halves[np.searchsorted(weights, _USUAL * weights[-1])]) - 1)


def labels_of(mask: Mask) -> Array:
    """A number for each 4-connected component, and 0 for the rest."""
    return cv2.connectedComponents(_bytes(mask), connectivity=4)[1]


class Components(NamedTuple):
    """The 8-connected components of a mask. Number 0 is the background, and has no area."""

    labels: Array
    boxes: Array
    """Left, top, width and height."""
    areas: Array

    @classmethod
    def of(cls, mask: Mask) -> Components:
        _, labels, stats, _ = cv2.connectedComponentsWithStats(_bytes(mask), connectivity=8)
        stats[0] = 0
        return cls(labels, stats[:, :4], stats[:, 4])

    @property
    def sizes(self) -> Array:
        """The longer side of each box."""
        sizes: Array = self.boxes[:, 2:].max(axis=1)
        return sizes

    def select(self, chosen: Mask) -> Mask:
        """The elements of the components that are true in `chosen`."""
        return chosen.take(self.labels)

    def count_in(self, where: Mask) -> Array:
        """How many elements of each component lie in `where`."""
        counts = np.bincount(self.labels[where], minlength=len(self.areas))
        counts[0] = 0
        return counts

    def window(self, label: int, margin: int = 0) -> tuple[slice, slice]:
        left, top, width, height = self.boxes[label].tolist()
        return np.s_[
            max(top - margin, 0) : top + height + margin, max(left - margin, 0) : left + width + margin
        ]
