"""Pixels with their exact values, and the ways to look at them."""

from __future__ import annotations

import io
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from mazeimg.core.doubt import Doubt

if TYPE_CHECKING:
    from mazeimg.core.typed import Typed

Array = NDArray[Any]
Mask = NDArray[np.bool_]
Point = tuple[int, int]

_BAND_PIXELS = 1 << 20
_NOTEBOOK_SIDE = 400
"""A notebook shows a smaller picture enlarged."""


def bands(height: int, width: int) -> Iterator[slice]:
    """Slices of rows, about a megapixel each, so that temporary arrays stay small."""
    rows = max(1, _BAND_PIXELS // max(width, 1))
    return (slice(top, min(top + rows, height)) for top in range(0, height, rows))


def grey_palette(levels: int = 256) -> Array:
    """An opaque ramp from black to white."""
    palette = np.full((levels, 4), 255, np.uint8)
    palette[:, :3] = np.linspace(0, 255, levels).round()[:, None]
    return palette


def channel(colours: Array, name: str) -> Array:
    """One of `r g b a l` from an array whose last axis is RGB or RGBA. `l` is Pillow's grey."""
    if name == "l" and colours.ndim == 3 and colours.dtype == np.uint8 and colours.size:
        return np.asarray(Image.fromarray(colours).convert("L"))
    if name == "l":
        r, g, b = (colours[..., k].astype(np.uint32) for k in range(3))
        return np.asarray((r * 19595 + g * 38470 + b * 7471 + 0x8000) >> 16, colours.dtype)
    if name == "a" and colours.shape[-1] == 3:
        return np.full(colours.shape[:-1], np.iinfo(colours.dtype).max, colours.dtype)
    return colours[..., "rgba".index(name)]


def eight_bit(values: Array) -> Array:
    return values if values.dtype == np.uint8 else (values >> 8).astype(np.uint8)


def over(colours: Array, background: int = 255) -> Array:
    """8-bit RGB as a viewer shows it on a grey background."""
    colours = eight_bit(colours)
    if colours.shape[-1] == 3 or colours[..., 3].min() == 255:
        return colours[..., :3]
    alpha = colours[..., 3:].astype(np.uint16)
    shown: Array = (colours[..., :3] * alpha + background * (255 - alpha) + 127) // 255
    return shown.astype(np.uint8)


@dataclass(frozen=True, eq=False, repr=False)
class Picture:
    """A decoded picture.

    `data` is `(H, W, 3 or 4)` RGB(A) in 8 or 16 bits, or `(H, W)` indices into the RGBA rows of `palette`.
    1-bit and grey pictures take the second form too, so that they stay one byte a pixel.
    """

    data: Array
    palette: Array | None = None
    mode: str = "RGB"
    format: str = "array"
    typed: Typed | None = None
    content: bytes = b""
    """The file that it was decoded from, where bytes may follow its end."""
    path: str | None = None
    """Where that file lies, so that no output replaces it."""
    linked: tuple[str, ...] = ()
    """The other files that were read for it, as a ROS map's image is."""
    maximum: int | None = None
    """The file's value for white, where `data` was stretched from that to the full range."""
    frame: int = 0
    frames: int = 1
    """How many pages or frames the file has."""
    floors: int = 1
    """How many floors of a maze lie one below another in it."""
    notes: tuple[str, ...] = ()
    doubts: tuple[Doubt, ...] = ()
    """What decoding decided for the user, and what it may have got wrong."""

    @property
    def size(self) -> tuple[int, int]:
        """Width and height."""
        return self.data.shape[1], self.data.shape[0]

    def colours(self, where: Any = ...) -> Array:
        """The RGB(A) values of `data[where]`."""
        values: Array = self.data[where]
        return values if self.palette is None else self.palette.take(values, axis=0)

    def at(self, points: Array) -> Array:
        """What `data` holds for each `x, y` row."""
        if not self.data.flags.c_contiguous:  # Else taking whole rows is several times as fast.
            return np.asarray(self.data[points[:, 1], points[:, 0]])
        places = points[:, 1].astype(np.intp) * self.size[0] + points[:, 0].astype(np.intp)
        return self.data.reshape(-1, *self.data.shape[2:]).take(places, axis=0)

    def rgba(self, points: Array) -> Array:
        """An RGBA row for each `x, y` row."""
        colours = self.at(points) if self.palette is None else self.palette.take(self.at(points), axis=0)
        return colours if colours.shape[-1] == 4 else np.column_stack([colours, channel(colours, "a")])

    def image(self) -> Image.Image:
        """The picture for Pillow, which holds 8 bits a channel."""
        if self.palette is None:
            return Image.fromarray(eight_bit(self.data))
        image = Image.frombuffer("P", self.size, np.ascontiguousarray(self.data), "raw", "P", 0, 1)
        image.putpalette(self.palette[:, :3].tobytes())
        if self.palette[:, 3].min() < 255:
            image.info["transparency"] = self.palette[:, 3].tobytes()
        return image

    def stored(self) -> Picture:
        """The picture with its samples as the file holds them."""
        if self.maximum is None:
            return self
        values = (self.data if self.palette is None else self.palette).copy()
        values[..., :3] = (values[..., :3] * (self.maximum / np.iinfo(values.dtype).max)).round()
        if self.palette is None:
            return replace(self, data=values, maximum=None)
        return replace(self, palette=values, maximum=None)

    def remarks(self) -> tuple[str, ...]:
        """The notes, and which page or frame this is, where the file has more."""
        if self.frames == 1:
            return self.notes
        unit = "page" if self.format in ("PDF", "TIFF") else "frame"
        return (
            f"this is {unit} {self.frame} of {self.frames} {unit}s, counted from 0; "
            "--frame N takes another, and --frame all each",
            *self.notes,
        )

    def cropped(self, rows: slice, columns: slice) -> Picture:
        return replace(
            self, data=self.data[rows, columns], typed=self.typed and self.typed.cropped(rows, columns)
        )

    def __repr__(self) -> str:
        return f"<Picture: {self.size[0]}x{self.size[1]} {self.mode} {self.format}>"

    def _repr_png_(self) -> bytes:
        buffer = io.BytesIO()
        self.enlarged(max(1, _NOTEBOOK_SIDE // max(self.size))).image().save(buffer, "PNG", compress_level=1)
        return buffer.getvalue()

    def enlarged(self, scale: int) -> Picture:
        if scale == 1:
            return self
        return replace(self, data=self.data.repeat(scale, axis=1).repeat(scale, axis=0))


def describe_colour(rgba: Array) -> str:
    """`#rrggbb`, with the alpha behind it unless the colour is opaque."""
    values = eight_bit(rgba)
    return "#" + bytes(values[:3] if values[-1] == 255 else values).hex()
