"""Raster formats: telling them apart, counting their frames, and decoding one within the limit on pixels."""

from __future__ import annotations

import importlib
import io
import math
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import Any

import numpy as np
from PIL import Image

from mazeimg.core.errors import FileError, MazeError, UsageError
from mazeimg.core.picture import Picture
from mazeimg.loading import images

# A format's name in Pillow, and how its files begin. The decoder is called directly, since `Image.open`
# would apply Pillow's global pixel limit in place of ours, and would hand some formats to other programs.
_SIGNATURES = {
    "Png": rb"\x89PNG\r\n\x1a\n",
    "Jpeg": rb"\xff\xd8\xff",
    "Gif": rb"GIF8[79]a",
    "Bmp": rb"BM.{12}[\x0c-\x7c]\0\0\0",
    "Tiff": rb"II[*+]\0|MM\0[*+]",
    "WebP": rb"RIFF....WEBP",
    "Avif": rb"....ftyp(?:m[is]f1(?:....){1,8}?)?avi[fs]",
    "Ppm": rb"P[1-6][\s#]",
    "Tga": rb".(?:\x00[\x02\x03\x0a\x0b]\x00{4}|\x01[\x01-\x03\x09-\x0b].{4}).{9}[\x01\x08\x0f\x10\x18\x20]",
}
_MPO_ENTRIES = 0xB002
_DEEP_AVIF = rb"(?s).{0,4096}?av1C\x81.[\x40-\x7f\xc0-\xff]"
"""The codec's settings, which lie near the start, with the bit for 10 or 12 bits set."""

EIGHT_BITS_KEPT = "the file has more than 8 bits a sample, and was read with 8"


def check_size(size: tuple[int, int], max_pixels: int) -> None:
    width, height = size
    if width * height > max_pixels:
        raise FileError(
            f"{width}x{height} is {width * height:,} pixels, past the limit of {max_pixels:,}. "
            "Raise it with --max-pixels"
        )
    if width * height == 0:
        raise FileError("it has no pixels")


def check_frame(frame: int, count: int) -> None:
    if frame >= count:
        has = "only frame 0" if count == 1 else f"frames 0 to {count - 1}"
        raise UsageError(f"--frame {frame}: the file has {has} (pages and frames count from 0)")


@contextmanager
def decoding(what: str) -> Iterator[None]:
    """Turn a decoder's failure into our error. Each reports damage with many kinds of exception."""
    try:
        yield
    except (MazeError, MemoryError):
        raise
    except Image.DecompressionBombError as error:
        raise FileError(f"the {what} is past Pillow's limit; save it as PNG. {error}") from None
    except Exception as error:
        if re.search("(?i)unknown pixel mode|(un|not )supported|cannot handle|not installed", str(error)):
            raise FileError(f"this kind of {what} can't be read ({error}). Save it as PNG") from None
        raise FileError(f"the {what} is truncated or damaged ({error})") from None


def from_image(image: Image.Image, max_pixels: int) -> Picture:
    """A PIL image, at the frame that it stands at."""
    check_size(image.size, max_pixels)
    with decoding("image"):
        image.load()
    return images.picture_of(image)


def decode(content: bytes, frame: int, max_pixels: int) -> Picture | None:
    """The picture, or None where the content is in none of the raster formats."""
    name = _name(content)
    if name is None:
        return None
    with decoding(f"{name.upper()} image"):
        read = {"Png": _png, "Tiff": _tiff, "Ppm": _netpbm}.get(name)
        picture = read(content, frame, max_pixels) if read else _any(name, content, frame, max_pixels)
    kept = picture.content if name == "Png" else content
    return replace(picture, format=name.upper(), frame=frame, content=kept)


def count(content: bytes) -> int | None:
    """The number of frames, or None where the content is in none of the raster formats."""
    name = _name(content)
    if name is None:
        return None
    with decoding(f"{name.upper()} image"):
        if name == "Tiff":
            from mazeimg.loading import tiff

            return len(tiff.pages(content))
        return len(_frames(name, content, _open(name, content)))


def _name(content: bytes) -> str | None:
    name = next((name for name, start in _SIGNATURES.items() if re.match(start, content, re.DOTALL)), None)
    if name == "Tga":  # It has no signature, so only a header that Pillow takes tells it.
        try:
            _open(name, content)
        except (SyntaxError, OSError, ValueError):
            return None
    return name


