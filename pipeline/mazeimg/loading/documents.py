"""PDF, SVG and HEIC, each through its extra."""

from __future__ import annotations

import importlib
import io
import math
import re
import threading
from collections.abc import Callable
from dataclasses import replace
from typing import Any
from xml.etree import ElementTree

from mazeimg.core.errors import FileError, MazeError
from mazeimg.core.picture import Picture
from mazeimg.loading import raster

_PDF_DPI = 200
_PDF_LOCK = threading.Lock()  # PDFium is not thread-safe.
_EMBEDDED_RASTER = re.compile(r"data:image/(?:png|jpe?g|gif|webp);base64,(?:iVBOR|/9j/|R0lGOD|UklGR)")
_UNITS = {"": 1, "px": 1, "pt": 96 / 72, "pc": 16, "mm": 96 / 25.4, "cm": 96 / 2.54, "in": 96}


def decode(content: bytes, frame: int, max_pixels: int) -> Picture | None:
    """The picture, or None where the content is in none of these formats."""
    read: Callable[[Any, bytes, int, int], Picture]
    if b"%PDF-" in content[:1024]:
        name, module, read = "PDF", "pypdfium2", _pdf
    elif content[4:8] == b"ftyp" and re.search(rb"hei[cxms]|hev[cx]|m[is]f1", content[8:32]):
        name, module, read = "HEIC", "pillow_heif", _heic
    elif re.match(rb"(?s)(?:\xef\xbb\xbf)?\s*(?=<).*?<(?:\w+:)?svg[\s>/]", content[:65536]):
        name, module, read = "SVG", "resvg_py", _svg
    else:
        return None
    try:
        library = importlib.import_module(module)
    except ImportError:
        extra = name.lower()
        raise FileError(
            f"{name} needs the extra `{extra}` (mazeimg[{extra}]). Add it with: pip install {module}"
        ) from None
    try:
        return replace(
            read(library, content, frame, max_pixels), format=name, frame=frame, frames=count(content) or 1
        )
    except (MazeError, MemoryError):
        raise
    except Exception as error:  # Each library has exceptions of its own for a damaged file.
        raise FileError(f"the {name} file is truncated or damaged ({error})") from None


def count(content: bytes) -> int | None:
    """The number of pages, or None where the content is in none of these formats."""
    try:
        if b"%PDF-" in content[:1024]:
            with _PDF_LOCK, importlib.import_module("pypdfium2").PdfDocument(content) as document:
                return len(document)
        if content[4:8] == b"ftyp":
            return len(importlib.import_module("pillow_heif").open_heif(io.BytesIO(content)))
    except Exception:
        return 1
    return None


def _pdf(pdfium: Any, content: bytes, frame: int, max_pixels: int) -> Picture:
    with _PDF_LOCK:
        document = pdfium.PdfDocument(content)
        try:
            raster.check_frame(frame, len(document))
            page, scale = document[frame], _PDF_DPI / 72
            width, height = (math.ceil(side * scale) for side in page.get_size())
            raster.check_size((width, height), max_pixels)
            return raster.from_image(page.render(scale=scale).to_pil(), max_pixels)
        finally:
            document.close()


def _heic(heif: Any, content: bytes, frame: int, max_pixels: int) -> Picture:
    images = heif.open_heif(io.BytesIO(content))
    raster.check_frame(frame, len(images))
    raster.check_size(images[frame].size, max_pixels)
    return raster.from_image(images[frame].to_pillow(), max_pixels)


def _svg(resvg: Any, content: bytes, frame: int, max_pixels: int) -> Picture:
    raster.check_frame(frame, 1)
    root = ElementTree.fromstring(content)
    for element in root.iter():  # The renderer would open any file that an image names.
        is_image = element.tag.rpartition("}")[2] in ("image", "feImage")
        for key, value in list(element.items()):
            if is_image and key.rpartition("}")[2] == "href" and not _EMBEDDED_RASTER.match(value):
                del element.attrib[key]
    box = [float(number) for number in root.get("viewBox", "").replace(",", " ").split()] or [0, 0, 1, 1]
    width, height = (
        _length(root.get(name, ""), side) for name, side in (("width", box[2]), ("height", box[3]))
    )
    raster.check_size((width, height), max_pixels)
    png = resvg.svg_to_bytes(svg_string=ElementTree.tostring(root, encoding="unicode"), dpi=96)
    picture = raster.decode(bytes(png), 0, max_pixels)
    assert picture is not None
    return picture


def _length(text: str, whole: float) -> int:
    """An SVG length in pixels."""
    match = re.fullmatch(r"\s*([\d.]+(?:[eE][+-]?\d+)?)\s*([a-z%]*)\s*", text)
    if match is None:
        return math.ceil(whole)
    return math.ceil(float(match[1]) * (whole / 100 if match[2] == "%" else _UNITS.get(match[2], 16)))
