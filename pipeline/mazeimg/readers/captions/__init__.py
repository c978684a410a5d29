"""What a picture says at a place, in a word, a letter, an arrow or a sprite: evidence of which end it is.

Figures near the place are found by their edges, and a small network tells what kind each is. Only lettering
goes on to the text recogniser, which takes longer to load than all the rest takes to run.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator, Sequence

import numpy as np

from mazeimg.core.picture import Array, Mask, Point
from mazeimg.core.points import rounded
from mazeimg.readers.captions import kinds, labels, ocr
from mazeimg.readers.captions.figures import Box, Figure, Walls, distinct, figures_in
from mazeimg.readers.captions.sign import Sign

__all__ = ["WIDEST_VIEW", "Sign", "find_captions", "name_glyphs", "sign_at", "sign_on"]

_ARROW, _SPRITE = 0.7, 0.5
"""How far a sure arrow and a sure sprite lean. A word leans by 1."""
_SURE_OF_ARROW = 0.65
"""An arrow counts from this probability on."""
_ACROSS = 0.35
"""An arrow whose cosine with the way in is less than this points neither in nor out."""

_VIEW, _NARROWEST_VIEW, WIDEST_VIEW = 0.35, 7, 30
"""Figures are looked for within this share of the picture from a place, and within so many corridors."""
_DETAIL, _VIEW_PIXELS, _PAGE_PIXELS = 45, 350, 1100
"""The pixels that a corridor, the view's radius and a whole page are shrunk to."""
_REACH, _WORD_REACH, _REACH_BY_SIZE = 1.3, 2.5, 0.8
"""A figure, and a word, belong to a place within so many corridors, plus this share of their own size."""
_SMALLEST, _LARGEST = 0.2, 0.5
"""A figure is at least so many corridors long, and at most this share of the picture."""
_MOST_FIGURES, _MOST_LINES, _MOST_WORDS = 8, 40, 8
"""So many figures are looked at for a place and on a whole page, and so many of the latter are read."""
_LONGEST_LINE = 10
"""A line that is more than this many times as long as high is a sentence."""
_PERHAPS = 0.25
"""A row of pieces, and a figure right on the place, are read from this probability of lettering on."""
_PLAINLY = 0.9
"""A figure far from any end is read only if it is lettering with this probability."""


def sign_at(
    rgb: Array,
    place: Point,
    corridor: float,
    inward: Array | Point = (0, 0),
    others: Sequence[Point] = (),
    walls: Mask | None = None,
) -> Sign:
    """The sign at a place: a caption, else a letter right on it, else the strongest.

    All is in pixels, and `corridor` is the corridors' width. `inward` is the direction that leads into the
    maze. Figures that are nearer to `others` are left to them.
    """
    radius = float(np.clip(_VIEW * max(rgb.shape), _NARROWEST_VIEW * corridor, WIDEST_VIEW * corridor))
    shrink = max(corridor / _DETAIL, min(radius, max(rgb.shape) / 2) / _VIEW_PIXELS)
    largest, known = min(radius, _LARGEST * max(rgb.shape)), None if walls is None else Walls(walls, corridor)
    figures = figures_in(rgb, shrink, largest, around=(place, radius), walls=known)
    way = corridor * np.divide(inward, math.hypot(*inward) or 1)
    doorstep = rounded(place - way)

    def remoteness(figure: Figure) -> float:
        """0 for a figure on the place or before it, and 1 for one just too far off to belong to it."""
        corridors = _WORD_REACH if figure.pieces > 2 else _REACH
        reach = corridors * corridor + _REACH_BY_SIZE * math.sqrt(math.prod(figure.box.sides))
        return min(figure.box.distance(place), figure.box.distance(doorstep)) / reach

    own = [
        figure
        for figure in figures
        if figure.box.size >= _SMALLEST * corridor
        and remoteness(figure) < 1
        and all(figure.box.distance(place) < figure.box.distance(other) + corridor / 2 for other in others)
    ]
    nearest, way_in = sorted(distinct(own), key=remoteness), np.array([place, place + way])
    found = _signs_of(rgb, nearest[:_MOST_FIGURES], figures, way_in)

    def weight(sign: Sign) -> tuple[bool, bool, float, float]:
        is_letter_here = len(sign.text) == 1 and not sign.box.distance(place)
        return sign.is_word, is_letter_here, sign.strength, -math.dist(sign.at, place)

    return max(found, key=weight, default=Sign())


