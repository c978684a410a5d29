"""Raster formats, through Pillow, and through OpenCV where Pillow would drop the low byte."""

from __future__ import annotations

import importlib
import io
import re
import struct
from dataclasses import replace
from typing import Any

import numpy as np
from PIL import Image

from mazeimg.core.errors import FileError, MazeError, UsageError
from mazeimg.core.picture import Array, Picture, bands, grey_palette
from mazeimg.loading.arrays import from_values

# A format's name in Pillow, and how its files begin. The decoder is called directly, since `Image.open`
# would apply Pillow's global pixel limit in place of ours, and would hand some formats to other programs.
_SIGNATURES = {
    "Png": rb"\x89PNG\r\n\x1a\n",
    "Jpeg": rb"\xff\xd8\xff",
    "Gif": rb"GIF8[79]a",
    "Bmp": rb"BM.{12}[\x0c-\x7c]\0\0\0",
    "Tiff": rb"II[*+]\0|MM\0[*+]",
    "WebP": rb"RIFF....WEBP",
    "Ppm": rb"P[1-6]\s",
    "Tga": rb".(?:\x00[\x02\x03\x0a\x0b]\x00{4}|\x01[\x01-\x03\x09-\x0b].{4}).{9}[\x01\x08\x0f\x10\x18\x20]",
}
_ORIENTATION = 0x0112
_BITS_PER_SAMPLE = 258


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


def decode(content: bytes, frame: int, max_pixels: int) -> Picture | None:
    """The picture, or None where the content is in none of the raster formats."""
    name = next((name for name, start in _SIGNATURES.items() if re.match(start, content, re.DOTALL)), None)
    if name is None:
        return None
    decoder = getattr(importlib.import_module(f"PIL.{name}ImagePlugin"), f"{name}ImageFile")
    try:
        picture = _read(decoder(io.BytesIO(content)), content, frame, max_pixels)
        return replace(picture, frame=frame, frames=count(content) or 1)
    except (MazeError, MemoryError):
        raise
    except Image.DecompressionBombError as error:
        raise FileError(f"it is past Pillow's limit for {name.upper()}; save it as PNG. {error}") from None
    except Exception as error:  # Pillow's decoders report damage with many kinds of exception.
        if name == "Tga" and isinstance(error, SyntaxError):
            return None
        raise FileError(f"the {name.upper()} image is truncated or damaged ({error})") from None


def count(content: bytes) -> int | None:
    """The number of frames, or None where the content is in none of the raster formats."""
    name = next((name for name, start in _SIGNATURES.items() if re.match(start, content, re.DOTALL)), None)
    if name is None:
        return None
    decoder = getattr(importlib.import_module(f"PIL.{name}ImagePlugin"), f"{name}ImageFile")
    try:
        return int(getattr(decoder(io.BytesIO(content)), "n_frames", 1))
    except Exception:
        return 1


def _read(image: Any, content: bytes, frame: int, max_pixels: int) -> Picture:
    check_size(image.size, max_pixels)
    if frame:
        check_frame(frame, getattr(image, "n_frames", 1))
        image.seek(frame)
        check_size(image.size, max_pixels)
    if image.format == "TIFF" and image.width * image.height > (Image.MAX_IMAGE_PIXELS or max_pixels):
        image.im = Image.new(
            image.mode, image._tile_size
        ).im  # With its memory in place, Pillow asks no more.
    if image.format == "PNG" and image.mode in ("1", "L") and "transparency" in image.info:
        # Pillow scales the samples of a 2- or 4-bit picture up to 255, but not the one that is transparent.
        (key,) = struct.unpack_from(">H", content, content.index(b"tRNS") + 4)
        image.info["transparency"] = key * 255 // (2 ** content[24] - 1)
    deep = _is_deep_colour(image, content)
    image.load()
    if not deep:
        return from_image(image, max_pixels)
    picture = _with_colour_key(from_values(_deep_colour(content, frame)), image)
    return replace(picture, data=_upright(picture.data, image), format=image.format)


