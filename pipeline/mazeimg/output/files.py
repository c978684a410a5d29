"""Writing files: whole or not at all, and never over an input."""

from __future__ import annotations

import io
import os
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from PIL import Image

from mazeimg.core.errors import FileError, UsageError
from mazeimg.core.picture import Picture, over
from mazeimg.output import png

PARTIAL = ".mazeimg-part"
"""The ending of a file that is still being written."""

LOSSLESS = {
    ".png": "PNG",
    ".bmp": "BMP",
    ".tif": "TIFF",
    ".tiff": "TIFF",
    ".webp": "WEBP",
    ".tga": "TGA",
    ".ppm": "PPM",
}
PICTURES = LOSSLESS | {".jpg": "JPEG", ".jpeg": "JPEG", ".gif": "GIF"}

Content = bytes | Iterable[bytes]


def check_suffix(path: Path, suffixes: Iterable[str], flag: str) -> str:
    """The path's ending in lower case, which must be one of `suffixes`."""
    if path.suffix.lower() not in (allowed := list(suffixes)):
        raise UsageError(f"{flag} {path}: the name must end in one of {', '.join(allowed)}")
    return path.suffix.lower()


def write(path: Path, content: Content, inputs: Iterable[object] = ()) -> None:
    write_all({path: content}, inputs)


def write_all(contents: Mapping[Path, Content], inputs: Iterable[object] = ()) -> None:
    """Write each file beside its place, and move them all in once every one is complete."""
    sources = [source for source in inputs if isinstance(source, str | os.PathLike)]
    staged: dict[Path, Path] = {}
    path = Path()
    try:
        for path in contents:
            if path.exists() and any(os.path.exists(source) and path.samefile(source) for source in sources):
                raise FileError(f"won't write {path}: it is the input. Choose another name with -o")
            if path.is_dir():
                raise FileError(f"can't write {path}: it is a folder. Give a file's name")
        for path, content in contents.items():
            target = path
            if path.is_file() or not path.exists():  # A device or a pipe can't be replaced.
                place = path.resolve()
                place.parent.mkdir(parents=True, exist_ok=True)
                target = place.with_name(f".{os.urandom(6).hex()}{PARTIAL}")
                staged[target] = place
            with target.open("wb") as file:
                file.writelines([content] if isinstance(content, bytes) else content)
        for partial, path in staged.items():
            partial.replace(path)
    except OSError as error:
        cause = "a file is in the way of its folder" if isinstance(error, FileExistsError) else error.strerror
        raise FileError(f"can't write {path}: {cause}. Choose another place with -o or --out-dir") from None
    finally:
        for partial in staged:
            with suppress(OSError):
                partial.unlink()


def encode(picture: Picture, suffix: str = ".png") -> bytes:
    """A picture as a file's content."""
    kind = PICTURES[suffix]
    if kind == "PNG":
        return png.encode(picture)
    settings: dict[str, dict[str, Any]] = {
        "WEBP": {"lossless": True, "exact": True},
        "JPEG": {"quality": 92},
        "TIFF": {"compression": "tiff_lzw"},
    }
    image = Image.fromarray(over(picture.colours())) if kind in ("JPEG", "PPM") else picture.image()
    buffer = io.BytesIO()
    try:
        image.save(buffer, kind, **settings.get(kind, {}))
    except (OSError, ValueError) as error:
        raise FileError(f"can't store this picture as {kind} ({error}). Use -o with a .png name") from None
    return buffer.getvalue()
