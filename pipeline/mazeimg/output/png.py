"""Writing PNG quickly.

Pillow tries every filter on every row, which takes longer than solving the maze and suits mazes worse than
no filter. It also writes no 16-bit colour. ISA-L's deflate is about five times as fast as zlib's fastest,
and packs as well.
"""

from __future__ import annotations

import struct

import numpy as np
from isal import isal_zlib

from mazeimg.core.picture import Array, Picture, bands

MAKER = b"Software\0mazeimg"
"""The text chunk by which a later run knows a drawn maze for its own."""

_PALETTE, _RGB, _RGBA = 3, 2, 6
_NO_FILTER, _UP_FILTER = 0, 2
_INCH = 0.0254
"""In metres, which PNG counts in."""
_PHOTOGRAPHIC = ("JPEG", "HEIC", "AVIF")


def _chunk(kind: bytes, body: bytes) -> bytes:
    checksum = isal_zlib.crc32(body, isal_zlib.crc32(kind))
    return struct.pack(">I4s", len(body), kind) + body + struct.pack(">I", checksum)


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


def encode(picture: Picture, dpi: int | None = None, *, is_made: bool = False) -> bytes:
    """The content of a PNG file with every bit of the picture. A maze that `is_made` names its maker."""
    data, palette = picture.data, picture.palette
    chunks = [_chunk(b"pHYs", struct.pack(">IIB", *[round(dpi / _INCH)] * 2, 1))] if dpi else []
    chunks += [_chunk(b"tEXt", MAKER)] * is_made
    if palette is None:
        depth, kind = 8 * data.itemsize, _RGBA if data.shape[2] == 4 else _RGB
    else:
        depth, kind = next(depth for depth in (1, 2, 4, 8) if len(palette) <= 2**depth), _PALETTE
        chunks.append(_chunk(b"PLTE", palette[:, :3].tobytes()))
        if palette[:, 3].min() < 255:
            chunks.append(_chunk(b"tRNS", palette[:, 3].tobytes()))
    deflate = isal_zlib.compressobj()
    for rows in bands(len(data), data[0].nbytes):
        band = data[rows] if palette is None else _packed(data[rows], depth)
        band = np.ascontiguousarray(band, f">u{data.itemsize}").reshape(len(band), -1).view(np.uint8)
        lines = np.empty((len(band), band.shape[1] + 1), np.uint8)
        lines[:, 0], lines[:, 1:] = _NO_FILTER, band
        if picture.format in _PHOTOGRAPHIC:
            lines[1:, 0] = _UP_FILTER
            lines[1:, 1:] -= band[:-1]
        chunks.append(_chunk(b"IDAT", deflate.compress(lines.data)))
    chunks.append(_chunk(b"IDAT", deflate.flush()))
    header = _chunk(b"IHDR", struct.pack(">IIBBBBB", *picture.size, depth, kind, 0, 0, 0))
    return b"".join([b"\x89PNG\r\n\x1a\n", header, *chunks, _chunk(b"IEND", b"")])
