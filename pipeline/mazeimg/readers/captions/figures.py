"""Finds the figures in a part of a picture: whatever stands by itself, such as a word, an arrow or a sprite.

It goes by edges, so the ink and the paper may have any colours. It offers too much rather than too little,
since the network turns down what is only a piece of wall.
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np

from mazeimg.core.masks import Components
from mazeimg.core.picture import Array, Mask, Point

_FAINT, _BOLD = 0.18, 0.5
"""Edges are taken at both these shares of the strongest. The second parts a figure from ruled paper."""
_GRAIN, _TINT = 14, 36
"""A lesser step in brightness, and in colour, is noise."""
_DARK = 110
"""Clip art's outlines are darker than this in every channel."""
_SMALLEST = 5
"""Nothing can be made out in fewer pixels than this."""
_MOST_PIECES, _MOST_NEAR = 300, 50
"""So many pieces are looked at: in a whole picture the largest, and round a place the nearest."""
_LETTER_GAP, _LETTER_RATIO, _LETTER_OVERLAP = 0.6, 2.1, 0.35
"""Neighbours in a line are this close and this alike, and overlap this much, all against their heights."""
_WORD_GAP, _SENTENCE = 1.2, 7
"""Words so many heights apart, with so many letters, are a sentence. Its `exit` is no caption."""
_WALL_PIECE, _ON_WALL, _HALO = 1.3, 0.6, 0.05
"""A piece of so many corridors is a wall if this share of its edge is within so many corridors of one.
A shorter one may be a letter that was taken for a wall."""
_PART = 0.3
"""A piece that has this share of its line's length is also offered by itself."""
_SAME = 0.75
"""Two boxes that share this much of the area that they span are one figure."""
_LIKE_PAPER, _ON_PAPER = 0.25, 0.72
"""The second share of a figure's surroundings has one colour, to within the first share of its contrast."""
_CROP_PIXELS = 100
"""A figure of twice this size or more is shrunk before it is cut out."""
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

    def is_within(self, other: Box) -> bool:
        """Whether most of this box lies in the other."""
        return self.share_in(other) > _SAME

    @property
    def slices(self) -> tuple[slice, slice]:
        return np.s_[self.top : self.bottom, self.left : self.right]

    def of(self, picture: Array) -> Array:
        return picture[self.slices]


class Walls(NamedTuple):
    """The pixels that were read as a maze's walls, and the width of its corridors."""

    mask: Mask
    corridor: float


