"""SVG, drawn by resvg at the size that it states, or larger where that is too small to show a maze."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np

from mazeimg.core.errors import FileError
from mazeimg.core.options import MAX_PIXELS
from mazeimg.core.picture import Array, Picture
from mazeimg.loading import images, raster
from mazeimg.loading.svg import renderer, tree

_DPI = 96
"""The pixels to an inch in CSS."""
_TRIAL_SHRINK = 64
"""An SVG that states no size is first drawn this much smaller, to learn it at little cost."""
_TRIAL_PIXELS = 1 << 22
_MOST_DOUBTS = 3
"""A page of linked icons needs no warning for each."""

_CROWDED = 0.35
"""Where more neighbouring pixels than this differ, walls and corridors repeat within about four pixels.
Only then is the drawing enlarged to see whether that shows more."""
_DIFFERENT = 1 / 16
"""Of the picture's contrast: less is noise."""
_TINY_SIDE = 8
"""No maze fits in fewer pixels, unless it is drawn pixel by pixel."""
_SAMPLED_LINES = 64
_FAITHFUL = 0.25
"""The small picture is kept if it differs from the enlarged one by less than this share of the ink."""
_OPEN_CORRIDOR = 1.85
"""A corridor two pixels wide holds a clean pixel wherever it lies. The rest allows for measuring it."""
_NARROW = 0.25
"""About half the gaps between walls are one corridor wide, so this quantile is among those."""
_ZOOM = 20
"""A wall of a tenth of a unit, on a whole unit, then covers whole pixels."""
_ENLARGED_SIDE = 500
"""A very small drawing is enlarged by a multiple of `_ZOOM`, up to this."""
_ENLARGED_PIXELS = 1 << 24
"""A large one is enlarged less, to stay within a phone's photo."""


def decode(resvg: Any, content: bytes, max_pixels: int) -> Picture:
    root, faults = tree.parse(content)
    text = tree.text(root)
    size = tree.size(root)
    if size is None:
        size = _size_by_trial(resvg, text)
        # The trial's sides were rounded, so only what is surely too large is refused here.
        if (size[0] - _TRIAL_SHRINK) * (size[1] - _TRIAL_SHRINK) > max_pixels:
            raster.check_size(size, max_pixels)
    else:
        raster.check_size(size, max_pixels)
    picture = _drawn(resvg, text, size[0] * size[1], max_pixels)
    (width, height), zoom = picture.size, _zoom(picture.size, max_pixels)
    if zoom > 1 and _is_crowded(picture):
        # Embedded pictures are enlarged without blur, so that one that was sharp is seen to be faithful.
        pixels = width * height * zoom**2
        large = _drawn(resvg, text, pixels, max_pixels, zoom=zoom, image_rendering="optimize_speed")
        if not _is_enough(picture, large, zoom):
            note = (
                f"the SVG's own size of {width}x{height} is too small to show its lines, "
                f"so it was drawn {zoom} times as large; points are in the larger picture"
            )
            picture = replace(large, notes=(note,))
    for fault in list(dict.fromkeys(faults))[:_MOST_DOUBTS]:
        picture = images.inexact(picture, f"{fault}. If walls are missing, save the SVG as PNG")
    return picture


def _drawn(resvg: Any, text: bytes, pixels: int, max_pixels: int, **settings: Any) -> Picture:
    try:
        png = renderer.render(
            resvg, text, pixels, dpi=_DPI, skip_system_fonts=b"text" not in text, **settings
        )
    except renderer.TooCostlyError as error:
        raise FileError(f"drawing it takes more than {error}, which is the limit. Save it as PNG") from None
    picture = raster.decode(png, 0, max_pixels)
    assert picture is not None
    return picture


def _size_by_trial(resvg: Any, text: bytes) -> tuple[int, int]:
    try:
        width, height = _drawn(resvg, text, _TRIAL_PIXELS, MAX_PIXELS, zoom=1 / _TRIAL_SHRINK).size
    except ValueError:  # It is too small to shrink.
        width = height = 1
    return width * _TRIAL_SHRINK, height * _TRIAL_SHRINK


def _zoom(size: tuple[int, int], max_pixels: int) -> int:
    zoom = _ZOOM * max(1, _ENLARGED_SIDE // (_ZOOM * max(size)))
    while size[0] * size[1] * zoom**2 > min(_ENLARGED_PIXELS, max_pixels):
        zoom //= 2
    return zoom


def _shades(colours: Array) -> Array:
    """One number a pixel, which tells ink of any colour from a transparent ground."""
    values = colours.astype(np.float32)
    return np.asarray((values[..., :3].sum(axis=-1) + 255) * values[..., -1])


def _is_crowded(picture: Picture) -> bool:
    if max(picture.size) < _TINY_SIDE:
        return True
    changes = span = 0
    for lines in (picture.data, picture.data.swapaxes(0, 1)):
        shades = _shades(lines[np.linspace(0, len(lines) - 1, _SAMPLED_LINES).astype(int)])
        for differs in abs(np.diff(shades)) > np.ptp(shades) * _DIFFERENT:
            if len(places := np.flatnonzero(differs)) > 1:  # Margins don't count.
                changes, span = changes + len(places) - 1, span + int(places[-1] - places[0])
    return changes > _CROWDED * span


def _is_enough(small: Picture, large: Picture, zoom: int) -> bool:
    """Whether the small picture shows the maze: it is drawn in whole pixels, or its corridors stay open."""
    rows = np.linspace(0, large.size[1] - 1, _SAMPLED_LINES * _ZOOM).astype(int)
    fine = _shades(large.data[rows])
    ink = abs(fine - np.median(fine))
    if abs(fine - _shades(small.data[rows // zoom]).repeat(zoom, axis=1)).sum() <= _FAITHFUL * ink.sum():
        return True
    lines, edges = np.nonzero(np.diff(is_wall := ink > ink.max() * _DIFFERENT))
    corridors = np.diff(edges)[(np.diff(lines) == 0) & is_wall[lines, edges][:-1]]
    return len(corridors) > 0 and bool(np.quantile(corridors, _NARROW) >= _OPEN_CORRIDOR * zoom)
