"""Reads the letters that stand one by one in a maze's corridors."""

from __future__ import annotations

import string
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mazeimg.core.picture import Array, Picture, Point, over
from mazeimg.core.points import rounded
from mazeimg.readers.captions import kinds, ocr, sign_at, words
from mazeimg.readers.captions.figures import Box, Figure, distinct, figures_in

_HEIGHTS = (0.2, 1.1)
"""A letter in a corridor is between so many corridors high."""
_OFF_ROUTE = 0.5
"""A letter's middle is at most so many corridors from the route. Any further, it is behind a wall."""
_DETAIL = 45
"""A corridor is shrunk to so many pixels."""
_MARGIN, _CAPTION_VIEW = 1.3, 4
"""So many corridors are looked at beside the route, and round an end that may have a caption."""
_PLAINLY, _LEAST_SHARE = 0.7, 0.25
"""A route has letters if more than the second share of its figures are lettering with this probability."""
_ALIKE = 1.6
"""The letters of one font differ in height by less than this factor."""
_LETTERS = string.ascii_letters + string.digits + "{}"
"""What may be printed on a route. The braces are for a contest's flag."""


class Letter(NamedTuple):
    text: str
    box: Box


class _View(NamedTuple):
    """A part of a picture in RGB, and the pixel at its top left corner."""

    rgb: Array
    origin: Point

    @classmethod
    def around(cls, picture: Picture, points: Array, margin: float) -> _View:
        box = Box(*points.min(axis=0).astype(int).tolist(), *points.max(axis=0).astype(int).tolist())
        box = box.grown(margin)
        return cls(np.ascontiguousarray(over(picture.colours(box.slices))), box[:2])

    def in_picture(self, box: Box) -> Box:
        return Box(*np.add(box, self.origin * 2).tolist())


def along(
    picture: Picture, stretches: Sequence[Array], ends: Sequence[Point], corridor: float
) -> list[Letter]:
    """The letters on some stretches of a route, in their order, without the captions of the ends."""
    found: dict[Box, tuple[_View, Figure]] = {}
    for stretch in stretches:
        view = _View.around(picture, stretch, _MARGIN * corridor)
        for figure in _letters_near(view.rgb, stretch - view.origin, corridor):
            box = view.in_picture(figure.box)
            if not any(map(box.is_within, found)):
                found[box] = view, figure
    found = {box: found[box] for box in _like_letters(found)}
    tallest = max((box.sides[1] for box in found), default=0)
    strips = [
        ocr.strip_of(view.rgb, _with_dot(figure, tallest), tallest=tallest) for view, figure in found.values()
    ]
    names = ocr.read_each(strips, _LETTERS)
    letters = [Letter(name, box) for name, box in zip(names, found, strict=True) if name]
    if _are_the_ends(letters, ends):
        return letters[1:-1]
    for end in ends:
        if any(letter.box.distance(end) < _MARGIN * corridor for letter in letters):
            view = _View.around(picture, np.array([end]), _CAPTION_VIEW * corridor)
            sign = sign_at(view.rgb, rounded(np.subtract(end, view.origin)), corridor)
            caption = view.in_picture(sign.box)
            letters = [letter for letter in letters if not (sign.lean and letter.box.is_within(caption))]
    return letters


def _are_the_ends(letters: list[Letter], ends: Sequence[Point]) -> bool:
    """Whether the route runs from right on a letter such as S to right on one such as E."""
    outer = zip(letters[:1] + letters[-1:], ends, strict=False)
    leans = [words.lean_of_letter(letter.text) for letter, end in outer if not letter.box.distance(end)]
    return len(leans) == 2 and leans[0] * leans[1] < 0


def _with_dot(figure: Figure, tallest: int) -> Figure:
    """A short stroke with the room above it, where an i has its dot."""
    width, height = figure.box.sides
    if 2 * width > height:
        return figure
    top = max(figure.box.bottom - tallest, 0)
    outline = np.vstack([figure.outline, (figure.box.centre[0], top)])
    return figure._replace(box=figure.box._replace(top=top), outline=outline)


def _like_letters(found: dict[Box, tuple[_View, Figure]]) -> list[Box]:
    """The figures that are lettering, and those as high: by itself, a T or an L looks like a wall."""
    heights = [
        box.sides[1]
        for box, (view, figure) in found.items()
        if kinds.classify(figure.crop(view.rgb)).chances["lettering"] > _PLAINLY
    ]
    if len(heights) <= _LEAST_SHARE * len(found):
        return []
    return [box for box in found if 1 / _ALIKE < box.sides[1] / np.median(heights) < _ALIKE]


def _letters_near(rgb: Array, route: Array, corridor: float) -> list[Figure]:
    """The figures on a route that have the size of a letter, in the route's order."""
    lowest, highest = np.multiply(_HEIGHTS, corridor)
    found: list[tuple[int, Figure]] = []
    figures = figures_in(rgb, corridor / _DETAIL, highest, in_lines=False)
    for figure in distinct([figure for figure in figures if figure.box.sides[1] >= lowest]):
        distances = np.hypot(*(route - figure.box.centre).T)
        is_a_part = any(figure.box.is_within(other.box) for _, other in found)
        if distances.min() <= _OFF_ROUTE * corridor and not is_a_part:
            found.append((int(distances.argmin()), figure))
    return [figure for _, figure in sorted(found, key=lambda entry: entry[0])]
