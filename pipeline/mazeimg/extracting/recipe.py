"""A recipe says which bits of which points along a path make a stream of bytes."""

from __future__ import annotations

import operator
from dataclasses import dataclass, fields, replace
from typing import Any

import numpy as np

from mazeimg.core.errors import UsageError, at_least, one_of
from mazeimg.core.picture import Array, Picture, channel
from mazeimg.loading import Source, load

BIT_ORDERS = ("msb", "lsb")
MIRRORED = np.packbits(np.unpackbits(np.arange(256, dtype=np.uint8)), bitorder="little").tobytes()
"""For `bytes.translate`: every byte with its bits in the opposite order."""


@dataclass(frozen=True)
class Recipe:
    """The flags of `mazeimg extract`. The function `extract` describes each.

    >>> Recipe(offset=1, step=2).flags
    '--channels r --offset 1 --step 2'
    """

    channels: str = "r"
    offset: int = 0
    step: int = 1
    reverse: bool = False
    bits: int | None = None
    bit_order: str = "msb"
    skip: int = 0
    length: int | None = None

    def __post_init__(self) -> None:
        if not isinstance(self.channels, str) or not self.channels or self.channels.lower().strip("rgbali"):
            raise UsageError(
                "--channels takes any order of r, g, b and a, l for grey, or i for the palette index, "
                f"not {self.channels!r}"
            )
        object.__setattr__(self, "channels", self.channels.lower())
        object.__setattr__(self, "reverse", bool(self.reverse))
        one_of("--bit-order", self.bit_order, BIT_ORDERS)
        for name, lowest in (("offset", 0), ("step", 1), ("bits", 1), ("skip", 0), ("length", 0)):
            value = getattr(self, name)
            if value is not None or name not in ("bits", "length"):
                at_least(f"--{name}", value, lowest)
                object.__setattr__(self, name, operator.index(value))

    @property
    def flags(self) -> str:
        """The recipe as typed: the channels, and whatever else is not the default."""
        words = ["--channels", self.channels]
        for field in fields(self)[1:]:
            if (value := getattr(self, field.name)) != field.default:
                words += [f"--{field.name.replace('_', '-')}", *([] if value is True else [str(value)])]
        return " ".join(words)

    def select(self, points: Array) -> Array:
        """A view of the rows that the recipe reads, in its order, of an array with a row for each point."""
        return (points[::-1] if self.reverse else points)[self.offset :: self.step]


def has_index(picture: Picture) -> bool:
    return picture.palette is not None and picture.mode in ("P", "1")


def as_path(path: Any, picture: Picture) -> Array:
    """`path` as an `(N, 2)` integer array, all of whose points lie in the picture."""
    shape = "the path must be an (N, 2) array of whole numbers x, y"
    try:
        points = np.asarray(path)
    except (TypeError, ValueError):
        raise UsageError(shape) from None
    if points.size == 0:
        return np.empty((0, 2), np.intp)
    if points.ndim != 2 or points.shape[1] != 2 or points.dtype.kind not in "iu":
        raise UsageError(f"{shape}, not {points.dtype} as {points.shape}")
    width, height = picture.size
    if points.min() < 0 or points[:, 0].max() >= width or points[:, 1].max() >= height:
        x, y = points[((points < 0) | (points >= picture.size)).any(axis=1)][0]
        raise UsageError(f"the path's point {x},{y} is outside the {width}x{height} picture")
    return points.astype(np.intp, copy=False)


def along(picture: Picture, points: Array) -> Picture:
    """The pixels of a path, as a picture of one row."""
    return replace(picture, data=picture.at(points)[None])


def columns(row: Picture, channels: str) -> list[Array]:
    """The values of each of `channels` in a picture of one row."""
    if "i" in channels and not has_index(row):
        raise UsageError(
            f"--channels i reads the palette index, and this {row.mode} picture has none. Use r, g, b, a or l"
        )
    colours = row.colours(0)
    return [np.ascontiguousarray(row.data[0] if name == "i" else channel(colours, name)) for name in channels]


def pack(values: Array, bits: int | None) -> bytes:
    """The lowest `bits` of each value, the highest of them first, as whole bytes.

    >>> pack(np.array([0x14, 0x21, 0x37], np.uint8), 4)
    b'A'
    """
    depth = 8 * values.itemsize
    if bits is None or bits == depth:
        return values.astype(values.dtype.newbyteorder(">"), copy=False).tobytes()
    low = (values & ((1 << bits) - 1)).ravel()
    size = len(low) * bits // 8
    if bits == 1:
        return np.packbits(low)[:size].tobytes()
    if 8 % bits == 0:
        parts = low[: size * 8 // bits].astype(np.uint8, copy=False).reshape(size, 8 // bits).T
        packed = parts[0]
        for part in parts[1:]:
            packed = packed * np.uint8((1 << bits) & 0xFF) + part
        return bytes(packed.tobytes())
    spread = np.unpackbits(np.frombuffer(pack(low, None), np.uint8)).reshape(-1, depth)
    return np.packbits(spread[:, depth - bits :])[:size].tobytes()


def read(values: Array, recipe: Recipe) -> bytes:
    """The recipe's bytes, from a row for each point and a column for each of its channels."""
    depth = 8 * values.itemsize
    if recipe.bits is not None and recipe.bits > depth:
        raise UsageError(f"--bits {recipe.bits}: this picture's values have only {depth} bits")
    data = pack(recipe.select(values), recipe.bits)[recipe.skip :][: recipe.length]
    return data.translate(MIRRORED) if recipe.bit_order == "lsb" else data


def extract(
    picture: Source,
    path: Any,
    *,
    channels: str = "r",
    offset: int = 0,
    step: int = 1,
    reverse: bool = False,
    bits: int | None = None,
    bit_order: str = "msb",
    skip: int = 0,
    length: int | None = None,
) -> bytes:
    """The bytes along `path`, an `(N, 2)` array of `x, y`, exactly as read.

    Walk from the end if `reverse`, pass over `offset` points, and then take every `step`th. From each take
    `channels`: any order of `rgba`, `l` for grey, `i` for the palette index. From each value take the lowest
    `bits`, the highest of them first; without `bits`, all 8 or 16. `bit_order` says which end of a byte fills
    first, and bits left after the last whole byte are dropped. Of these bytes, drop `skip` and keep `length`.

    >>> extract(np.array([[104, 0, 105]], np.uint8), [(0, 0), (1, 0), (2, 0)], step=2)
    b'hi'
    """
    recipe = Recipe(channels, offset, step, reverse, bits, bit_order, skip, length)
    loaded = load(picture)
    return read(np.column_stack(columns(along(loaded, as_path(path, loaded)), recipe.channels)), recipe)
