"""Measuring masks: distances, connected components, and middle lines. This imports OpenCV."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from mazeimg.core.picture import Array, Mask

_FAR = 1e4
"""Stands for the distance to nothing, which OpenCV gives as the largest float."""
_SMALL_DISC = 8
"""Up to this radius, dilating by a disc is quicker than a distance transform."""
_TINY_DISC = 4
"""Up to this one, a true disc is mostly its four tips, and OpenCV's fuller ellipse is the rounder."""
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
    return np.minimum(distances, _FAR) if distances.size and distances.flat[0] > _FAR else distances


def dilate(mask: Mask, radius: float) -> Mask:
    """All within `radius` of a true element."""
    if radius > _SMALL_DISC:
        return clearance(~mask) <= radius
    if radius <= _TINY_DISC:
        disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * round(radius) + 1,) * 2).view(bool)
    else:
        steps = np.arange(-int(radius), int(radius) + 1)
        disc = np.hypot(steps, steps[:, None]) <= radius
    return cv2.dilate(_bytes(mask), _bytes(disc)).view(bool)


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


def hull_of(mask: Mask) -> Array:
    """The corners of the convex hull of a mask that has a true element, in OpenCV's form."""
    contours = cv2.findContours(_bytes(mask), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    return cv2.convexHull(np.concatenate(contours))


@dataclass(frozen=True, eq=False)
class Components:
    """The 8-connected components of a mask. Number 0 is the background, and has no area.

    They are measured when asked, by their runs along the rows. That takes a third of the time of OpenCV's
    statistics, which go by pixels.
    """

    mask: Mask
    labels: Array
    count: int
    """How many numbers there are, with 0."""

    @classmethod
    def of(cls, mask: Mask) -> Components:
        count, labels = cv2.connectedComponents(_bytes(mask), connectivity=8)
        return cls(mask, labels, count)

    @cached_property
    def _runs(self) -> tuple[Array, Array, Array, Array]:
        """The label, the first column, the row and the length of each run."""
        line = cv2.copyMakeBorder(_bytes(self.mask), 0, 0, 1, 1, cv2.BORDER_CONSTANT, value=0).ravel()
        edges = np.flatnonzero(line[1:] != line[:-1])
        ys, xs = np.divmod(edges[::2], self.mask.shape[1] + 2)
        return self.labels[ys, xs].astype(np.intp), xs, ys, edges[1::2] - edges[::2]

    @cached_property
    def areas(self) -> Array:
        labels, _, _, lengths = self._runs
        return np.bincount(labels, lengths, self.count).astype(np.intp)

    @cached_property
    def boxes(self) -> Array:
        """Left, top, width and height."""
        labels, xs, ys, lengths = self._runs
        lows, highs = np.full((2, self.count), max(self.mask.shape)), np.zeros((2, self.count), np.intp)
        for axis, (first, after) in enumerate(((xs, xs + lengths), (ys, ys + 1))):
            np.minimum.at(lows[axis], labels, first)
            np.maximum.at(highs[axis], labels, after)
        lows[:, 0] = 0
        return np.vstack([lows, highs - lows]).T

    @cached_property
    def sizes(self) -> Array:
        """The longer side of each box."""
        return np.asarray(np.maximum(self.boxes[:, 2], self.boxes[:, 3]))

    def select(self, chosen: Mask) -> Mask:
        """The elements of the components that are true in `chosen`."""
        if not chosen[0] and (chosen[1:].all() or not chosen.any()):
            return self.mask.copy() if chosen.any() else np.zeros_like(self.mask)
        return chosen.take(self.labels)

    def count_in(self, where: Mask) -> Array:
        """How many elements of each component lie in `where`."""
        return np.bincount(self.labels[where & self.mask], minlength=self.count)

    def tips(self, chosen: Array) -> list[Array]:
        """For each of some components, the `x, y` at both ends of its runs. They have its convex hull."""
        labels, xs, ys, lengths = self._runs
        order = np.argsort(labels, kind="stable")
        points = np.column_stack([xs, ys, xs + lengths - 1, ys])[order].reshape(-1, 2)
        stops = 2 * np.bincount(labels, minlength=self.count).cumsum()
        return [points[stops[label - 1] : stops[label]] for label in chosen]

    def window(self, label: int, margin: int = 0) -> tuple[slice, slice]:
        left, top, width, height = self.boxes[label].tolist()
        return np.s_[
            max(top - margin, 0) : top + height + margin, max(left - margin, 0) : left + width + margin
        ]
