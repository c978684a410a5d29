"""Pillow's images, in every mode, as pictures."""

from __future__ import annotations

import struct
from dataclasses import replace

import numpy as np
from PIL import Image
from PIL.ExifTags import Base as Tag

from mazeimg.core.doubt import Doubt
from mazeimg.core.picture import Array, Picture, bands, channel, grey_palette
from mazeimg.loading.arrays import from_values

_DEEP_WHITE = 65535
_CROWDED = 0.35
"""Where more neighbouring pixels than this differ, walls and corridors repeat within about four pixels."""
DIFFERENT = 1 / 16
"""Of the picture's contrast: less is noise."""
_TINY_SIDE = 8
"""No maze fits in fewer pixels, unless it is drawn pixel by pixel."""
_SAMPLED_LINES = 64


def picture_of(image: Image.Image, values: Array | None = None) -> Picture:
    """A loaded image, turned as its EXIF data says. `values` are its samples, where it has lost some bits."""
    if values is not None:
        picture = _with_colour_key(from_values(values), image)
    elif image.mode in ("1", "L", "P"):
        picture = _indexed(image)
    elif image.mode.startswith("I") or image.mode == "F":
        grey, reason = fitted(np.asarray(image))
        grey = grey.astype(np.uint16) if image.format in ("PNG", "PPM") else grey  # Their mode I is 16 bits.
        picture = inexact(_with_colour_key(from_values(grey), image), reason)
    else:
        plain = image.convert("LA") if image.mode == "La" else image
        if plain.mode not in ("LA", "RGB", "RGBA"):
            plain = image.convert("RGBA" if image.has_transparency_data else "RGB")
        picture = _with_colour_key(from_values(_values(plain)), image)
    data, mode = upright(picture.data, _orientation(image)), image.mode if values is None else picture.mode
    return replace(picture, data=data, mode=mode, format=image.format or "image")


def inexact(picture: Picture, reason: str) -> Picture:
    """The picture with a doubt, if there is a reason why its pixels aren't quite the file's."""
    return replace(picture, doubts=(*picture.doubts, Doubt("inexact", reason))) if reason else picture


def _values(image: Image.Image) -> Array:
    """The samples, copied a band at a time: Pillow's own export holds two more copies for a moment."""
    count = len(image.getbands())
    values = np.empty((image.height, image.width, count)[: 2 + (count > 1)], np.uint8)
    for rows in bands(image.height, image.width):
        values[rows] = np.asarray(image.crop((0, rows.start, image.width, rows.stop)))
    return values


def fitted(values: Array) -> tuple[Array, str]:
    """Samples of any type in 8 or 16 bits, and how that changed them. Of fractions up to 1, white is 1."""
    if values.dtype.kind == "u" and values.itemsize <= 2:
        return values.astype(f"u{values.itemsize}", copy=False), ""
    if values.dtype.kind == "f":
        values = np.nan_to_num(values, posinf=0, neginf=0)
        values = values * 255 if values.min() >= 0 and values.max() <= 1 else values
    low, high = float(values.min()), float(values.max())
    if low < 0 or high > _DEEP_WHITE:
        whole = ((values.astype(np.float64) - low) * (_DEEP_WHITE / (high - low or 1))).round()
        change = f"run from {low:g} to {high:g}, and were scaled to 16 bits"
    else:
        whole = values.round()
        same = np.allclose(values, whole, rtol=float(np.finfo(np.float32).eps), atol=0)
        change = "" if same else "are fractions, and were rounded"
    reason = change and f"its samples {change}, so `extract` and `scan` can't give them as stored"
    return whole.astype(np.uint16 if whole.max() > 255 else np.uint8), reason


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


def _orientation(image: Image.Image) -> object:
    """Pillow has turned a TIFF already, and then no longer reports an orientation."""
    if not any("exif" in str(key).lower() or "xmp" in str(key).lower() for key in image.info):
        return None
    try:
        return image.getexif().get(Tag.Orientation)
    except (OSError, ValueError, SyntaxError, struct.error):
        return None


def upright(data: Array, orientation: object) -> Array:
    """Apply one of EXIF's eight orientations, each of which is some of these three steps."""
    if orientation in (5, 6, 7, 8):
        data = data.swapaxes(0, 1)
    if orientation in (2, 3, 6, 7):
        data = data[:, ::-1]
    if orientation in (3, 4, 7, 8):
        data = data[::-1]
    return np.ascontiguousarray(data)


def shades(colours: Array) -> Array:
    """One number a pixel, which tells ink of any colour from a transparent ground."""
    values = colours.astype(np.float32)
    return np.asarray((values[..., :3].sum(axis=-1) + 255) * channel(colours, "a"))


def is_fine(picture: Picture) -> bool:
    """Whether an RGB or RGBA picture has detail as small as its pixels."""
    if max(picture.size) < _TINY_SIDE:
        return True
    changes = span = 0
    for lines in (picture.data, picture.data.swapaxes(0, 1)):
        values = shades(lines[np.linspace(0, len(lines) - 1, _SAMPLED_LINES).astype(int)])
        for differs in abs(np.diff(values)) > np.ptp(values) * DIFFERENT:
            if len(places := np.flatnonzero(differs)) > 1:  # Margins don't count.
                changes, span = changes + len(places) - 1, span + int(places[-1] - places[0])
    return changes > _CROWDED * span
