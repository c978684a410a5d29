"""PDF, SVG and HEIC, each through its extra."""

from __future__ import annotations

import importlib
import io
import re
import zlib
from dataclasses import replace
from typing import Any

from mazeimg.core.errors import FileError
from mazeimg.core.picture import Picture
from mazeimg.loading import pdf, raster

_MODULES = {"PDF": "pypdfium2", "HEIC": "pillow_heif", "SVG": "resvg_py"}
_PDF_HEADER_WITHIN = 1024
"""As far as PDF's readers look for it."""
_SVG_ROOT_WITHIN = 1 << 16
"""Room for a licence and a DOCTYPE before the root."""
_MOST_SVG_BYTES = 128 << 20
"""Twice a maze of a thousand rooms a side, with an element for each wall."""
_GZIP = b"\x1f\x8b"


def decode(content: bytes, frame: int, max_pixels: int) -> Picture | None:
    """The picture, or None where the content is in none of these formats."""
    name = _name(content)
    if name is None:
        return None
    read = {"PDF": pdf.decode, "HEIC": _heic, "SVG": _svg}[name]
    with raster.decoding(f"{name} file"):
        picture = read(_library(name), content, frame, max_pixels)
    return replace(picture, format=name, frame=frame, content=b"" if name == "SVG" else content)


def count(content: bytes) -> int | None:
    """The number of pages, or None where the content is in none of these formats."""
    name = _name(content)
    with raster.decoding(f"{name} file"):
        if name == "PDF":
            with pdf.opened(_library(name), content) as document:
                return len(document)
        if name == "HEIC":
            return len(_library(name).open_heif(io.BytesIO(content)))
    return None if name is None else 1


def _name(content: bytes) -> str | None:
    if content[4:8] == b"ftyp" and re.search(rb"hei[cxms]|hev[cx]|m[is]f1", content[8:32]):
        return "HEIC"
    try:
        head = _unpacked(content, _SVG_ROOT_WITHIN).replace(b"\0", b"")  # What is left of UTF-16 is ASCII.
    except zlib.error:
        return None
    if re.match(rb"(?s)(?:\xef\xbb\xbf|\xff\xfe|\xfe\xff)?\s*+(?=<).*?<(?:\w+:)?svg[\s>/]", head):
        return "SVG"
    return "PDF" if b"%PDF-" in content[:_PDF_HEADER_WITHIN] else None


def _unpacked(content: bytes, most: int) -> bytes:
    """The first bytes of a file that may be gzipped, as `.svgz` is."""
    if content.startswith(_GZIP):
        return zlib.decompressobj(zlib.MAX_WBITS + 16).decompress(content, most)  # The 16 asks for gzip.
    return content[:most]


def _library(name: str) -> Any:
    try:
        return importlib.import_module(_MODULES[name])
    except ImportError:
        extra = name.lower()
        raise FileError(
            f"{name} needs the extra `{extra}` (mazeimg[{extra}]). Add it with: pip install {_MODULES[name]}"
        ) from None


def _heic(heif: Any, content: bytes, frame: int, max_pixels: int) -> Picture:
    """Frame 0 is the primary image, which viewers show. The others follow in the file's order."""
    images = sorted(heif.open_heif(io.BytesIO(content)), key=lambda image: not image.info["primary"])
    raster.check_frame(frame, len(images))
    raster.check_size(images[frame].size, max_pixels)
    notes = (raster.EIGHT_BITS_KEPT,) if images[frame].info["bit_depth"] > 8 else ()
    return replace(raster.from_image(images[frame].to_pillow(), max_pixels), frames=len(images), notes=notes)


def _svg(resvg: Any, content: bytes, frame: int, max_pixels: int) -> Picture:
    from mazeimg.loading import svg

    raster.check_frame(frame, 1)
    content = _unpacked(content, _MOST_SVG_BYTES + 1)
    if len(content) > _MOST_SVG_BYTES:
        raise FileError(f"its text is past the limit of {_MOST_SVG_BYTES >> 20} MiB for SVG. Save it as PNG")
    return svg.decode(resvg, content, max_pixels)
