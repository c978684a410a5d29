"""What a picture says at a place, in a word, a letter, an arrow or a sprite: evidence of which end it is.

Figures near the place are found by their edges, and a small network tells what kind each is. Only lettering
goes on to the text recogniser, which takes longer to load than all the rest takes to run.
"""

from __future__ import annotations

import math
import string
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import cv2
import numpy as np

from mazeimg.core.landmark import Role
from mazeimg.core.picture import Array, Point
from mazeimg.readers.captions import kinds, ocr, words
from mazeimg.readers.captions.figures import Box, Figure, distinct, figures_in

_SPRITES = {"creature": 0.7, "vehicle": 0.5, "goal": -0.5}
"""How a sprite of each kind leans. A word leans by 1, so that it overrules them."""
_ARROW = 0.8
_SURE_OF_KIND = 0.8
"""A sprite or an arrow says nothing unless the network is this sure of it."""
_MAYBE_LETTERING, _SURE_OF_LETTER = 0.4, 0.6
"""From the first probability on a figure is read. A lone letter has to be read with the second."""
_ACROSS = 0.35
"""An arrow whose cosine with the way in is less than this points neither in nor out."""

_VIEW, _VIEW_CORRIDORS = 0.35, (7, 30)
"""Figures are looked for within this share of the picture from a place, and within so many corridors."""
_DETAIL, _VIEW_PIXELS, _PAGE_PIXELS = 45, 350, 1100
"""The pixels that a corridor, the view's radius and a whole page are shrunk to."""
_REACH, _REACH_BY_SIZE = 1.6, 0.8
"""A figure belongs to a place within so many corridors, plus this share of its own size."""
_SMALLEST = 0.2
"""A figure is at least so many corridors long."""
_MOST_FIGURES, _MOST_WORDS = 10, 12
"""So many figures are looked at for a place, and so many words read on a page."""
_LONGEST_LINE = 10
"""A line that is more than this many times as long as high is a sentence."""
_OBLONG, _LEVEL = 1.5, 6
"""A figure this much longer than wide shows which way its text runs. A tilt of so many degrees is none."""
_CROWD, _ALIKE = 4, 1.3
"""Among so many figures whose heights are within this factor, a lone letter is no caption."""


class Sign(NamedTuple):
    """What a figure says about the place where it stands."""

    lean: float = 0
    """From 1, surely the start, to -1, surely the end. Of two places, the one that leans more starts."""
    reason: str = ""
    """The figure in words, such as `the caption "FINISH"`."""
    box: Box = Box(0, 0, 0, 0)

    @property
    def role(self) -> Role:
        return "start" if self.lean > 0 else "end" if self.lean < 0 else ""

    @property
    def strength(self) -> float:
        return abs(self.lean)

    @property
    def at(self) -> Point:
        return self.box.centre


def signs_at(
    rgb: Array, places: Sequence[Point], corridor: float, inward: Sequence[Sequence[float]] | None = None
) -> list[Sign]:
    """The strongest sign at each place. All is in pixels, and `corridor` is the corridors' width.

    `inward` has for each place a direction that leads into the maze, by default to the picture's middle.
    """
    radius = float(np.clip(_VIEW * max(rgb.shape), *np.multiply(_VIEW_CORRIDORS, corridor)))
    shrink = max(corridor / _DETAIL, min(radius, max(rgb.shape) / 2) / _VIEW_PIXELS)
    ways = np.divide(rgb.shape[1::-1], 2) - places if inward is None else np.array(inward, float)
    signs = []
    for place, way in zip(places, ways, strict=True):
        figures = figures_in(rgb, Box.around(place, radius), shrink, min(radius, 0.6 * max(rgb.shape)))
        own = [
            figure
            for figure in figures
            if _remoteness(figure, place, corridor) < 1
            and figure.box.size >= _SMALLEST * corridor
            and figure.box.distance(place) <= min(map(figure.box.distance, places)) + corridor / 2
        ]
        nearest = sorted(distinct(own), key=lambda figure: _remoteness(figure, place, corridor))
        way_in = place + way / max(np.hypot(*way), 1e-9) * corridor
        found = _signs_of(rgb, nearest[:_MOST_FIGURES], figures, np.array([place, way_in]))
        signs.append(max(found, key=lambda sign: sign.strength, default=Sign()))
    return signs


def find_captions(rgb: Array, corridor: float) -> list[Sign]:
    """The words that name an end, wherever they stand in the picture."""
    page = Box(0, 0, *rgb.shape[1::-1])
    figures = figures_in(rgb, page, page.size / _PAGE_PIXELS, page.size / 3)
    lines = [f for f in figures if f.box.size >= 2 * _SMALLEST * corridor and f.pieces > 1]
    found: list[Sign] = []
    budget = _MOST_WORDS
    for figure in distinct(lines):
        if not budget or any(figure.box.share_in(sign.box) > 0.5 for sign in found):
            continue
        if (
            _may_be_caption(figure)
            and kinds.classify(figure.crop(rgb)).chances["lettering"] > _MAYBE_LETTERING
        ):
            budget -= 1
            if (sign := _read(rgb, figure, letters=False)).lean:
                found.append(sign)
    return found


