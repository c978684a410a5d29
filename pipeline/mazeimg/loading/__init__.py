"""Load: a file, bytes, an image, an array, a typed grid or a map becomes a Picture."""

from __future__ import annotations

import binascii
import os
import re
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import IO, Any

import numpy as np
from PIL import Image

from mazeimg.core.errors import FileError, UsageError
from mazeimg.core.options import MAX_PIXELS
from mazeimg.core.picture import Array, Picture
from mazeimg.loading import arrays, raster

Source = str | os.PathLike[str] | bytes | IO[bytes] | Image.Image | Array | Sequence[Any] | Picture

_BASE64_STARTS = ("iVBORw0KGg", "/9j/", "R0lGOD", "UklGR", "data:")
_BASE64 = rb"\s*+(?:data:[\w/+.-]*;base64,|b?['\"])?([\w+/=\s-]{24,}+)['\"]?\s*+"
"""The repeats are possessive, or padding before other text would take cubic time."""


def load(source: Source, *, frame: int = 0, max_pixels: int = MAX_PIXELS) -> Picture:
    """Decode `source`, whose format is told by its content, keeping every channel value exact.

    It is a path, `"-"` for standard input, a file's bytes or their base64, an open binary file, a PIL image,
    an array, nested lists, or a typed grid of several lines. `frame` counts pages or frames from 0.
    """
    if isinstance(source, Picture):
        return source
    if isinstance(source, Image.Image):
        return raster.from_image(source, max_pixels)
    if isinstance(source, np.ndarray | list | tuple):
        picture = arrays.from_array(source)
        raster.check_size(picture.size, max_pixels)
        return picture
    content = read_bytes(source)
    try:
        return _decode(content, _folder_of(source), frame, max_pixels)
    except FileError as error:
        raise FileError(f"can't read {name_of(source)}: {error}") from None


def _is_path(source: object) -> bool:
    """Text of several lines, or the base64 of a picture, is content and no name."""
    if not isinstance(source, str) or source == "-":
        return isinstance(source, os.PathLike)
    return ("\n" not in source and not source.startswith(_BASE64_STARTS)) or os.path.lexists(source)


def _folder_of(source: Any) -> Path | None:
    return Path(source).parent if _is_path(source) else None


def name_of(source: Any) -> str:
    """What messages call the source."""
    if _is_path(source):
        return str(source)
    return "standard input" if isinstance(source, str) and source == "-" else "the input"


def read_bytes(source: Any) -> bytes:
    """The content of a path, of standard input, of an open file, or of text."""
    try:
        if _is_path(source):
            return Path(source).read_bytes()
        if isinstance(source, str):
            return sys.stdin.buffer.read() if source == "-" else source.encode()
        if isinstance(source, bytes | bytearray | memoryview):
            return bytes(source)
        if hasattr(source, "read"):
            content = source.read()
            return content.encode() if isinstance(content, str) else bytes(content)
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        if _is_path(source) and os.path.isdir(source):
            cause = "it is a folder. `mazeimg batch` solves folders"
        elif _is_path(source) and os.path.islink(source) and not os.path.exists(source):
            cause = "it is a broken link"
        raise FileError(f"can't read {name_of(source)}: {cause}") from None
    raise UsageError(f"can't load a {type(source).__name__}: give a path, bytes, a PIL image or an array")


def _decode(content: bytes, folder: Path | None, frame: int, max_pixels: int) -> Picture:
    """`folder` is where the content came from, if it came from a path."""
    if not content:
        raise FileError("it is empty")
    picture = raster.decode(content, frame, max_pixels)
    if picture is not None and not content.startswith((b"P2", b"P5")):
        return picture

    from mazeimg.loading import documents, maps

    if picture is not None:
        return maps.as_saved_by_ros(picture)
    picture = documents.decode(content, frame, max_pixels)
    if picture is None and (inner := _unwrap_base64(content)):
        picture = raster.decode(inner, frame, max_pixels) or documents.decode(inner, frame, max_pixels)
    picture = picture or _grid(content, folder, frame, max_pixels)
    if picture is None:
        raise FileError(
            "it is not an image (PNG, JPEG, GIF, BMP, TIFF, WebP, AVIF, PNM, TGA, PDF, SVG, HEIC), "
            "a typed grid or a map"
        )
    return picture


def _grid(content: bytes, folder: Path | None, frame: int, max_pixels: int) -> Picture | None:
    """A map or a typed grid."""
    from mazeimg.loading import maps, text

    picture = maps.from_binary(content)
    if picture is None and (decoded := text.as_text(content)):
        picture = (
            maps.from_moving_ai(decoded)
            or maps.from_ros(decoded, folder, lambda image: raster.decode(image, 0, max_pixels))
            or text.parse(decoded, frame)
        )
    if picture is not None:
        raster.check_frame(frame, picture.frames)
        raster.check_size(picture.size, max_pixels)
    return picture


def _unwrap_base64(content: bytes) -> bytes | None:
    match = re.fullmatch(_BASE64, content)
    if match is None:
        return None
    try:
        return binascii.a2b_base64(match[1].translate(bytes.maketrans(b"-_", b"+/")) + b"==")
    except binascii.Error:
        return None
