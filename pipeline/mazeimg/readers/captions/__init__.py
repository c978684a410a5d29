"""What a picture says at a place, in a word, a letter, an arrow or a sprite: evidence of which end it is.

Figures near the place are found by their edges, and a small network tells what kind each is. Only lettering
goes on to the text recogniser, which takes longer to load than all the rest takes to run.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import cv2
import numpy as np

from mazeimg.core.landmark import Role
from mazeimg.core.picture import Array, Mask, Point
from mazeimg.core.points import rounded
from mazeimg.readers.captions import kinds, ocr, words
from mazeimg.readers.captions.figures import Box, Figure, Walls, distinct, figures_in

_ARROW, SPRITE = 0.7, 0.5
"""How far a sure arrow and a sure sprite lean. A word leans by 1."""
_SURE_OF_ARROW, _PLAIN_SPRITE = 0.65, 0.4
"""An arrow counts from the first probability on, and a tile's sprite where it leans more than the second."""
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
_OBLONG, _LEVEL = 1.5, 6
"""A figure this much longer than wide shows which way its text runs. A tilt of so many degrees is none."""
_PLAINLY = 0.9
"""With this probability a word is the right way up, and a figure far from any end is worth reading."""
_LEGIBLE = 7
"""A smaller figure, in pixels, is not read."""
_BADGE = (0.2, 0.8)
"""Lettering on a badge has between these shares of its height."""
_CROWD, _ALIKE = 5, 1.3
"""Among so many figures whose heights are within this factor, a lone letter is no caption."""


class Sign(NamedTuple):
    """What a figure says about the place where it stands."""

    lean: float = 0
    """From 1, surely the start, to -1, surely the end. Of two places, the one that leans more starts."""
    reason: str = ""
    """The figure in words, such as `the caption "FINISH"`."""
    box: Box = Box(0, 0, 0, 0)
    text: str = ""
    """The word or the letter, if it is one."""

    @property
    def is_word(self) -> bool:
        return len(self.text) > 1 and bool(self.lean)

    @property
    def role(self) -> Role:
        return "start" if self.lean > 0 else "end" if self.lean < 0 else ""

    @property
    def strength(self) -> float:
        return abs(self.lean)

    @property
    def at(self) -> Point:
        return self.box.centre


