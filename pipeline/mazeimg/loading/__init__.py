"""Load: a file, bytes, an image, an array, a typed grid or a map becomes a Picture."""

from __future__ import annotations

import binascii
import os
import re
import sys
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import IO, Any, Protocol, runtime_checkable

import numpy as np
from PIL import Image

from mazeimg.core.errors import FileError, UsageError
from mazeimg.core.options import MAX_PIXELS
from mazeimg.core.picture import Array, Picture
from mazeimg.loading import arrays, raster, ros


@runtime_checkable
class _Drawable(Protocol):
    """A maze that `generate` made."""

    @property
    def seed(self) -> int: ...
    def image(self) -> Image.Image: ...


Source = (
    str | os.PathLike[str] | bytes | IO[bytes] | Image.Image | Array | Sequence[Any] | Picture | _Drawable
)

_ENDING = r"\.[a-z][a-z0-9]{1,3}$"
_SHORTEST_DUMP, _DUMP_SYMBOLS, _DUMP_FILL, _SAMPLE = 16, 4, 0.8, 4096
"""A string is a dump, and no name, where a wall, a floor and two separators fill this share of its start."""

_BASE64_STARTS = ("iVBORw0KGg", "/9j/", "R0lGOD", "UklGR", "data:")
_BASE64 = rb"\s*+(?:data:[\w/+.-]*;base64,|b?['\"])?([\w+/=\s-]{24,}+)['\"]?\s*+"
"""The repeats are possessive, or padding before other text would take cubic time."""


def load(
    source: Source,
    *,
    frame: int = 0,
    max_pixels: int = MAX_PIXELS,
    width: int | None = None,
    packed: str | None = None,
) -> Picture:
    """Decode `source`, whose format is told by its content, keeping every channel value exact.

    It is a path, `"-"` for standard input, a file's bytes or their base64, an open binary file, a PIL image,
    an array, nested lists, a typed grid, or what `generate` returns. `frame` counts pages or frames from 0.
    `width` and `packed` read it as a dump, as they do in `solve`.
    """
    if isinstance(source, Picture):
        return source
    if isinstance(source, _Drawable):
        source = source.image()
    if isinstance(source, Image.Image):
        return raster.from_image(source, max_pixels)
    if isinstance(source, np.ndarray | list | tuple):
        if width or packed:
            from mazeimg.loading import dumps

            picture = dumps.from_array(source, width, packed)
        else:
            picture = arrays.from_array(source)
        raster.check_size(picture.size, max_pixels)
        return picture
    content = read_bytes(source)
    try:
        if not content:
            raise FileError("it is empty")
        if width or packed:
            picture = _dump(content, width, packed)
        else:
            folder = Path(name_of(source)).parent if is_path(source) else None
            picture = _decode(content, folder, frame, max_pixels)
        raster.check_frame(frame, picture.frames)
        raster.check_size(picture.size, max_pixels)
        return replace(picture, path=os.path.abspath(name_of(source))) if is_path(source) else picture
    except FileError as error:
        raise FileError(f"can't read {name_of(source)}: {error}") from None


def count_frames(source: Any) -> int:
    """The number of pages or frames of a path or of a file's bytes. No pixel is decoded.

    A file that can't be read counts as one frame, so that loading that frame gives the reason.
    """
    from mazeimg.loading import documents
    from mazeimg.loading.text import grids

    try:
        content = read_bytes(source)
        for each in (content, _unwrap_base64(content) or b""):
            if count := raster.count(each) or documents.count(each):
                return count
        return len(grids.of(grids.as_text(content) or "").found) or 1
    except FileError:
        return 1


def later_frames(source: Any, first: Picture, load_one: Callable[..., Picture]) -> Iterator[Picture]:
    """The frames after the first of a path or of a file's bytes. A text is cut into its grids only once."""
    from mazeimg.loading.text import grids

    found = grids.of(grids.as_text(read_bytes(source)) or "") if first.format == "text" else None
    for frame in range(1, first.frames):
        yield (found and found.picture(frame)) or load_one(source, frame=frame)


