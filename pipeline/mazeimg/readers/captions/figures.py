"""Finds the figures in a part of a picture: whatever stands by itself, such as a word, an arrow or a sprite.

It goes by edges, so the ink and the paper may have any colours. It offers too much rather than too little,
since the network turns down what is only a piece of wall.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np

from mazeimg.core.picture import Array, Point

_FAINT, _BOLD = 0.18, 0.5
"""Edges are taken at both these shares of the strongest. The second parts a figure from ruled paper."""
_GRAIN, _TINT = 14, 36
"""A lesser step in brightness, and in colour, is noise."""
_SMALLEST = 5
"""Nothing can be made out in fewer pixels than this."""
_MOST_PIECES = 600
"""Only so many pieces are joined into lines, the largest. More are a texture."""
_LETTER_GAP, _LETTER_RATIO, _LETTER_OVERLAP = 0.6, 2.1, 0.35
"""Neighbours in a line are this close and this alike, and overlap this much, all against their heights."""
_PART = 0.3
"""A piece that has this share of its line's length is also offered by itself."""
_SAME = 0.75
"""Two boxes that share this much of the area that they span are one figure."""
_MARGIN = 0.08
"""A crop has this share of the figure's size on each side, as in training."""


class Box(NamedTuple):
    """A rectangle of pixels. `right` and `bottom` lie just beyond it."""

    left: int
    top: int
    right: int
    bottom: int

    @classmethod
    def around(cls, point: Point, radius: float) -> Box:
        return cls(*point, point[0] + 1, point[1] + 1).grown(radius)

    @property
    def sides(self) -> tuple[int, int]:
        return self.right - self.left, self.bottom - self.top

    @property
    def size(self) -> int:
        return max(self.sides)

    @property
    def centre(self) -> Point:
        return (self.left + self.right) // 2, (self.top + self.bottom) // 2

    def grown(self, by: float) -> Box:
        """The box with a margin, which stops at the picture's top and left."""
        by = round(by)
        return Box(max(self.left - by, 0), max(self.top - by, 0), self.right + by, self.bottom + by)

    def distance(self, point: Point) -> float:
        """How far a point lies outside."""
        x, y = point
        return math.hypot(max(self.left - x, x - self.right, 0), max(self.top - y, y - self.bottom, 0))

    def share_in(self, other: Box) -> float:
        """The share of this box that lies in the other."""
        width = min(self.right, other.right) - max(self.left, other.left)
        height = min(self.bottom, other.bottom) - max(self.top, other.top)
        return max(width, 0) * max(height, 0) / math.prod(self.sides)

    def of(self, picture: Array) -> Array:
        return picture[self.top : self.bottom, self.left : self.right]


class Figure(NamedTuple):
    """Something that stands by itself, or several such pieces in a line."""

    box: Box
    pieces: int
    outline: Array
    """Points round its ink, as `x, y`."""

    def crop(self, rgb: Array) -> Array:
        return self.box.grown(max(_MARGIN * min(self.box.size, 2 * min(self.box.sides)), 1)).of(rgb)


