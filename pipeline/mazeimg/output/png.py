"""Writing PNG quickly.

Pillow tries every filter on every row, which takes longer than solving the maze and suits mazes worse than
no filter. It also writes no 16-bit colour.
"""

from __future__ import annotations

import os
import struct
import threading
import zlib
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

import numpy as np

from mazeimg.core.picture import Array, Picture, bands

_PALETTE, _RGB, _RGBA = 3, 2, 6
_NO_FILTER, _UP_FILTER = 0, 2
_PHOTOGRAPHIC = ("JPEG", "HEIC", "AVIF")
_DENSE_PIXELS = 4_000_000
"""Packed mazes repeat little, so looking for repeats is slow. Past this size, the time shows."""
_FASTEST_LEVEL, _MOST_MEMORY = 1, 9
_BARE, _ZLIB_HEADER, _LAST_BLOCK, _ADLER = -15, b"\x78\x01", b"\x03\x00", 65521
"""The bands are bare deflate, so we frame them: RFC 1950's header, an empty final block, and the checksum."""
_MOST_THREADS = 4
"""Each holds a band in memory, and a batch has its own use for the other cores."""
_T = TypeVar("_T")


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
    strategy = zlib.Z_RLE if smooth or dense else zlib.Z_DEFAULT_STRATEGY

    def deflated(rows: slice) -> tuple[bytes, int, int]:
        """A band's chunk, and the Adler-32 and the length of what it holds. It refers to no other band."""
        band = data[rows] if palette is None else _packed(data[rows], depth)
        band = np.ascontiguousarray(band, f">u{data.itemsize}").reshape(len(band), -1).view(np.uint8)
        lines = np.empty((len(band), band.shape[1] + 1), np.uint8)
        lines[:, 0], lines[:, 1:] = _NO_FILTER, band
        if smooth:
            lines[1:, 0] = _UP_FILTER
            lines[1:, 1:] -= band[:-1]
        deflate = zlib.compressobj(_FASTEST_LEVEL, wbits=_BARE, memLevel=_MOST_MEMORY, strategy=strategy)
        body = deflate.compress(lines.data) + deflate.flush(zlib.Z_SYNC_FLUSH)
        return _chunk(b"IDAT", _ZLIB_HEADER * (rows.start == 0) + body), zlib.adler32(lines.data), lines.size

    low, high = 1, 0  # The two sums of the whole's Adler-32 follow from those of its bands.
    for chunk, adler, length in _in_parallel(deflated, list(bands(len(data), data[0].nbytes))):
        chunks.append(chunk)
        low, high = (
            (low + (adler & 0xFFFF) - 1) % _ADLER,
            (high + (adler >> 16) + length * (low - 1)) % _ADLER,
        )
    chunks.append(_chunk(b"IDAT", _LAST_BLOCK + struct.pack(">HH", high, low)))
    header = _chunk(b"IHDR", struct.pack(">IIBBBBB", *picture.size, depth, kind, 0, 0, 0))
    return b"".join([b"\x89PNG\r\n\x1a\n", header, *chunks, _chunk(b"IEND", b"")])


def _in_parallel(work: Callable[[slice], _T], parts: list[slice]) -> list[_T]:
    """zlib and NumPy release the GIL, and compressing is the longest step of solving a large maze.

    These are plain threads, since a solve has not imported `concurrent.futures`. What a thread
    can't do for lack of memory is done here, where the error reaches the caller.
    """
    done: dict[int, _T] = {}
    count = min(_MOST_THREADS, os.cpu_count() or 1, len(parts))

    def share(first: int) -> None:
        with suppress(MemoryError):
            for k in range(first, len(parts), count):
                done[k] = work(parts[k])

    threads = []
    with suppress(RuntimeError):  # No more threads may be started.
        for first in range(1, count):
            (thread := threading.Thread(target=share, args=[first])).start()
            threads.append(thread)
    share(0)
    for thread in threads:
        thread.join()
    return [done[k] if k in done else work(part) for k, part in enumerate(parts)]
