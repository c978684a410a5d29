"""A figure of lines, fills and text, and that figure as SVG or as pixels. `pdf` prints it."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from PIL import Image

from mazeimg.core.errors import FileError
from mazeimg.core.options import MAX_PIXELS
from mazeimg.core.picture import Array
from mazeimg.making.lettering import Lettering

Rgb = tuple[int, ...]

UNITS = 100
"""Path data holds whole numbers of this many to a pixel, which are quick to write and short."""


class Lines(NamedTuple):
    """Strokes with round ends and corners."""

    colour: Rgb
    width: float
    polylines: Array
    """`(N, points, 2)`."""
    curves: Array = np.empty((0, 4, 2))
    """`(N, 4, 2)`: cubic curves."""


class Polygon(NamedTuple):
    colour: Rgb
    corners: Array


class Text(NamedTuple):
    colour: Rgb
    lettering: Lettering
    left: float
    baseline: float
    size: float

    def contours(self) -> list[Array]:
        return [contour * self.size + (self.left, self.baseline) for contour in self.lettering.contours()]


Part = Lines | Polygon | Text


@dataclass(frozen=True, eq=False)
class Figure:
    """Lengths are in pixels, of which a page has 96 to the inch."""

    width: float
    height: float
    background: Rgb
    parts: Sequence[Part]


class Syntax(NamedTuple):
    """How a format writes path data."""

    move: str
    line: str
    curve: str


def path_data(part: Part, syntax: Syntax) -> str:
    """A part's outline, in `UNITS`."""

    def write(pattern: str, points: Array) -> str:
        return pattern % tuple(np.rint(points * UNITS).astype(int).ravel().tolist())

    if isinstance(part, Polygon):
        return write(syntax.move + syntax.line * (len(part.corners) - 1), part.corners)
    if isinstance(part, Text):
        return "".join(
            write(syntax.move + syntax.curve * len(curves), np.append(curves[0, 0], curves[:, 1:]))
            for curves in part.contours()
        )
    count, points, _ = part.polylines.shape
    straight = write((syntax.move + syntax.line * (points - 1)) * count, part.polylines)
    return straight + write((syntax.move + syntax.curve) * len(part.curves), part.curves)


def hex_colour(colour: Rgb) -> str:
    return "#" + bytes(colour).hex()


def svg(figure: Figure) -> str:
    syntax = Syntax("M%d %d", "L%d %d", "C%d %d %d %d %d %d")
    width, height = (f"{side:.2f}".removesuffix(".00") for side in (figure.width, figure.height))
    rows = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}">',
        f'<rect width="{width}" height="{height}" fill="{hex_colour(figure.background)}"/>',
        f'<g transform="scale({1 / UNITS})" stroke-linecap="round" stroke-linejoin="round">',
    ]
    for part in figure.parts:
        paint = f'fill="{hex_colour(part.colour)}"'
        if isinstance(part, Lines):
            stroke = round(part.width * UNITS)
            paint = f'fill="none" stroke="{hex_colour(part.colour)}" stroke-width="{stroke}"'
        rows.append(f'<path {paint} d="{path_data(part, syntax)}"/>')
    return "\n".join([*rows, "</g>\n</svg>\n"])


def flatten(curves: Array, chords: int = 8) -> Array:
    """Each cubic curve as a polyline."""
    t = np.linspace(0, 1, chords + 1)[:, None]
    return np.asarray(np.hstack([(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t**2 * (1 - t), t**3]) @ curves)


def _fixed(points: Array) -> Array:
    """Points as OpenCV takes them with `shift=4`: in sixteenths, and from the middle of a pixel."""
    return np.rint((points - 0.5) * 16).astype(np.int32)


def fill(polygons: Sequence[Array], size: tuple[int, int]) -> Array:
    """Which pixels lie in the polygons by the non-zero rule, as 0 or 255. A letter's strokes may overlap."""
    import cv2

    winding, one = np.zeros(size[::-1], np.int8), np.zeros(size[::-1], np.uint8)
    for polygon in polygons:
        (left, top), (right, bottom) = polygon.min(axis=0).astype(int), polygon.max(axis=0).astype(int)
        window = np.s_[max(top - 1, 0) : bottom + 2, max(left - 1, 0) : right + 2]
        cv2.fillPoly(one, [_fixed(polygon)], 1, shift=4)
        clockwise = cv2.contourArea(polygon.astype(np.float32), oriented=True) > 0
        winding[window] += one[window].view(np.int8) * (1 if clockwise else -1)
        one[window] = 0
    return np.asarray((winding != 0) * np.uint8(255))


def _strokes(lines: Lines) -> Iterator[Array]:
    """Every straight piece, as `(N, 2, 2)`."""
    for polylines in (lines.polylines, flatten(lines.curves)):
        yield np.stack([polylines[:, :-1], polylines[:, 1:]], axis=2).reshape(-1, 2, 2)


_BAND = 256  # Rows drawn at a time, which bounds the memory for drawing them finer.
_FINER = 4


def _cover(part: Part, zoom: float, image: Image.Image) -> Iterator[tuple[tuple[int, int], Image.Image]]:
    """How much of each pixel a part covers, as pieces with their top left corners."""
    import cv2

    if isinstance(part, Lines):
        points = np.vstack(list(_strokes(part))) * zoom
        reach = part.width * zoom / 2
    else:
        shapes = [part.corners] if isinstance(part, Polygon) else map(flatten, part.contours())
        polygons = [shape.reshape(-1, 2) * zoom for shape in shapes]
        points, reach = np.vstack([np.empty((0, 2)), *polygons])[:, None], 0
    if not len(points):
        return
    left, top = np.maximum(points.min(axis=(0, 1)) - reach - 1, 0).astype(int).tolist()
    right, bottom = np.minimum(points.max(axis=(0, 1)) + reach + 2, image.size).astype(int).tolist()
    tops, bottoms = points[..., 1].min(axis=1) - reach - 1, points[..., 1].max(axis=1) + reach + 1
    band = _BAND if isinstance(part, Lines) else bottom - top
    for y in range(top, bottom, band):
        size = (right - left) * _FINER, min(band, bottom - y) * _FINER
        if isinstance(part, Lines):
            fine = np.zeros(size[::-1], np.uint8)
            near = _fixed((points[(tops < y + band) & (bottoms > y)] - (left, y)) * _FINER)
            cv2.polylines(fine, list(near), False, 255, max(round(2 * reach * _FINER) - 1, 1), shift=4)
        else:
            fine = fill([(polygon - (left, y)) * _FINER for polygon in polygons], size)
        yield (left, y), Image.fromarray(fine).reduce(_FINER)


def check_size(width: float, height: float) -> tuple[int, int]:
    """A picture's size in whole pixels, which must be one that `solve` can load."""
    width, height = math.ceil(width), math.ceil(height)
    if width * height > MAX_PIXELS:
        raise FileError(
            f"the picture would be {width}x{height}, past the limit of {MAX_PIXELS:,} pixels. "
            "Give a smaller --scale or --size"
        )
    return width, height


def image(figure: Figure, zoom: float = 1) -> Image.Image:
    picture = Image.new("RGB", check_size(figure.width * zoom, figure.height * zoom), figure.background)
    for part in figure.parts:
        for corner, cover in _cover(part, zoom, picture):
            picture.paste(part.colour, corner, cover)
    return picture
