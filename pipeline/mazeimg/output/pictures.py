"""A picture as the content of a file, in the format that the name's ending asks for."""

from __future__ import annotations

import io
import struct
from dataclasses import replace
from typing import Any

import numpy as np
from PIL import Image

from mazeimg.core.errors import FileError
from mazeimg.core.picture import Picture, eight_bit, over
from mazeimg.output import png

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

_SETTINGS: dict[str, dict[str, Any]] = {
    "WEBP": {"lossless": True, "exact": True},
    "JPEG": {"quality": 92},  # Below about 90, thin walls grow fringes.
    "TIFF": {"compression": "tiff_lzw"},
}
_LONGEST_SIDE = {"GIF": 65535, "TGA": 65535, "JPEG": 65500, "WEBP": 16383}
"""What each format's header, or its encoder, can hold."""
_OPAQUE = ("JPEG", "PPM", "BMP")
"""BMP has a form with alpha, but Pillow writes one that viewers show as opaque."""
_LIGHT = 200
"""A colour with no channel below this is lost on white."""
_MOSTLY = 0.9
_SAMPLED_SIDE = 251
"""Rows and columns sampled. A prime keeps the sample out of step with the walls."""
_CLEAR = 255
"""The index that a GIF keeps for its one transparent colour."""


def encode(picture: Picture, suffix: str = ".png") -> bytes:
    """A picture as a file's content. With no suffix, as for a pipe, it is PNG."""
    kind = PICTURES[suffix or ".png"]
    if kind == "PNG":
        return png.encode(picture)
    buffer = io.BytesIO()
    try:
        if max(picture.size) > _LONGEST_SIDE.get(kind, max(picture.size)):
            raise ValueError(f"a side may have {_LONGEST_SIDE[kind]:,} pixels, not {max(picture.size):,}")
        _image(picture, kind).save(buffer, kind, **_SETTINGS.get(kind, {}))
    except (OSError, ValueError, struct.error) as error:
        raise FileError(f"can't store this picture as {kind} ({error}). Use -o with a .png name") from None
    return buffer.getvalue()


def _image(picture: Picture, kind: str) -> Image.Image:
    """The picture in a mode in which that format shows it as a PNG would."""
    colours = picture.data if picture.palette is None else picture.palette
    clear = colours.shape[-1] == 4 and eight_bit(colours[..., 3].min()) < 255
    if kind in _OPAQUE:
        image = _flattened(picture).image()
        return image if kind == "BMP" else image.convert("RGB")
    if not clear:
        return picture.image()
    if kind != "GIF":  # TIFF's and TGA's palettes have no alpha.
        return Image.fromarray(eight_bit(picture.colours()))
    image = _flattened(picture).image().convert("RGB").quantize(_CLEAR)
    image.putpalette(bytes(image.getpalette() or ())[: 3 * _CLEAR].ljust(3 * (_CLEAR + 1), b"\xff"))
    image.paste(_CLEAR, mask=Image.fromarray(picture.colours()[..., 3] == 0))
    image.info["transparency"] = _CLEAR
    return image


def _flattened(picture: Picture) -> Picture:
    """The picture on white, or on black where its walls or its floor would be lost on white."""
    rows, columns = (np.linspace(0, side - 1, _SAMPLED_SIDE).astype(int) for side in picture.data.shape[:2])
    sample = eight_bit(picture.colours(np.ix_(rows, columns)))
    shown = sample[sample[..., -1] > 0, :3]
    greys = shown[np.ptp(shown, axis=1) < 255 - _LIGHT]  # The route is coloured, and shows on either.
    ground = 0 if (greys.min(axis=1) >= _LIGHT).sum() > max(_MOSTLY * len(greys), len(shown) / 2) else 255
    if picture.palette is None:
        return replace(picture, data=over(picture.data, ground))
    palette = np.full_like(picture.palette, 255)
    palette[:, :3] = over(picture.palette, ground)
    return replace(picture, palette=palette)