def sign_at(
    rgb: Array,
    place: Point,
    corridor: float,
    inward: Array | Point = (0, 0),
    others: Sequence[Point] = (),
    walls: Mask | None = None,
) -> Sign:
    """The sign at a place: a caption, else a letter right on it, else the strongest.

    All is in pixels, and `corridor` is the corridors' width.

    `inward` is the direction that leads into the maze. Figures that are nearer to `others` are left to them.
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
        if figure.box.size >= 2 * _SMALLEST * corridor and _OBLONG < figure.slenderness < _LONGEST_LINE
    ]
    read: list[Sign] = []
    for figure in itertools.islice(distinct(lines), _MOST_LINES):
        if len(read) == _MOST_WORDS or any(figure.box.is_within(sign.box) for sign in read):
            continue
        if kinds.classify(figure.crop(rgb)).chances["lettering"] > _PLAINLY:
            read.append(_read(rgb, figure)._replace(box=figure.box))
    return [sign for sign in read if sign.is_word]


def sign_on(tile: Array) -> Sign:
    """What one tile of a game or a grid world shows: a word or a letter, else an arrow or a sprite."""
    whole = Box(0, 0, *tile.shape[1::-1])
    figures, verdicts = figures_in(tile, 1, whole.size), [kinds.classify(tile)]
    for figure in itertools.islice(distinct(figures), 2 * _MOST_FIGURES):
        verdict = kinds.classify(figure.crop(tile))
        if verdict.kind == "lettering" and (sign := _read(tile, _off_its_badge(tile, figure, figures))).lean:
            return sign
        if figure.box.size > whole.size / 2:
            verdicts.append(verdict)
    if verdicts[0].chances["arrow"] > _SURE_OF_ARROW:  # Grid worlds draw the agent so, to show its heading.
        return Sign(SPRITE, "an arrow", whole)
    sprites = sorted((each for each in verdicts if each.kind == "sprite"), key=lambda each: each.travels)
    is_plain = sprites and abs(sprites[len(sprites) // 2].travels) > _PLAIN_SPRITE
    return _sprite(sprites[len(sprites) // 2], whole) if is_plain else Sign()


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
        is_on_the_place = not figure.box.distance(way_in[0])
        if verdict.kind == "lettering" or (is_on_the_place and not verdict.kind):
            sign = _read(rgb, _off_its_badge(rgb, figure, neighbours))._replace(box=figure.box)
            is_one_of_many = sign.lean and not sign.is_word and _is_in_crowd(rgb, figure.box, neighbours)
            sign = sign._replace(lean=0) if is_one_of_many else sign
        elif verdict.kind == "arrow" and not figure.on_wall:
            sign = _arrow(verdict, figure.box, way_in)
        elif verdict.kind == "sprite" and not figure.on_wall:
            sign = _sprite(verdict, figure.box)
        if sign.text or sign.lean:
            known.append(sign)
            yield sign


def _off_its_badge(rgb: Array, figure: Figure, neighbours: list[Figure]) -> Figure:
    """The lettering in the middle of a disc or a plate. Any other figure is returned as it is."""
    outer = figure.box
    inner = (
        other
        for other in neighbours
        if figure.pieces == 1
        and other.box.is_within(outer)
        and _BADGE[0] < other.box.sides[1] / outer.sides[1] < _BADGE[1]
        and math.dist(other.box.centre, outer.centre) < _BADGE[0] * outer.size
    )
    return next((other for other in inner if kinds.classify(other.crop(rgb)).kind == "lettering"), figure)


def _is_in_crowd(rgb: Array, letter: Box, neighbours: list[Figure]) -> bool:
    """Whether a letter is one of many that stand alone, as in a maze that spells a word."""
    height = letter.sides[1]
    alike = [
        other
        for other in neighbours
        if other.pieces == 1
        and not other.in_line
        and height / _ALIKE < other.box.sides[1] <= other.box.size < height * _ALIKE
    ]
    letters = (other for other in distinct(alike) if kinds.classify(other.crop(rgb)).kind == "lettering")
    return len(list(itertools.islice(letters, _CROWD))) == _CROWD


def _sprite(verdict: kinds.Verdict, box: Box) -> Sign:
    reason = "what looks like " + ("a creature or vehicle" if verdict.travels > 0 else "a goal")
    return Sign(SPRITE * verdict.travels, reason, box)


def _arrow(verdict: kinds.Verdict, box: Box, way_in: Array) -> Sign:
    """`way_in` is the place and a point further in. From outside, the way in leads to that point."""
    place, further = way_in
    is_outside = (box.centre - place) @ (further - place) < 0
    way = further - (box.centre if is_outside else place)
    cosine = float(verdict.heading @ way / (np.hypot(*way) or 1))
    lean = math.copysign(_ARROW, cosine) * (
        abs(cosine) > _ACROSS and verdict.chances["arrow"] > _SURE_OF_ARROW
    )
    return Sign(lean, f"an arrow that points {'in' if cosine > 0 else 'out'}", box)


def _read(rgb: Array, figure: Figure) -> Sign:
    """What lettering says, whichever way it runs. A lone letter counts only upright."""
    found = Sign()
    for angle in _angles(figure) if figure.box.size >= _LEGIBLE else ():
        text, confidence = ocr.read(ocr.strip_of(rgb, figure, angle))
        if lean := words.lean_of_word(text):
            return Sign(lean, f'the caption "{text}"', figure.box, text)
        if confidence > ocr.SURE and len(text) == 1 and not angle:
            text = {"5": "S", "6": "G", "8": "B"}.get(text, text)  # As a hand or a few pixels draw them.
            found = Sign(words.lean_of_letter(text), f'the letter "{text}"', figure.box, text)
            if figure.pieces == 1:  # Else it may be a short word on its side.
                break
        if confidence > _PLAINLY and len(text) > 1:
            return Sign(box=figure.box, text=text)
    return found


def _angles(figure: Figure) -> list[float]:
    """The turns that may set a figure's text upright, the likeliest first."""
    _, (width, height), angle = cv2.minAreaRect(figure.outline)
    if max(width, height) < _OBLONG * min(width, height):
        return [0] if figure.pieces == 1 else [0, 90, -90]
    tilt = (angle + 90 * (height > width) + 90) % 180 - 90
    if abs(tilt) < _LEVEL:
        return [0, 180]
    may_be_a_letter = max(width, height) < 2 * _OBLONG * min(width, height) and abs(tilt) > 60
    return [0, tilt, tilt + 180] if may_be_a_letter else [tilt, tilt + 180]