def figures_in(rgb: Array, window: Box, shrink: float, largest: float, in_lines: bool = True) -> list[Figure]:
    """The figures in a window that are at most `largest` pixels long, the larger first.

    The window is looked at `shrink` times smaller. With `in_lines`, letters are joined into words.
    """
    part = window.of(rgb)
    step = max(min(round(shrink), min(part.shape[:2]) // _SMALLEST), 1)
    small = _shrunk(part, step)
    # What the window cuts off is no figure, but one may touch the picture's own edge.
    cut = np.array([window.left > 0, window.top > 0, window.right < rgb.shape[1], window.bottom < len(rgb)])

    def figure_of(pieces: list[Array]) -> Figure:
        outline = np.concatenate(pieces)[:, 0] * step + window[:2]
        left, top, width, height = cv2.boundingRect(outline)
        return Figure(Box(left, top, left + width + step - 1, top + height + step - 1), len(pieces), outline)

    found: list[Figure] = []
    for edges in _edge_maps(small):
        outlines, boxes = _pieces(edges, cut, largest / step)
        for members in _lines(boxes) if in_lines else np.arange(len(boxes))[:, None]:
            pieces = [outlines[index] for index in members]
            found.append(line := figure_of(pieces))
            if len(pieces) > 1:  # It may be no word, but an arrow and a sprite that stand side by side.
                large = boxes[members, 2:] - boxes[members, :2] > _PART * line.box.size / step
                found += [figure_of([pieces[index]]) for index in np.flatnonzero(large.any(axis=1))]
    found = [figure for figure in found if figure.box.size <= largest]
    return sorted(found, key=lambda figure: -sum(figure.box.sides))


def distinct(figures: list[Figure]) -> Iterator[Figure]:
    """The figures without those that repeat an earlier one."""
    seen: list[Box] = []
    for figure in figures:
        if not any(figure.box.share_in(box) * box.share_in(figure.box) > _SAME for box in seen):
            seen.append(figure.box)
            yield figure


def _shrunk(rgb: Array, step: int) -> Array:
    """OpenCV is quick only at shrinking by a whole number that divides both sides."""
    height, width = (side // step for side in rgb.shape[:2])
    return cv2.resize(rgb[: height * step, : width * step], (width, height), interpolation=cv2.INTER_AREA)


def _edge_maps(rgb: Array) -> Iterator[Array]:
    """Faint edges, bold ones, and those of colour alone, which part a coloured figure from a black wall."""
    square = np.ones((2, 2), np.uint8)
    red, green, blue = cv2.split(cv2.morphologyEx(rgb, cv2.MORPH_GRADIENT, square))
    steps = cv2.max(cv2.max(red, green), blue)
    for share in (_FAINT, _BOLD):
        yield (steps > max(share * int(steps.max()), _GRAIN)).view(np.uint8)
    red, green, blue = cv2.split(rgb)
    tint = cv2.max(cv2.absdiff(red, green), cv2.absdiff(green, blue))
    yield (cv2.morphologyEx(tint, cv2.MORPH_GRADIENT, square) > _TINT).view(np.uint8)


def _pieces(edges: Array, cut: Array, largest: float) -> tuple[list[Array], Array]:
    """The outline and the box of each connected piece of edge that may be a figure, or a letter of one."""
    contours, tree = cv2.findContours(edges, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    outlines = (
        [] if tree is None else [contours[index] for index in np.flatnonzero(tree[0, :, 3] < 0).tolist()]
    )
    boxes = np.array([cv2.boundingRect(outline) for outline in outlines], np.intp).reshape(-1, 4)
    sizes = boxes[:, 2:].max(axis=1)
    boxes[:, 2:] += boxes[:, :2]
    at_rim = np.hstack([boxes[:, :2] <= 1, boxes[:, 2:] >= edges.shape[::-1]])
    kept = np.flatnonzero((sizes >= _SMALLEST) & (sizes <= largest) & ~(at_rim & cut).any(axis=1))
    kept = kept[np.argsort(-sizes[kept], kind="stable")[:_MOST_PIECES]]
    return [outlines[index] for index in kept], boxes[kept]


def _lines(boxes: Array) -> list[Array]:
    """The boxes' indices, grouped into rows. Those that are in no row are grouped into columns."""
    low, high = boxes[:, :2], boxes[:, 2:]
    sides = high - low
    overlap = np.minimum(high[:, None], high) - np.maximum(low[:, None], low)  # A gap is below 0.
    lesser, greater = np.minimum(sides[:, None], sides), np.maximum(sides[:, None], sides)
    nested = (overlap >= lesser).all(axis=2)
    in_row, in_column = (
        (-overlap[..., along] < _LETTER_GAP * greater[..., across])
        & (overlap[..., across] > _LETTER_OVERLAP * lesser[..., across])
        & (greater[..., across] < _LETTER_RATIO * lesser[..., across])
        & ~nested
        for along, across in ((0, 1), (1, 0))
    )
    alone = ~in_row.any(axis=1)
    linked = in_row | (in_column & alone & alone[:, None]) | np.eye(len(boxes), dtype=bool)
    groups, before = np.arange(len(boxes)), np.zeros(0, np.intp)
    while not np.array_equal(groups, before):  # Each takes its neighbours' lowest number.
        groups, before = np.where(linked, groups[groups], len(boxes)).min(axis=1), groups
    return [np.flatnonzero(groups == group) for group in set(groups.tolist())]
