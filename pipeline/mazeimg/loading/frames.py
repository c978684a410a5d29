"""How many pages or frames a file has."""

from __future__ import annotations

from typing import Any

from mazeimg.core.errors import FileError
from mazeimg.loading import _unwrap_base64, documents, raster, read_bytes, text


def count_frames(source: Any) -> int:
    """The pages or frames of a path or of a file's bytes, read from its headers: no pixel is decoded.

    A file that can't be read counts as one frame, so that loading that frame gives the reason.
    """
    try:
        content = read_bytes(source)
        return _count(content) or _count(_unwrap_base64(content) or b"") or text.count(content) or 1
    except FileError:
        return 1


def _count(content: bytes) -> int | None:
    return raster.count(content) or documents.count(content)
