"""Reads a figure as the label of an end: a word or a lone letter."""

from __future__ import annotations

import itertools
import math

import cv2

from mazeimg.core.picture import Array
from mazeimg.readers.captions import kinds, ocr, words
from mazeimg.readers.captions.figures import Box, Figure, distinct
from mazeimg.readers.captions.sign import Sign

OBLONG, _LEVEL = 1.5, 6
"""A figure this much longer than wide shows which way its text runs. A tilt of so many degrees is none."""
_PLAINLY = 0.9
"""A word that is read with this probability is the right way up."""
_LEGIBLE = 7
"""A smaller figure, in pixels, is not read."""
_BADGE = (0.2, 0.8)
"""Lettering on a badge has between these shares of its height."""
_CROWD, _ALIKE = 5, 1.3
"""Among so many figures whose heights are within this factor, a lone letter is no caption."""


def read(rgb: Array, figure: Figure) -> Sign:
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
    if max(width, height) < OBLONG * min(width, height):
        return [0] if figure.pieces == 1 else [0, 90, -90]
    tilt = (angle + 90 * (height > width) + 90) % 180 - 90
    if abs(tilt) < _LEVEL:
        return [0, 180]
    may_be_a_letter = max(width, height) < 2 * OBLONG * min(width, height) and abs(tilt) > 60
    return [0, tilt, tilt + 180] if may_be_a_letter else [tilt, tilt + 180]


def off_its_badge(rgb: Array, figure: Figure, neighbours: list[Figure]) -> Figure:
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


def is_in_crowd(rgb: Array, letter: Box, neighbours: list[Figure]) -> bool:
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