class Figure(NamedTuple):
    """Something that stands by itself, or several such pieces in a line."""

    box: Box
    pieces: int
    outline: Array
    """Points round its ink, as `x, y`."""
    on_wall: bool = False
    """Whether it was read as wall. That can happen to a letter, but it is more likely a stump."""
    in_line: bool = False
    """Whether it is one piece of a longer figure."""

    @property
    def slenderness(self) -> float:
        """Its length against its width, whichever way it is turned."""
        sides = cv2.minAreaRect(self.outline)[1]
        return max(sides) / max(min(sides), 1)

    def crop(self, rgb: Array) -> Array | None:
        """The figure alone on its paper, with a margin. None if it has no paper round it."""
        margin = max(round(_MARGIN * min(self.box.size, 2 * min(self.box.sides))), 1)
        step = max(self.box.size // _CROP_PIXELS, 1)
        box = self.box.grown(margin + 3 * step)
        crop, hull = _shrunk(box.of(rgb), step), cv2.convexHull((self.outline - box[:2]) // step)
        own, near = (np.zeros(crop.shape[:2], np.uint8) for _ in range(2))
        cv2.polylines(cv2.fillConvexPoly(own, hull, 1), [hull], True, 1, 2)
        cv2.polylines(near, [hull], True, 1, 4 + margin // step // 2)
        if not len(ring := crop[near > own].astype(np.int16)):
            return None
        paper = np.sort(ring, axis=0)[len(ring) // 2]
        contrast = abs(crop[own > 0] - paper).max()
        if (abs(ring - paper).max(axis=1) < _LIKE_PAPER * contrast).mean() < _ON_PAPER:
            return None
        left, top, width, height = cv2.boundingRect(own)
        alone = np.where(own[..., None], crop, paper.astype(np.uint8))[
            top : top + height, left : left + width
        ]
        rim = max(margin // step - 1, 0)
        return cv2.copyMakeBorder(alone, rim, rim, rim, rim, cv2.BORDER_CONSTANT, value=paper.tolist())


def figures_in(
    rgb: Array,
    shrink: float,
    largest: float,
    *,
    around: tuple[Point, float] | None = None,
    walls: Walls | None = None,
    in_lines: bool = True,
) -> list[Figure]:
    """The figures that are at most `largest` pixels long, the larger first, seen `shrink` times smaller.

    `around` is a place and a radius to keep to. With `in_lines`, letters are joined into words.
    """
    window = Box(0, 0, *rgb.shape[1::-1]) if around is None else Box.around(*around)
    step = max(min(round(shrink), min(window.of(rgb).shape[:2]) // _SMALLEST), 1)
    # What the window cuts off is no figure, but one may touch the picture's own edge.
    cut = np.array([window.left > 0, window.top > 0, window.right < rgb.shape[1], window.bottom < len(rgb)])
    maps = list(_edge_maps(_shrunk(window.of(rgb), step)))
    near_wall, wall_piece = np.zeros_like(maps[0]), 0.0
    if walls is not None:
        halo = np.ones((2 * round(1.5 + _HALO * walls.corridor / step) + 1,) * 2, np.uint8)
        near_wall = cv2.dilate(_shrunk(window.of(walls.mask) * np.uint8(255), step), halo) > 0
        wall_piece = _WALL_PIECE * walls.corridor / step
        maps.append(maps[0] > near_wall)  # What touches a wall in the wall's colour comes free only so.
    found: list[Figure] = []
    near = None if around is None else np.subtract(around[0], window[:2]) / step
    for parts in map(Components.of, maps):
        labels = _candidates(parts, cut, largest / step, near)
        on_wall = parts.count_in(near_wall) > _ON_WALL * parts.areas
        labels = labels[~on_wall[labels] | (parts.sizes[labels] < wall_piece)]
        lows = parts.boxes[labels, :2] * step + window[:2]
        boxes = np.hstack([lows, lows + parts.boxes[labels, 2:] * step]).tolist()
        pieces = [
            Figure(Box(*box), 1, tips * step + window[:2], is_on_wall)
            for box, tips, is_on_wall in zip(boxes, parts.tips(labels), on_wall[labels].tolist(), strict=True)
        ]
        found += _joined(pieces) if in_lines else pieces
    found = [figure for figure in found if figure.box.size <= largest and min(figure.box.sides) >= 3 * step]
    return sorted(found, key=lambda figure: -sum(figure.box.sides))


def _joined(pieces: list[Figure]) -> Iterator[Figure]:
    """The pieces as words, and the words as sentences.

    A word's large pieces follow it, since they may be an arrow and a sprite side by side.
    """
    words = [(_whole(line), line) for line in _lines(pieces, _LETTER_GAP)]
    level = [word for word, _ in words if word.box.sides[0] > word.box.sides[1]]
    sentences = [_whole(line) for line in _lines(level, _WORD_GAP, in_columns=False) if len(line) > 1]
    sentences = [sentence for sentence in sentences if sentence.pieces >= _SENTENCE]
    yield from sentences
    for word, line in words:
        if not any(word.box.is_within(sentence.box) for sentence in sentences):
            yield word
            large = (piece for piece in line if piece is not word and piece.box.size > _PART * word.box.size)
            yield from (piece._replace(in_line=True) for piece in large)


def _whole(line: list[Figure]) -> Figure:
    if len(line) == 1:
        return line[0]
    outline = np.concatenate([piece.outline for piece in line])
    left, top, width, height = cv2.boundingRect(outline)
    box, count = Box(left, top, left + width, top + height), sum(piece.pieces for piece in line)
    return Figure(box, count, outline, all(piece.on_wall for piece in line))


def distinct(figures: list[Figure]) -> Iterator[Figure]:
    """The figures without those that repeat an earlier one."""
    boxes = np.array([figure.box for figure in figures], np.int64).reshape(-1, 4)
    (lows, highs), is_repeat = np.split(boxes.T.copy(), 2), np.zeros(len(figures), bool)
    areas = (highs - lows).prod(axis=0, dtype=float)
    for index, figure in enumerate(figures):
        if not is_repeat[index]:
            yield figure
            shared = np.minimum(highs, highs[:, [index]]) - np.maximum(lows, lows[:, [index]])
            is_repeat |= shared.clip(0).prod(axis=0, dtype=float) ** 2 > _SAME * areas * areas[index]


def _shrunk(rgb: Array, step: int) -> Array:
    """OpenCV is quick only at shrinking by a whole number that divides both sides."""
    height, width = (side // step for side in rgb.shape[:2])
    return cv2.resize(rgb[: height * step, : width * step], (width, height), interpolation=cv2.INTER_AREA)


def _edge_maps(rgb: Array) -> Iterator[Mask]:
    """Several ways to see the edges, since each parts a figure from other things that it touches.

    They are all edges, the bold ones and, in a coloured picture, those of colour alone and of dark outlines.
    """
    square = np.ones((2, 2), np.uint8)
    red, green, blue = cv2.split(cv2.morphologyEx(rgb, cv2.MORPH_GRADIENT, square))
    steps = cv2.max(cv2.max(red, green), blue)
    faint, bold = (steps > max(share * int(steps.max()), _GRAIN) for share in (_FAINT, _BOLD))
    yield from (faint, bold)
    red, green, blue = cv2.split(rgb)
    tint = cv2.max(cv2.absdiff(red, green), cv2.absdiff(green, blue))
    if (coloured := cv2.morphologyEx(tint, cv2.MORPH_GRADIENT, square) > _TINT).any():
        yield coloured
        yield faint & (cv2.erode(cv2.max(cv2.max(red, green), blue), square) < _DARK)


def _candidates(pieces: Components, cut: Array, largest: float, near: Array | None) -> Array:
    """The labels of the pieces of edge that may be a figure or a letter: the largest, or those `near`."""
    lows, sides, sizes = pieces.boxes[:, :2], pieces.boxes[:, 2:], pieces.sizes
    at_rim = np.hstack([lows <= 1, lows + sides >= pieces.mask.shape[::-1]])
    fit = np.flatnonzero((sizes >= _SMALLEST) & (sizes <= largest) & ~(at_rim & cut).any(axis=1))[::-1]
    remoteness = -sizes if near is None else np.hypot(*(lows + sides / 2 - near).T) - sizes
    return fit[np.argsort(remoteness[fit], kind="stable")][: _MOST_PIECES if near is None else _MOST_NEAR]


def _lines(figures: list[Figure], gap: float, in_columns: bool = True) -> list[list[Figure]]:
    """The figures in rows, with gaps of at most so many heights. Those in no row may form columns."""
    if len(figures) < 2:
        return [[figure] for figure in figures]
    low, high = np.split(np.array([figure.box for figure in figures], np.int32).T.copy()[..., None], 2)
    sides = high - low
    overlap = np.minimum(high, high.mT) - np.maximum(low, low.mT)  # A gap is below 0.
    lesser, greater = np.minimum(sides, sides.mT), np.maximum(sides, sides.mT)
    in_row, in_column = (
        (-overlap < gap * greater[::-1])
        & ((overlap > _LETTER_OVERLAP * lesser) & (greater < _LETTER_RATIO * lesser))[::-1]
        & (overlap < lesser).any(axis=0)  # Neither lies within the other.
    )
    alone = ~in_row.any(axis=1) & in_columns
    linked = in_row | (in_column & alone & alone[:, None]) | np.eye(len(figures), dtype=bool)
    groups, before = np.arange(len(figures)), np.zeros(0, np.intp)
    while not np.array_equal(groups, before):  # Each takes its neighbours' lowest number.
        groups, before = np.where(linked, groups[groups], len(figures)).min(axis=1), groups
    lines = defaultdict(list)
    for group, figure in zip(groups.tolist(), figures, strict=True):
        lines[group].append(figure)
    return list(lines.values())
