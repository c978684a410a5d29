"""TIFF's pages, and the layouts of samples that Pillow cuts to 8 bits, garbles or refuses."""

from __future__ import annotations

import io
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from PIL import Image, TiffTags
from PIL import TiffImagePlugin as Tiff
from PIL.ExifTags import Base as Tag

from mazeimg.core.picture import Array, Picture
from mazeimg.loading import images
from mazeimg.loading.arrays import from_values

Directory = Tiff.ImageFileDirectory_v2

_NO_PAGE = 0b101
"""The bits of NewSubfileType that mark a smaller version of another picture, and a mask."""
_WHITE_IS_ZERO, _BLACK_IS_ZERO, _RGB = 0, 1, 2
_PLANAR = 2
_PREMULTIPLIED, _ALPHA = 1, 2
_DIFFERENCES, _BYTE_DIFFERENCES = 2, 3
"""Predictors: each sample less the one to its left; or each byte so, with a row's high bytes first."""
_PREDICTED = (5, 8, 32946, 34925, 50000)
"""The compressions that heed a predictor: LZW, Deflate by its two numbers, LZMA and Zstandard."""
_JPEG = (6, 7)
_SAMPLE_KINDS = {1: "u", 2: "i", 3: "f", 4: "u"}
"""NumPy's letter for each SampleFormat. The last is "undefined"."""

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


def bits(tags: Directory) -> int:
    return int(max(tags.get(Tag.BitsPerSample, (1,))))


def is_beyond_pillow(tags: Directory) -> bool:
    """Whether the page is grey or RGB in samples of several bytes, or in planes of which some are extra."""
    extra_planes = tags.get(Tag.PlanarConfiguration) == _PLANAR and Tag.ExtraSamples in tags
    return (
        (bits(tags) in (16, 32, 64) or (bits(tags) == 8 and extra_planes))
        and len(set(tags[Tag.BitsPerSample])) == len(set(tags.get(Tag.SampleFormat, (1,)))) == 1
        and tags.get(Tag.PhotometricInterpretation) in (_WHITE_IS_ZERO, _BLACK_IS_ZERO, _RGB)
        and tags.get(Tag.SampleFormat, (1,))[0] in _SAMPLE_KINDS
        and tags.get(Tag.Compression) not in _JPEG
    )


def room(tags: Directory) -> tuple[int, int]:
    """The size that `decode` needs, in pixels of up to four samples: tiles overhang the picture."""
    width, height = size(tags)
    across, down = tags.get(Tag.TileWidth, width), tags.get(Tag.TileLength, height)
    return (width + -width % across) * -(-tags.get(Tag.SamplesPerPixel, 1) // 4), height + -height % down


def decode(content: bytes, tags: Directory) -> Picture:
    """A page that is beyond Pillow."""
    photometric, samples = tags[Tag.PhotometricInterpretation], tags.get(Tag.SamplesPerPixel, 1)
    colours = 3 if photometric == _RGB else 1
    extra = tags.get(Tag.ExtraSamples, (_ALPHA,))[0] if samples > colours else None
    kept = colours + (extra in (_PREMULTIPLIED, _ALPHA))
    if tags.get(Tag.PlanarConfiguration) == _PLANAR:
        stored = np.dstack([_plane(content, tags, plane, samples) for plane in range(kept)])
    else:
        stored = _plane(content, tags, 0, 1)[..., :kept]
    values, reason = images.fitted(stored)
    white = np.iinfo(values.dtype).max
    if photometric == _WHITE_IS_ZERO:
        values[..., 0] = white - values[..., 0]
    if extra == _PREMULTIPLIED:
        alpha = values[..., -1:].clip(min=1)
        values[..., :-1] = ((values[..., :-1] * np.uint32(white) + alpha // 2) // alpha).clip(max=white)
    picture = from_values(images.upright(values, tags.get(Tag.Orientation)))
    if kept == 1:  # Pillow's names for grey.
        picture = replace(picture, mode={"u": f"I;{bits(tags)}", "i": "I", "f": "F"}[stored.dtype.kind])
    return images.inexact(picture, reason)


def _plane(content: bytes, tags: Directory, plane: int, planes: int) -> Array:
    """One plane as `(H, W, samples)`."""
    width, height = size(tags)
    samples, depth = tags.get(Tag.SamplesPerPixel, 1) // planes, bits(tags) // 8
    across, down = tags.get(Tag.TileWidth, width), tags.get(Tag.TileLength, height)
    columns, rows = -(-width // across), -(-height // down)
    lines = _unpacked(content, tags, plane, planes, (across * samples * depth, rows * columns * down))
    kind = f"{_SAMPLE_KINDS[tags.get(Tag.SampleFormat, (1,))[0]]}{depth}"
    predictor = tags.get(Tag.Predictor) if tags.get(Tag.Compression) in _PREDICTED else None
    order = "<" if tags.prefix == Tiff.II else ">"
    if predictor == _BYTE_DIFFERENCES:
        lines = lines.reshape(len(lines), -1, samples).cumsum(axis=1, dtype=np.uint8)
        lines, order = np.ascontiguousarray(lines.reshape(len(lines), depth, -1).swapaxes(1, 2)), ">"
    values = lines.view(f"{order}u{depth}").astype(f"u{depth}").reshape(rows, columns, down, across, samples)
    if predictor == _DIFFERENCES:
        values = values.cumsum(axis=3, dtype=values.dtype)
    return values.swapaxes(1, 2).reshape(rows * down, columns * across, samples)[:height, :width].view(kind)


def _unpacked(content: bytes, tags: Directory, plane: int, planes: int, extent: tuple[int, int]) -> Array:
    """A plane's bytes. Its strips, or its tiles one below another, go to Pillow as an 8-bit grey picture."""
    grey, tiled = Directory(), Tag.TileOffsets in tags
    grey[Tag.ImageWidth], grey[Tag.ImageLength] = extent
    grey[Tag.BitsPerSample], grey[Tag.PhotometricInterpretation] = 8, _BLACK_IS_ZERO
    grey[Tag.Compression], grey[Tag.FillOrder] = tags.get(Tag.Compression, 1), tags.get(Tag.FillOrder, 1)
    grey[Tag.RowsPerStrip] = min(
        tags.get(Tag.TileLength if tiled else Tag.RowsPerStrip, extent[1]), extent[1]
    )
    for ours, theirs in ((Tag.StripOffsets, Tag.TileOffsets), (Tag.StripByteCounts, Tag.TileByteCounts)):
        pieces = tags[theirs if tiled else ours]
        grey[ours] = pieces[len(pieces) * plane // planes : len(pieces) * (plane + 1) // planes]
    if len(grey[Tag.StripOffsets]) * grey[Tag.RowsPerStrip] < grey[Tag.ImageLength]:
        raise ValueError("it lists too few strips or tiles")
    grey.tagtype[Tag.StripOffsets] = TiffTags.LONG
    grey.save(file := io.BytesIO())  # This counts the strips' offsets from the end of what it writes.
    file.write(content)
    file.seek(0)
    load(image := Tiff.TiffImageFile(file))
    return np.asarray(image)