def is_path(source: object) -> bool:
    """Whether a source names a file. Text of several lines, a picture's base64 and a dump are content."""
    if not isinstance(source, str) or source == "-":
        return isinstance(source, os.PathLike)
    head, rows = source[:_SAMPLE], source[:_SAMPLE].split("/")
    is_dump = sum(n for _, n in Counter(head).most_common(_DUMP_SYMBOLS)) >= _DUMP_FILL * len(head)
    is_dump &= len(head) >= _SHORTEST_DUMP if len(rows) == 1 else min(len(rows), len(rows[0])) > 2
    is_dump &= len(set(map(len, rows))) == 1 and not re.search(_ENDING, source[-_SAMPLE:])
    is_content = "\n" in source or source.startswith(_BASE64_STARTS) or is_dump
    return not is_content or os.path.lexists(source)


def name_of(source: Any) -> str:
    """What messages call the source."""
    if is_path(source):
        return str(source)
    return "standard input" if isinstance(source, str) and source == "-" else "the input"


def read_bytes(source: Any) -> bytes:
    """The content of a path, of standard input, of an open file, or of text."""
    try:
        if is_path(source):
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
        if is_path(source) and os.path.isdir(source):
            cause = "it is a folder. `mazeimg batch` solves folders"
        elif is_path(source) and os.path.islink(source) and not os.path.exists(source):
            cause = "it is a broken link"
        raise FileError(f"can't read {name_of(source)}: {cause}") from None
    raise UsageError(f"can't load a {type(source).__name__}: give a path, bytes, a PIL image or an array")


def _decode(content: bytes, folder: Path | None, frame: int, max_pixels: int) -> Picture:
    """`folder` is where the content came from, if it came from a path."""
    if (picture := raster.decode(content, frame, max_pixels)) is not None:
        return ros.as_saved(picture)

    from mazeimg.loading import documents

    picture, inner = documents.decode(content, frame, max_pixels), _unwrap_base64(content)
    if picture is None and inner:
        picture = raster.decode(inner, frame, max_pixels) or documents.decode(inner, frame, max_pixels)
    is_wrapped = inner and b"\n" in inner and inner.isascii()  # The base64 of a typed grid.
    picture = picture or _grid((is_wrapped and inner) or content, folder, frame, max_pixels)
    if picture is None:
        raise FileError(
            "it is not an image (PNG, JPEG, GIF, BMP, TIFF, WebP, AVIF, PNM, TGA, PDF, SVG, HEIC), "
            "a typed grid or a map. If it is a dump of cells, give --width"
        )
    return picture


def _grid(content: bytes, folder: Path | None, frame: int, max_pixels: int) -> Picture | None:
    """A map or a typed grid."""
    from mazeimg.loading import boards, maps, tables, tiled
    from mazeimg.loading.text import grids

    if (picture := maps.from_binary(content)) or not (text := grids.as_text(content)):
        return picture
    return (
        boards.from_json(text)
        or maps.from_moving_ai(text)
        or ros.from_yaml(text, folder, lambda image: raster.decode(image, 0, max_pixels))
        or tiled.parse(text, max_pixels)
        or tables.parse(text)
        or grids.of(text).picture(frame)
    )


def _dump(content: bytes, width: int | None, packed: str | None) -> Picture:
    from mazeimg.loading import dumps
    from mazeimg.loading.text import grids

    if raster.count(content):
        raise UsageError("--width and --packed are for a dump of cells, and this is a picture")
    return dumps.parse(content, grids.as_text(content), width, packed)


def _unwrap_base64(content: bytes) -> bytes | None:
    if match := re.fullmatch(_BASE64, content):
        with suppress(binascii.Error):
            return binascii.a2b_base64(match[1].translate(bytes.maketrans(b"-_", b"+/")) + b"==")
    return None