def find_captions(rgb: Array, corridor: float, walls: Mask) -> list[Sign]:
    """The words that name an end, wherever they stand in the picture."""
    side = max(rgb.shape)
    figures = figures_in(rgb, side / _PAGE_PIXELS, _LARGEST * side, walls=Walls(walls, corridor))
    lines = [
        figure
        for figure in figures
        if figure.box.size >= 2 * _SMALLEST * corridor and labels.OBLONG < figure.slenderness < _LONGEST_LINE
    ]
    read: list[Sign] = []
    for figure in itertools.islice(distinct(lines), _MOST_LINES):
        if len(read) == _MOST_WORDS or any(figure.box.is_within(sign.box) for sign in read):
            continue
        if kinds.classify(figure.crop(rgb)).chances["lettering"] > _PLAINLY:
            read.append(labels.read(rgb, figure)._replace(box=figure.box))
    return [sign for sign in read if sign.is_word]


def sign_on(tile: Array) -> Sign:
    """The word or the letter on one tile of a game or a grid world, if it names an end."""
    figures = figures_in(tile, 1, max(tile.shape[:2]))
    some = itertools.islice(distinct(figures), 2 * _MOST_FIGURES)
    lettering = (figure for figure in some if kinds.classify(figure.crop(tile)).kind == "lettering")
    signs = (labels.read(tile, labels.off_its_badge(tile, figure, figures)) for figure in lettering)
    return next((sign for sign in signs if sign.lean), Sign())


def name_glyphs(tiles: Sequence[Array]) -> list[str]:
    """The ASCII character on each tile of a typed grid's screenshot, or nothing where that is unsure."""
    return [ocr.read_glyph(tile) for tile in tiles]


def _signs_of(rgb: Array, figures: list[Figure], neighbours: list[Figure], way_in: Array) -> Iterator[Sign]:
    """What each figure says. The parts of one that was made out, such as a sprite's eyes, say nothing."""
    known: list[Sign] = []
    for figure in sorted(figures, key=lambda figure: -sum(figure.box.sides)):
        wholes = (sign for sign in known if figure.box.is_within(sign.box))
        if any(sign.text or not figure.in_line for sign in wholes) or figure.slenderness > _LONGEST_LINE:
            continue
        verdict, sign = kinds.classify(figure.crop(rgb)), Sign()
        is_suggestive = figure.pieces > 2 or not figure.box.distance(way_in[0])
        if verdict.chances["lettering"] > (_PERHAPS if is_suggestive else kinds.LIKELY):
            sign = labels.read(rgb, labels.off_its_badge(rgb, figure, neighbours))._replace(box=figure.box)
            is_one_of_many = (
                sign.lean and not sign.is_word and labels.is_in_crowd(rgb, figure.box, neighbours)
            )
            sign = sign._replace(lean=0) if is_one_of_many else sign
        elif verdict.kind == "arrow" and not figure.on_wall:
            sign = _arrow(verdict, figure.box, way_in)
        elif verdict.kind == "sprite" and not figure.on_wall:
            sign = _sprite(verdict, figure.box)
        if sign.text or sign.lean:
            known.append(sign)
            yield sign


def _sprite(verdict: kinds.Verdict, box: Box) -> Sign:
    reason = "what looks like " + ("a creature or vehicle" if verdict.travels > 0 else "a goal")
    return Sign(_SPRITE * verdict.travels, reason, box)


def _arrow(verdict: kinds.Verdict, box: Box, way_in: Array) -> Sign:
    """`way_in` is the place and a point further in. From outside, the way in leads to that point."""
    place, further = way_in
    is_outside = (box.centre - place) @ (further - place) < 0
    way = further - (box.centre if is_outside else place)
    cosine = float(verdict.heading @ way / (np.hypot(*way) or 1))
    if abs(cosine) < _ACROSS or verdict.chances["arrow"] < _SURE_OF_ARROW:
        return Sign()
    lean = math.copysign(_ARROW, cosine)
    return Sign(lean, f"an arrow that points {'in' if cosine > 0 else 'out'}", box)