def _is_deep_colour(image: Any, content: bytes) -> bool:
    if image.mode not in ("RGB", "RGBA", "LA"):
        return False
    if image.format == "PNG":
        return content[24] == 16
    if image.format == "TIFF":
        return bool(np.max(image.tag_v2.get(_BITS_PER_SAMPLE, 8)) == 16)
    return image.format == "PPM" and re.match(rb"P6(?:\s+(?:#.*\s+)*\d+){2}\s+65535\s", content) is not None


def _deep_colour(content: bytes, frame: int) -> Array:
    import cv2

    encoded = np.frombuffer(content, np.uint8)
    values: Any = (
        cv2.imdecodemulti(encoded, cv2.IMREAD_UNCHANGED)[1][frame]
        if frame
        else cv2.imdecode(encoded, cv2.IMREAD_UNCHANGED)
    )
    return np.asarray(values[..., [2, 1, 0, 3][: values.shape[2]]])


def from_image(image: Image.Image, max_pixels: int) -> Picture:
    """A PIL image, turned as its EXIF data says."""
    check_size(image.size, max_pixels)
    try:
        image.load()
    except (OSError, ValueError, SyntaxError) as error:
        raise FileError(f"the image is truncated or damaged ({error})") from None
    if image.mode in ("1", "L", "P"):
        picture = _indexed(image)
    elif image.mode.startswith("I") or image.mode == "F":
        values = np.asarray(image)
        if image.mode == "F" and values.max() <= 1:
            values = values * 255
        deep = image.mode.startswith("I;16") or values.max() > 255 or image.format in ("PNG", "PPM")
        values = values.clip(0, 65535).astype(np.uint16 if deep else np.uint8)
        picture = _with_colour_key(from_values(values), image)
    else:
        plain = image if image.mode in ("LA", "RGB", "RGBA") else None
        plain = plain or image.convert("RGBA" if image.has_transparency_data else "RGB")
        picture = _with_colour_key(from_values(_values(plain)), image)
    return replace(
        picture, data=_upright(picture.data, image), mode=image.mode, format=image.format or "image"
    )


def _values(image: Image.Image) -> Array:
    """The samples, copied a band at a time: Pillow's own export holds two more copies for a moment."""
    count = len(image.getbands())
    values = np.empty((image.height, image.width, count)[: 2 + (count > 1)], np.uint8)
    for rows in bands(image.height, image.width):
        values[rows] = np.asarray(image.crop((0, rows.start, image.width, rows.stop)))
    return values


def _indexed(image: Image.Image) -> Picture:
    data = _values(image)
    key = image.info.get("transparency")
    if image.mode == "P":
        stored = np.array(image.getpalette("RGBA") or [], np.uint8).reshape(-1, 4)
        palette = np.vstack([stored, np.tile(np.array([0, 0, 0, 255], np.uint8), (256, 1))])
        palette = palette[: int(data.max()) + 1]
    else:
        palette = grey_palette(2 if image.mode == "1" else 256)
    if isinstance(key, bytes):
        palette[: len(key), 3] = np.frombuffer(key, np.uint8)[: len(palette)]
    elif isinstance(key, int):
        index = min(key, 1) if image.mode == "1" else key
        palette[index : index + 1, 3] = 0
    return Picture(data, palette)


def _with_colour_key(picture: Picture, image: Image.Image) -> Picture:
    """Give an alpha channel to a picture that names one colour as transparent."""
    key, data = image.info.get("transparency"), picture.data
    if not isinstance(key, int | tuple) or data.shape[2:] != (3,):
        return picture
    alpha = (data != key).any(axis=2) * data.dtype.type(np.iinfo(data.dtype).max)
    return replace(picture, data=np.dstack([data, alpha]))


def _upright(data: Array, image: Image.Image) -> Array:
    """Apply the EXIF orientation. Pillow has done so for TIFF, and then no longer reports one."""
    if not any("exif" in str(key).lower() or "xmp" in str(key).lower() for key in image.info):
        return data
    try:
        orientation = image.getexif().get(_ORIENTATION, 1)
    except (OSError, ValueError, SyntaxError, struct.error):
        return data
    if orientation in (5, 6, 7, 8):
        data = data.swapaxes(0, 1)
    if orientation in (2, 3, 6, 7):
        data = data[:, ::-1]
    if orientation in (3, 4, 7, 8):
        data = data[::-1]
    return np.ascontiguousarray(data)
