"""Reads a line of text with PaddleOCR's recogniser, whose weights come with the RapidOCR package.

RapidOCR's own code isn't imported. That takes a second, and it needs ONNX Runtime, whose builds send
telemetry by default. OpenCV runs the model as fast.
"""

from __future__ import annotations

import string
from collections.abc import Sequence
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from mazeimg.core.border import rim_median
from mazeimg.core.picture import Array
from mazeimg.readers.captions.figures import Box, Figure
from mazeimg.readers.networks import run

_MODEL = "models/PP-OCRv6_rec_small.onnx"
HEIGHT, LETTERS = 48, 34
"""The recogniser takes a strip of this height. It reads best where the letters have the second."""
SURE = 0.5
"""A lone character is believed from this probability on."""
_IN_A_LINE, _IN_A_ROW, _GAP = 12, (1, 3), 8
"""So many lone letters are read at once. A glyph is read in rows of so many, with such a margin."""
_ASCII = string.ascii_letters + string.digits + string.punctuation
_ALPHABET_ENTRY = b"\n\tcharacter\x12"
"""The model's last field lists its characters, a line each. This is its key, as protobuf stores it."""
_ALPHABET_BYTES = 1 << 17


class Text(NamedTuple):
    characters: str
    confidence: float
    """The probability of the least sure character."""


def read(strip: Array, only: str = "") -> Text:
    """The text in an RGB strip that is `HEIGHT` pixels high, in the characters of `only` if there are any."""
    alphabet, chances = _alphabet(), _chances(strip)
    if only:
        alphabet, chances = ["", *only], chances[:, [0, *map(alphabet.index, only)]]
    best = chances.argmax(axis=1)
    is_new = (best > 0) & (np.diff(best, prepend=0) != 0)  # CTC: 0 parts characters, and repeats are one.
    characters = "".join(alphabet[index] for index in best[is_new]).strip()
    return Text(characters, float(chances.max(axis=1)[is_new].min(initial=1)) if characters else 0)


def read_each(strips: Sequence[Array], only: str) -> list[str]:
    """The one character in each strip, or nothing where that is unsure.

    They are read in lines, where they show each other's case, and whether a ring is a letter or a digit.
    """
    names: list[str] = []
    for first in range(0, len(strips), _IN_A_LINE):
        some = strips[first : first + _IN_A_LINE]
        line = read(np.hstack(some), only)
        if len(line.characters) == len(some) and line.confidence > SURE:
            names += line.characters
        else:
            texts = (read(strip, only) for strip in some)
            names += (text.characters[:1] * (text.confidence > SURE) for text in texts)
    return names


def read_glyph(tile: Array) -> str:
    """The ASCII character that fills an RGB tile, or nothing where that is unsure.

    The recogniser passes over lone punctuation, so it gets a row of the tile too, and has to name something.
    """
    width = max(round(tile.shape[1] * HEIGHT / len(tile)), 1)
    glyph = cv2.resize(tile, (width, HEIGHT), interpolation=cv2.INTER_CUBIC)
    glyph = _black_on_white(glyph, rim_median(tile).tolist())
    gap = np.full((HEIGHT, _GAP, 3), 255, np.uint8)
    rows = (np.hstack([gap, *[glyph] * count, gap]) for count in _IN_A_ROW)
    seen = (_chances(row)[:, [*map(_alphabet().index, _ASCII)]].sum(axis=0) for row in rows)
    votes = np.sum([chances / count for chances, count in zip(seen, _IN_A_ROW, strict=True)], axis=0)
    return _ASCII[votes.argmax()] if votes.max() > SURE * votes.sum() else ""


def _chances(strip: Array) -> Array:
    """For each eighth pixel along a strip, the probability of each character."""
    return run(_model(), cv2.dnn.blobFromImage(strip, 2 / 255, mean=(127.5,) * 3))[0]


def strip_of(rgb: Array, figure: Figure, angle: float = 0, tallest: float = 0) -> Array:
    """A figure alone on its paper, as `read` takes it, turned anticlockwise by so many degrees.

    Strips that are made with the same `tallest`, a height in pixels, keep their sizes against each other.
    """
    turn = cv2.getRotationMatrix2D((0, 0), angle, 1)[:, :2]
    points = figure.outline @ turn.T
    low, sides = points.min(axis=0) - 1.5, np.ptp(points, axis=0) + 2
    zoom = LETTERS / max(sides[1], tallest)
    window = Box.grown(figure.box, 2 + 0.03 * min(sides))
    part = cv2.GaussianBlur(window.of(rgb), (0, 0), max(0.4 / zoom, 0.01))  # Against aliasing.
    paper = rim_median(part).tolist()
    width, height = np.maximum(sides * zoom, 1).round().astype(int).tolist()
    mapping = zoom * np.column_stack([turn, turn @ window[:2] - low])
    ink = cv2.warpAffine(part, mapping, (width, height), flags=cv2.INTER_CUBIC, borderValue=paper)
    top, side = (HEIGHT - height) // 2, max(HEIGHT - width, HEIGHT - LETTERS) // 2
    strip = cv2.copyMakeBorder(ink, top, HEIGHT - height - top, side, side, cv2.BORDER_CONSTANT, value=paper)
    return _black_on_white(strip, paper)


def _black_on_white(strip: Array, paper: list[int]) -> Array:
    """The strip's clearest channel at full contrast, with the paper light."""
    channel = max(range(3), key=lambda index: strip[..., index].std())
    grey = cv2.normalize(strip[..., channel], np.empty(0), 0, 255, cv2.NORM_MINMAX)
    return np.dstack([grey if paper[channel] > strip[..., channel].mean() else 255 - grey] * 3)


@cache
def _model() -> Path:
    package = find_spec("rapidocr")
    if package is None or package.origin is None:
        raise ModuleNotFoundError("reading captions takes the package rapidocr", name="rapidocr")
    return Path(package.origin).parent / _MODEL


@cache
def _alphabet() -> list[str]:
    """The character for each of the recogniser's outputs. OpenCV doesn't give a model's metadata."""
    with _model().open("rb") as file:
        file.seek(-_ALPHABET_BYTES, 2)
        entry = file.read().rpartition(_ALPHABET_ENTRY)[2]
    return ["", *entry[3:].decode().split("\n"), " "]  # Its length takes the first three bytes.