def sign_on(tile: Array) -> Sign:
    """What one tile of a game or a grid world shows: a sprite or, failing that, a letter or a word."""
    whole = Box(0, 0, *tile.shape[1::-1])
    verdict = kinds.classify(tile)
    if (sprite := _sprite(verdict, whole)).lean:
        return sprite
    if verdict.chances["arrow"] > _SURE_OF_KIND:  # Grid worlds draw the agent so, to show where it faces.
        return Sign(_SPRITES["vehicle"], "an arrow", whole)
    figures = list(distinct(figures_in(tile, whole, 1, whole.size - 2)))[: 2 * _MOST_FIGURES]
    for figure in figures:
        is_lettering = kinds.classify(figure.crop(tile)).chances["lettering"] > _MAYBE_LETTERING
        if is_lettering and (sign := _read(tile, figure, letters=True)).lean:
            return sign
    return Sign()


def name_glyphs(tiles: Sequence[Array]) -> list[str]:
    """The ASCII character on each tile of a typed grid's screenshot: a space if blank, nothing if unsure."""
    names = []
    for tile in tiles:
        height, width = tile.shape[:2]
        corners = np.array([(1, 1), (width - 1, height - 1)])
        strip = ocr.strip_of(tile, Figure(Box(0, 0, width, height), 1, corners))
        text = ocr.read(np.hstack([strip] * 3), string.ascii_letters + string.digits + string.punctuation)
        is_sure = len(set(text.characters)) == 1 and text.confidence > _SURE_OF_LETTER
        names.append(" " if np.ptp(tile, axis=(0, 1)).max() < 30 else text.characters[:1] * is_sure)
    return names


def _remoteness(figure: Figure, place: Point, corridor: float) -> float:
    """0 for a figure on the place, and 1 for one just too far off to belong to it."""
    size = math.sqrt(math.prod(figure.box.sides))
    return figure.box.distance(place) / (_REACH * corridor + _REACH_BY_SIZE * size)


def _signs_of(rgb: Array, figures: list[Figure], neighbours: list[Figure], way_in: Array) -> Iterator[Sign]:
    """What each figure says. The parts of one that was made out, such as a sprite's eyes, say nothing."""
    known: list[Box] = []
    for figure in sorted(figures, key=lambda figure: -sum(figure.box.sides)):
        if any(figure.box.share_in(box) > 0.8 for box in known):
            continue
        verdict = kinds.classify(figure.crop(rgb))
        if verdict.chances["lettering"] > _MAYBE_LETTERING:
            sign = _read(rgb, figure, letters=not _is_in_crowd(figure, neighbours))
        elif verdict.chances["arrow"] > _SURE_OF_KIND:
            sign = _arrow(verdict.heading, figure.box, way_in)
        else:
            sign = _sprite(verdict, figure.box)
        if sign.lean or sum(verdict.chances[kind] for kind in _SPRITES) > _SURE_OF_KIND:
            known.append(figure.box)
            yield sign


def _is_in_crowd(figure: Figure, neighbours: list[Figure]) -> bool:
    height = figure.box.sides[1]
    alike = [
        other
        for other in neighbours
        if other.pieces == 1 and height / _ALIKE < other.box.sides[1] <= other.box.size < height * _ALIKE
    ]
    return len(list(distinct(alike))) > _CROWD


def _sprite(verdict: kinds.Verdict, box: Box) -> Sign:
    chances = verdict.chances
    travels = chances["creature"] + chances["vehicle"]
    if max(travels, chances["goal"]) < _SURE_OF_KIND:
        return Sign()
    reason = "a creature or vehicle" if travels > chances["goal"] else "a thing to reach"
    return Sign(sum(lean * chances[kind] for kind, lean in _SPRITES.items()), reason, box)


def _arrow(heading: Array, box: Box, way_in: Array) -> Sign:
    """`way_in` is the place and a point further in. From outside, the way in leads to that point."""
    place, further = way_in
    is_outside = (box.centre - place) @ (further - place) < 0
    way = further - (box.centre if is_outside else place)
    cosine = float(heading @ way / max(np.hypot(*way), 1e-9))
    if abs(cosine) < _ACROSS:
        return Sign()
    return Sign(math.copysign(_ARROW, cosine), f"an arrow that points {'in' if cosine > 0 else 'out'}", box)


def _may_be_caption(figure: Figure) -> bool:
    sides = cv2.minAreaRect(figure.outline)[1]
    return max(sides) < _LONGEST_LINE * min(sides)


def _read(rgb: Array, figure: Figure, letters: bool) -> Sign:
    """What lettering says, whichever way it runs. A lone letter counts only upright, and if `letters`."""
    for angle in _angles(figure) if _may_be_caption(figure) else ():
        text = ocr.read(ocr.strip_of(rgb, figure, angle))
        if lean := words.lean_of_word(text.characters):
            return Sign(lean, f'the caption "{text.characters}"', figure.box)
        if text.confidence > _SURE_OF_LETTER and len(text.characters) == 1 == figure.pieces and not angle:
            lean = words.lean_of_letter(text.characters) * letters
            return Sign(lean, f'the letter "{text.characters}"', figure.box)
        if text.confidence > 0.9 and len(text.characters) > 2:
            break
    return Sign()


def _angles(figure: Figure) -> list[float]:
    """The turns that may set a figure's text upright, the likeliest first."""
    _, (width, height), angle = cv2.minAreaRect(figure.outline)
    if max(width, height) < _OBLONG * min(width, height):
        return [0] if figure.pieces == 1 else [0, 90, -90]
    tilt = (angle + 90 * (height > width) + 90) % 180 - 90
    tilt = 0 if abs(tilt) < _LEVEL else tilt
    return [0] * (figure.pieces == 1 and tilt != 0) + [tilt, tilt + 180]
