"""Writing PNG quickly.

Pillow tries every filter on every row, which takes longer than solving the maze and suits mazes worse than
no filter. It also writes no 16-bit colour.
"""

from __future__ import annotations

import struct
import zlib

import numpy as np

from mazeimg.core.picture import Array, Picture, bands

_PALETTE, _RGB, _RGBA = 3, 2, 6
_NO_FILTER, _UP_FILTER = 0, 2
_PHOTOGRAPHIC = ("JPEG", "HEIC", "AVIF")
_DENSE_PIXELS = 4_000_000
"""Packed mazes repeat little, so looking for repeats is slow. Past this size, the time shows."""
_FASTEST_LEVEL, _MOST_MEMORY = 1, 9


def _chunk(kind: bytes, body: bytes) -> bytes:
    return struct.pack(">I4s", len(body), kind) + body + struct.pack(">I", zlib.crc32(body, zlib.crc32(kind)))


def _packed(indices: Array, depth: int) -> Array:
    """Rows of indices as rows of bytes, the first index in the highest bits."""
    if depth == 1:
        return np.packbits(indices, axis=1)
    if depth == 8:
        return indices
    count = 8 // depth
    padded = np.zeros((len(indices), -(-indices.shape[1] // count) * count), np.uint8)
    padded[:, : indices.shape[1]] = indices
    words = padded.view(f"<u{count}")  # One product gathers a word's indices in its top byte.
    words *= sum(1 << (8 + depth) * k for k in range(count))
    words >>= 8 * (count - 1)
    return words.astype(np.uint8)


def encode(picture: Picture) -> bytes:
    data, palette = picture.data, picture.palette
    chunks = []
    if palette is None:
        depth, kind = 8 * data.itemsize, _RGBA if data.shape[2] == 4 else _RGB
    else:
        depth, kind = next(depth for depth in (1, 2, 4, 8) if len(palette) <= 2**depth), _PALETTE
        chunks.append(_chunk(b"PLTE", palette[:, :3].tobytes()))
        if palette[:, 3].min() < 255:
            chunks.append(_chunk(b"tRNS", palette[:, 3].tobytes()))
    smooth = picture.format in _PHOTOGRAPHIC
    dense = depth < 8 and data.size > _DENSE_PIXELS
    deflate = zlib.compressobj(
        _FASTEST_LEVEL,
        memLevel=_MOST_MEMORY,
        strategy=zlib.Z_RLE if smooth or dense else zlib.Z_DEFAULT_STRATEGY,
    )
    for rows in bands(*data.shape[:2]):
        band = data[rows] if palette is None else _packed(data[rows], depth)
        band = np.ascontiguousarray(band, f">u{data.itemsize}").reshape(len(band), -1).view(np.uint8)
        lines = np.empty((len(band), band.shape[1] + 1), np.uint8)
        lines[:, 0], lines[:, 1:] = _NO_FILTER, band
        if smooth:
            lines[1:, 0] = _UP_FILTER
            lines[1:, 1:] -= band[:-1]
        chunks.append(_chunk(b"IDAT", deflate.compress(lines.data)))
    header = _chunk(b"IHDR", struct.pack(">IIBBBBB", *picture.size, depth, kind, 0, 0, 0))
    return b"".join(
        [b"\x89PNG\r\n\x1a\n", header, *chunks, _chunk(b"IDAT", deflate.flush()), _chunk(b"IEND", b"")]
    )
