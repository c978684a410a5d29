"""TIFF's pages, and its 16-bit samples, of which Pillow keeps only the high byte unless they are grey."""

from __future__ import annotations

import io
from collections.abc import Iterator
from typing import Any

import numpy as np
from PIL import Image
from PIL import TiffImagePlugin as Tiff
from PIL.ExifTags import Base as Tag

from mazeimg.core.picture import Array

Directory = Tiff.ImageFileDirectory_v2

_NO_PAGE = 0b101
"""The bits of NewSubfileType that mark a smaller version of another picture, and a mask."""
_WHITE_IS_ZERO, _BLACK_IS_ZERO, _RGB = 0, 1, 2
_PLANAR = 2
_PREMULTIPLIED, _ALPHA = 1, 2
_DIFFERENCES = 2
"""The predictor with which each sample is stored less the one to its left."""
_PREDICTED = (5, 8, 32946, 34925, 50000)
"""The compressions that heed a predictor: LZW, Deflate by its two numbers, LZMA and Zstandard."""
_WHITE = 65535

ONE_TILE = 4096 * 4096
"""Pixels that tiles may always take, however small the picture and the limit: the largest usual tile."""


def pages(content: bytes) -> list[tuple[int, Directory]]:
    """Each page's tags, with its place among all the file's pictures."""
    pictures = list(enumerate(_directories(content)))
    return [each for each in pictures if not each[1].get(Tag.NewSubfileType, 0) & _NO_PAGE] or pictures


def _directories(content: bytes) -> Iterator[Directory]:
    if content.startswith(b"MM\0+"):
        raise ValueError("BigTIFF with the high byte first is not supported")
    file, seen = io.BytesIO(content), {0}
    header = content[: 16 if content.startswith(b"II+") else 8]  # BigTIFF has the longer one.
    offset = Directory(header).next
    while offset not in seen and offset < len(content):
        seen.add(offset)
        file.seek(offset)
        tags = Directory(header)
        tags.load(file)
        if Tag.ImageWidth not in tags or Tag.ImageLength not in tags:
            return
        yield tags
        offset = tags.next


def size(tags: Directory) -> tuple[int, int]:
    """Width and height as stored, before any turn."""
    return tags[Tag.ImageWidth], tags[Tag.ImageLength]


def load(image: Any) -> None:
    """Decode past Pillow's limit on pixels, which it applies only to memory that it has to find itself."""
    image.im = Image.new(image.mode, size(image.tag_v2), None).im
    image.load()


def orientation(tags: Directory) -> object:
    return tags.get(Tag.Orientation)


def bits(tags: Directory) -> int:
    return int(max(tags.get(Tag.BitsPerSample, (1,))))


def is_deep(tags: Directory) -> bool:
    """Whether the page is grey or RGB, in unsigned samples of 16 bits."""
    return (
        set(tags.get(Tag.BitsPerSample, ())) == {16}
        and set(tags.get(Tag.SampleFormat, (1,))) == {1}
        and tags.get(Tag.PhotometricInterpretation) in (_WHITE_IS_ZERO, _BLACK_IS_ZERO, _RGB)
    )


def deep_size(tags: Directory) -> tuple[int, int]:
    """The room that `deep_values` needs, in pixels of up to four samples: tiles overhang the picture."""
    width, height = size(tags)
    across, down = tags.get(Tag.TileWidth, width), tags.get(Tag.TileLength, height)
    return (width + -width % across) * -(-tags.get(Tag.SamplesPerPixel, 1) // 4), height + -height % down


def deep_values(content: bytes, tags: Directory) -> Array:
    """A deep page as `(H, W, 1 to 4)`: grey or RGB, then any alpha."""
    photometric, samples = tags[Tag.PhotometricInterpretation], tags.get(Tag.SamplesPerPixel, 1)
    colours = 3 if photometric == _RGB else 1
    extra = tags.get(Tag.ExtraSamples, (_ALPHA,))[0] if samples > colours else None
    kept = colours + (extra in (_PREMULTIPLIED, _ALPHA))
    if tags.get(Tag.PlanarConfiguration) == _PLANAR:
        values = np.dstack([_plane(content, tags, plane, samples) for plane in range(kept)])
    else:
        values = _plane(content, tags, 0, 1)[..., :kept]
    if photometric == _WHITE_IS_ZERO:
        values[..., 0] = _WHITE - values[..., 0]
    if extra == _PREMULTIPLIED:
        alpha = values[..., -1:].clip(min=1)
        values[..., :-1] = ((values[..., :-1] * np.uint32(_WHITE) + alpha // 2) // alpha).clip(max=_WHITE)
    return values


def _plane(content: bytes, tags: Directory, plane: int, planes: int) -> Array:
    """One plane's samples. Its strips, or its tiles one below another, go to Pillow as a grey picture."""
    width, height = size(tags)
    samples, tiled = tags.get(Tag.SamplesPerPixel, 1) // planes, Tag.TileOffsets in tags
    across, down = (tags[Tag.TileWidth], tags[Tag.TileLength]) if tiled else (width, height)
    columns, rows = -(-width // across), -(-height // down)
    grey = Directory(prefix=tags.prefix)
    grey[Tag.ImageWidth], grey[Tag.ImageLength] = across * samples, rows * columns * down
    grey[Tag.BitsPerSample], grey[Tag.PhotometricInterpretation] = 16, _BLACK_IS_ZERO
    grey[Tag.Compression], grey[Tag.FillOrder] = tags.get(Tag.Compression, 1), tags.get(Tag.FillOrder, 1)
    grey[Tag.RowsPerStrip] = down if tiled else min(tags.get(Tag.RowsPerStrip, height), height)
    for ours, theirs in ((Tag.StripOffsets, Tag.TileOffsets), (Tag.StripByteCounts, Tag.TileByteCounts)):
        pieces = tags[theirs if tiled else ours]
        grey[ours] = pieces[len(pieces) * plane // planes : len(pieces) * (plane + 1) // planes]
    if len(grey[Tag.StripOffsets]) * grey[Tag.RowsPerStrip] < grey[Tag.ImageLength]:
        raise ValueError("it lists too few strips or tiles")
    grey.save(file := io.BytesIO())  # This counts the strips' offsets from the end of what it writes.
    file.write(content)
    file.seek(0)
    load(image := Tiff.TiffImageFile(file))
    values = np.array(image, np.uint16).reshape(rows, columns, down, across, samples)
    if tags.get(Tag.Predictor) == _DIFFERENCES and grey[Tag.Compression] in _PREDICTED:
        values = values.cumsum(axis=3, dtype=np.uint16)
    return values.swapaxes(1, 2).reshape(rows * down, columns * across, samples)[:height, :width]
