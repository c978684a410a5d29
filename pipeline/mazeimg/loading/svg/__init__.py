"""SVG, drawn by resvg at the size that it states, or larger where that is too small to show a maze."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np

from mazeimg.core.errors import FileError
from mazeimg.core.options import MAX_PIXELS
from mazeimg.core.picture import Picture
from mazeimg.loading import images, raster
from mazeimg.loading.svg import renderer, tree

_DPI = 96
"""The pixels to an inch in CSS."""
_TRIAL_SHRINK = 64
"""An SVG is first drawn this much smaller, to learn its size at little cost."""
_TRIAL_PIXELS = 1 << 22
_MOST_DOUBTS = 3
"""A page of linked icons needs no warning for each."""

_SAMPLED_ROWS = 1280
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
    size = _size_by_trial(resvg, text)
    # The trial's sides were rounded, so only what is surely too large is refused here.
    if max(size[0] - _TRIAL_SHRINK, 0) * (size[1] - _TRIAL_SHRINK) > max_pixels:
        raster.check_size(size, max_pixels)
    picture = _drawn(resvg, text, size[0] * size[1], max_pixels)
    (width, height), zoom = picture.size, _zoom(picture.size, max_pixels)
    if zoom > 1 and images.is_fine(picture):
        # Embedded pictures are enlarged without blur, so that one that was sharp is seen to be faithful.
        pixels = width * height * zoom**2
        large = _drawn(resvg, text, pixels, max_pixels, zoom=zoom, image_rendering="optimize_speed")
        if not _is_enough(picture, large, zoom):
            note = (
                f"the SVG's own size of {width}x{height} is too small to show its lines, "
                f"so it was drawn {zoom} times as large; points are in the larger picture"
            )
            picture = replace(large, notes=(note,))
    box = root.get("viewBox", "").replace(",", " ").split()
    is_scaled = b"scale(" in text or (len(box) == 4 and abs(float(box[2]) - picture.size[0]) > 1)
    if is_scaled and b"non-scaling-stroke" in text:
        faults.append("its strokes that are not to scale were scaled, and may be too thick or too thin")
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


def _is_enough(small: Picture, large: Picture, zoom: int) -> bool:
    """Whether the small picture shows the maze: it is drawn in whole pixels, or its corridors stay open."""
    rows = np.linspace(0, large.size[1] - 1, _SAMPLED_ROWS).astype(int)
    fine = images.shades(large.data[rows])
    ink = abs(fine - np.median(fine))
    if (
        abs(fine - images.shades(small.data[rows // zoom]).repeat(zoom, axis=1)).sum()
        <= _FAITHFUL * ink.sum()
    ):
        return True
    lines, edges = np.nonzero(np.diff(is_wall := ink > ink.max() * images.DIFFERENT))
    corridors = np.diff(edges)[(np.diff(lines) == 0) & is_wall[lines, edges][:-1]]
    return len(corridors) > 0 and bool(np.quantile(corridors, _NARROW) >= _OPEN_CORRIDOR * zoom)
