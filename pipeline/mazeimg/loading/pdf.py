"""A PDF's page: its picture as stored, where it is one picture, and else the page as PDFium draws it."""

from __future__ import annotations

import ctypes
import math
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from typing import Any

import numpy as np

from mazeimg.core.errors import FileError
from mazeimg.core.picture import Picture
from mazeimg.loading import images, raster

_DPI = 200
"""A wall of half a point, the thinnest in print, is then more than a pixel wide."""
_POINTS_PER_INCH = 72
_ICON = 50
"""In points: a picture that is shown with no longer a side is no maze."""
_GLANCE = 1000
"""In pixels: the side at which a page is drawn to see whether it is blank."""
_LOCK = threading.Lock()  # PDFium is not thread-safe.
_ORIENTATIONS = {(1, 0, 0, 1): 1, (-1, 0, 0, 1): 2, (-1, 0, 0, -1): 3, (1, 0, 0, -1): 4}
_ORIENTATIONS |= {(0, -1, -1, 0): 5, (0, -1, 1, 0): 6, (0, 1, 1, 0): 7, (0, 1, -1, 0): 8}
"""EXIF's number for the signs of each matrix that keeps a picture's sides level."""


@contextmanager
def opened(pdfium: Any, content: bytes) -> Iterator[Any]:
    with _LOCK:
        try:
            document = pdfium.PdfDocument(content)
        except pdfium.PdfiumError as error:
            if "password" in str(error):
                raise FileError("the PDF needs a password. Save a copy without one") from None
            raise
        with closing(document):
            yield document


def decode(pdfium: Any, content: bytes, frame: int, max_pixels: int) -> Picture:
    with opened(pdfium, content) as document:
        raster.check_frame(frame, len(document))
        return replace(_page(pdfium, document[frame], max_pixels), frames=len(document))


def _page(pdfium: Any, page: Any, max_pixels: int) -> Picture:
    """A picture that is drawn pixel by pixel is also taken from beside text, since resampling spoils it."""
    parts = [part for part in page.get_objects() if part.type != pdfium.raw.FPDF_PAGEOBJ_FORM]
    pictures = [part for part in parts if isinstance(part, pdfium.PdfImage)]
    doubt = ""
    if pictures:
        main = max(pictures, key=lambda part: math.prod(_sides(_placement(part))))
        raster.check_size(main.get_px_size(), max_pixels)
        stored, orientation = _stored(pdfium, main, max_pixels), _orientation(pdfium, page, main)
        is_fine = images.is_fine(stored) and max(_sides(_placement(main))) > _ICON
        others = [part for part in parts if part is not main]
        ignored = [main, *(part for part in others if is_fine and part.type == pdfium.raw.FPDF_PAGEOBJ_TEXT)]
        if orientation and _is_blank_without(pdfium, page, ignored):
            note = "the page's picture was taken as it is stored; points are its pixels"
            return replace(stored, data=images.upright(stored.data, orientation), notes=(note,))
        if is_fine:
            doubt = (
                f"the page was drawn at {_DPI} dpi, which may spoil the fine picture on it. Save that as PNG"
            )
    scale = _DPI / _POINTS_PER_INCH
    width, height = (math.ceil(side * scale) for side in page.get_size())
    raster.check_size((width, height), max_pixels)
    return images.inexact(raster.from_image(page.render(scale=scale).to_pil(), max_pixels), doubt)


def _placement(part: Any) -> Any:
    """The matrix from a picture's unit square to the page."""
    matrix = part.get_matrix()
    return matrix.multiply(_placement(part.container)) if part.container else matrix


def _sides(matrix: Any) -> tuple[float, float]:
    return math.hypot(matrix.a, matrix.b), math.hypot(matrix.c, matrix.d)


def _stored(pdfium: Any, image: Any, max_pixels: int) -> Picture:
    """The picture with its mask, drawn a pixel to a pixel."""
    matrix = image.get_matrix()
    image.set_matrix(pdfium.PdfMatrix().scale(*image.get_px_size()))
    shown = image.get_bitmap(render=True, scale_to_original=False).to_pil()
    image.set_matrix(matrix)
    return raster.from_image(shown.convert("RGB") if shown.getextrema()[3][0] == 255 else shown, max_pixels)


def _orientation(pdfium: Any, page: Any, image: Any) -> int | None:
    """How the page turns the picture, or None where it slants it or shows only a part."""
    raw, x, y = pdfium.raw, ctypes.c_float(), ctypes.c_float()
    clip, frames = raw.FPDFPageObj_GetClipPath(image), [(page.get_bbox(), _placement(image))]
    for path in range(raw.FPDFClipPath_CountPaths(clip)):
        corners = []
        for k in range(raw.FPDFClipPath_CountPathSegments(clip, path)):
            raw.FPDFPathSegment_GetPoint(raw.FPDFClipPath_GetPathSegment(clip, path, k), x, y)
            corners.append((x.value, y.value))
        frames.append(((*np.min(corners, axis=0), *np.max(corners, axis=0)), image.get_matrix()))
    if any(
        (np.subtract(box, matrix.on_rect(0, 0, 1, 1)) * (1, 1, -1, -1)).max() > 1 for box, matrix in frames
    ):
        return None
    turned = _placement(image).rotate(page.get_rotation()).get()[:4]
    return _ORIENTATIONS.get(tuple(np.sign(np.round(turned, 2)).astype(int).tolist()))


def _is_blank_without(pdfium: Any, page: Any, parts: list[Any]) -> bool:
    """Whether the rest of the page shows nothing, as a plain background and a scan's unseen text don't."""
    for part in parts:
        pdfium.raw.FPDFPageObj_SetIsActive(part, False)
    rest = page.render(scale=_GLANCE / max(page.get_size())).to_numpy()[1:-1, 1:-1]
    for part in parts:
        pdfium.raw.FPDFPageObj_SetIsActive(part, True)
    return bool((rest == rest[:1, :1]).all())