def _open(name: str, content: bytes) -> Any:
    plugin = importlib.import_module(f"PIL.{name}ImagePlugin")
    if name == "Jpeg":
        return plugin.jpeg_factory(io.BytesIO(content))  # It tells an MPO from a plain JPEG.
    if name == "Png":
        from mazeimg.loading import png

        return plugin.PngImageFile(png.File(content))
    return getattr(plugin, f"{name}ImageFile")(io.BytesIO(content))


def _frames(name: str, content: bytes, image: Any) -> Sequence[int]:
    """Pillow's number for each of our frames."""
    if image.format == "MPO":  # The views of a stereo pair are frames. A preview or a depth map is none.
        kinds = [entry["Attribute"]["MPType"] for entry in image.mpinfo[_MPO_ENTRIES]]
        return [k for k, kind in enumerate(kinds) if k == 0 or kind.startswith("Multi-Frame")]
    if name != "Gif":
        return range(getattr(image, "n_frames", 1))
    with suppress(OSError, ValueError, IndexError, Image.DecompressionBombError):
        return range(_open(name, content).n_frames)  # Counting may meet damage late in the file.
    return range(1)


def _at_frame(name: str, content: bytes, frame: int, max_pixels: int) -> tuple[Any, int]:
    """The image at that frame, not yet decoded, and how many frames there are."""
    image = _open(name, content)
    check_size(image.size, max_pixels)
    frames = _frames(name, content, image)
    check_frame(frame, len(frames))
    if frame:
        image.seek(frames[frame])
        check_size(image.size, max_pixels)
    return image, len(frames)


def _any(name: str, content: bytes, frame: int, max_pixels: int) -> Picture:
    image, frames = _at_frame(name, content, frame, max_pixels)
    image.load()
    if name in ("Tga", "Bmp") and image.mode == "RGBA" and not image.getbbox():
        image = image.convert("RGB")  # Older programs leave the fourth byte 0, and mean no alpha by it.
    notes = (EIGHT_BITS_KEPT,) if name == "Avif" and re.match(_DEEP_AVIF, content) else ()
    return replace(images.picture_of(image), frames=frames, notes=notes)


def _png(content: bytes, frame: int, max_pixels: int) -> Picture:
    from mazeimg.loading import png

    image, frames = _at_frame("Png", content, frame, max_pixels)
    file = image.fp
    png.load(image, file)
    deep = file.depth == 16 and image.mode in ("RGB", "RGBA", "LA")
    values = png.deep_colour(image, file) if deep else None
    kept = content if file.has_more else b""  # Only `scan` wants it, for what follows the end.
    picture = replace(images.picture_of(image, values), frames=frames, content=kept)
    return _cut_to_eight_bits(picture) if deep and values is None else picture


def _tiff(content: bytes, frame: int, max_pixels: int) -> Picture:
    from mazeimg.loading import netpbm, tiff

    pages = tiff.pages(content)
    if not pages:
        raise ValueError("it lists no picture")
    check_frame(frame, len(pages))
    place, page = pages[frame]
    check_size(size := (page.imagewidth, page.imagelength), max_pixels)
    if tiff.is_beyond_pillow(page):
        if page.size > 4 * max_pixels or math.prod(page.chunks) > 4 * max(max_pixels, tiff.ONE_TILE):
            raise FileError(f"its samples take more room than {max_pixels:,} pixels. Raise --max-pixels")
        return replace(tiff.decode(content, place, page), frames=len(pages))
    image = _open("Tiff", content)
    image.seek(place)
    check_size(image.size, max_pixels)
    image.im = Image.new(image.mode, size, None).im  # Pillow's limit applies only to memory that it finds.
    image.load()
    picture = images.picture_of(image)
    if page.bitspersample == 12:
        picture = netpbm.stretched(picture.data[..., 0], 2**12 - 1)
    elif np.max(page.bitspersample) > 8 and picture.data.itemsize == 1:
        picture = _cut_to_eight_bits(picture)
    return replace(picture, frames=len(pages))


def _netpbm(content: bytes, frame: int, max_pixels: int) -> Picture:
    from mazeimg.loading import netpbm

    if content.startswith((b"P1", b"P4")):  # Pillow loses nothing of a bitmap.
        return _any("Ppm", content, frame, max_pixels)
    header = netpbm.header(content)
    if header is None:
        raise ValueError("its header gives no size")
    check_frame(frame, 1)
    check_size((header.width, header.height), max_pixels)
    return netpbm.decode(content, header)


def _cut_to_eight_bits(picture: Picture) -> Picture:
    reason = f"{EIGHT_BITS_KEPT}, so `extract` and `scan` miss the low ones. Save it as a still RGB PNG"
    return images.inexact(picture, reason)
