"""Where pictures end. Each `at` and offset follows the layout in the format's own specification."""

from __future__ import annotations

import re
import struct
import zlib
from collections.abc import Iterator
from contextlib import suppress

from mazeimg.extracting.filetypes.ends import Budget, Parsed
from mazeimg.loading import netpbm

_JPEG_START, _JPEG_END, _JPEG_SCAN, _JPEG_APP2, _JPEG_FILL = 0xD8, 0xD9, 0xDA, 0xE2, 0xFF
_JPEG_ALONE = {0x01, *range(0xD0, 0xD8)}
"""Markers with no length behind them."""
_JPEG_FRAMES = set(range(0xC0, 0xD0)) - {0xC4, 0xC8, 0xCC}
_JPEG_AFTER_SCAN = re.compile(rb"\xff[^\0\xd0-\xd7\xff]")
"""The first marker that is no stuffed byte, restart or fill."""
_MPO_ENTRIES = 0xB002
_MPO_ENTRY = "8xI4x"
"""Of an entry in an MPO's list of pictures, only the offset is needed."""

_GIF_PICTURE, _GIF_EXTENSION, _GIF_END = b",!;"

_BMP_FILE_HEADER, _BMP_INFO_HEADER = 14, 40
_BMP_UNPACKED = (0, 3, 6)
"""The values of the compression field with which the size follows from the width and height."""

_TIFF_SIZES = dict(enumerate((1, 1, 2, 4, 8, 1, 1, 2, 4, 8, 4, 8, 4), 1))
"""The bytes in a value of each type of field."""
_TIFF_WHOLE_NUMBERS = {3: "H", 4: "I", 13: "I"}
_TIFF_WIDTH, _TIFF_HEIGHT = 256, 257
_TIFF_PIECES = ((273, 279), (324, 325), (513, 514))
"""The tags for the offsets and the lengths of strips, of tiles, and of a JPEG thumbnail."""
_TIFF_DIRECTORIES = (330, 34665, 34853, 40965)
"""The tags that point at further directories: smaller versions, EXIF, GPS, and EXIF's interoperability."""

_LONGEST_NETPBM_HEADER = 1024
"""Room for a dozen lines of comment."""
_FEWEST_NETPBM_PIXELS = 16 * 16
"""With no checksum to tell them by, smaller ones could be any text that has a P and some numbers."""


def png_end(data: bytes, start: int, _: Budget) -> Parsed | None:
    width, height = struct.unpack_from(">II", data, start + 16)
    at, kind, sound = start + 8, b"", data.startswith(b"IHDR", start + 12)
    while kind != b"IEND":
        length, kind = struct.unpack_from(">I4s", data, at)
        if not kind.isalpha():
            return None
        (checksum,) = struct.unpack_from(">I", data, at + 8 + length)
        sound &= checksum == zlib.crc32(data[at + 4 : at + 8 + length])
        at += 12 + length
    return Parsed(at, f"{width}x{height}" + ("" if sound else ", damaged"), sound)


def jpeg_end(data: bytes, start: int, _: Budget) -> Parsed | None:
    """With the further pictures that an MPO lists, such as a phone's preview, where they are all there."""
    first, listed = _one_jpeg(data, start)
    if first and listed:
        with suppress(IndexError, KeyError, struct.error):
            order = _byte_order(data, listed)
            (directory,) = struct.unpack_from(order + "I", data, listed + 4)
            entries = {tag: values for tag, _kind, values in _fields(data, listed, listed + directory)}
            offsets = struct.iter_unpack(order + _MPO_ENTRY, data[entries[_MPO_ENTRIES]])
            end = first.end
            for at in sorted(listed + offset for (offset,) in offsets if offset):
                if at < end or (other := _one_jpeg(data, at)[0]) is None:
                    return first
                end = other.end
            return first._replace(end=end)
    return first


def _one_jpeg(data: bytes, start: int) -> tuple[Parsed | None, int]:
    """A picture, and where its list of further pictures is, or 0.

    Segments are passed over by their lengths, since a thumbnail inside one has an end marker too.
    """
    at, size, scanned, listed = start + 2, "", False, 0
    while data[start + 1] == _JPEG_START and data[at] == _JPEG_FILL:
        marker = data[at + 1]
        if marker == _JPEG_END:
            return (Parsed(at + 2, size) if scanned else None), listed
        if marker == _JPEG_FILL or marker in _JPEG_ALONE:
            at += 1 if marker == _JPEG_FILL else 2
            continue
        (length,) = struct.unpack_from(">H", data, at + 2)
        if marker < min(_JPEG_FRAMES) or length < 2:
            break
        if marker in _JPEG_FRAMES:
            height, width, components = struct.unpack_from(">HHB", data, at + 5)
            if length != 8 + 3 * components:
                break
            size = f"{width}x{height}"
        if marker == _JPEG_APP2 and data.startswith(b"MPF\0", at + 4):
            listed = at + 8
        at += 2 + length
        if marker == _JPEG_SCAN:
            if not size or (after := _JPEG_AFTER_SCAN.search(data, at)) is None:
                break
            at, scanned = after.start(), True
    return None, 0


def gif_end(data: bytes, start: int, _: Budget) -> Parsed | None:
    def colour_table(flags: int) -> int:
        return 6 << (flags & 7) if flags & 0x80 else 0

    width, height, flags = struct.unpack_from("<HHB", data, start + 6)
    at, frames = start + 13 + colour_table(flags), 0
    while data[at] != _GIF_END:
        if data[at] == _GIF_PICTURE:
            at, frames = at + 11 + colour_table(data[at + 9]), frames + 1
        elif data[at] == _GIF_EXTENSION:
            at += 2
        else:
            return None
        while data[at]:
            at += data[at] + 1
        at += 1
    return Parsed(at + 1, f"{width}x{height}" + f", {frames} frames" * (frames > 1)) if frames else None


def bmp_end(data: bytes, start: int, _: Budget) -> Parsed | None:
    """The stated size, unless the rows need more: some writers leave it 0, or forget the headers."""
    size, pixels, width, height, planes, bits, packing = struct.unpack_from("<I4xI4xiiHHI", data, start + 2)
    if packing in _BMP_UNPACKED:
        size = max(size, pixels + (width * bits + 31) // 32 * 4 * abs(height))  # Rows are whole words.
    if planes == 1 and _BMP_FILE_HEADER + _BMP_INFO_HEADER <= pixels < size:
        return Parsed(start + size, f"{width}x{abs(height)}")
    return None


def tiff_end(data: bytes, start: int, _: Budget) -> Parsed | None:
    """The last byte that any directory points at. Parts may come in any order, so all are followed."""
    order = _byte_order(data, start)
    waiting, seen = [*struct.unpack_from(order + "I", data, start + 4)], {0}
    end, size, room = start, "", len(data) - start
    while waiting:
        if (offset := waiting.pop()) in seen:
            continue
        seen.add(offset)
        numbers: dict[int, tuple[int, ...]] = {}
        link = start + offset + 2
        for tag, kind, values in _fields(data, start, start + offset):
            end, link, length = max(end, values.stop), link + 12, values.stop - values.start
            room -= 1 + length * (kind in _TIFF_WHOLE_NUMBERS)
            if room < 0:  # Directories that overlap could take time without bound.
                return None
            if kind in _TIFF_WHOLE_NUMBERS and length:
                layout = f"{order}{length // _TIFF_SIZES[kind]}{_TIFF_WHOLE_NUMBERS[kind]}"
                numbers[tag] = struct.unpack_from(layout, data, values.start)
        waiting += struct.unpack_from(order + "I", data, link)
        waiting += (pointer for tag in _TIFF_DIRECTORIES for pointer in numbers.get(tag, ()))
        pieces = [
            start + at + length
            for offsets, lengths in _TIFF_PIECES
            for at, length in zip(numbers.get(offsets, ()), numbers.get(lengths, ()), strict=False)
        ]
        end = max(end, link + 4, *pieces)
        if pieces and not size and {_TIFF_WIDTH, _TIFF_HEIGHT} <= numbers.keys():
            size = f"{numbers[_TIFF_WIDTH][0]}x{numbers[_TIFF_HEIGHT][0]}"
    return Parsed(end, size) if size else None


def _byte_order(data: bytes, header: int) -> str:
    return "<" if data.startswith(b"II", header) else ">"


def _fields(data: bytes, header: int, directory: int) -> Iterator[tuple[int, int, slice]]:
    """A TIFF directory: each field's tag, its type, and where its values lie."""
    order = _byte_order(data, header)
    (count,) = struct.unpack_from(order + "H", data, directory)
    for at in range(directory + 2, directory + 2 + 12 * count, 12):
        tag, kind, values, offset = struct.unpack_from(order + "HHII", data, at)
        length = values * _TIFF_SIZES.get(kind, 0)
        first = header + offset if length > 4 else at + 8  # Values that fit stand in place of the offset.
        yield tag, kind, slice(first, first + length)


def netpbm_end(data: bytes, start: int, _: Budget) -> Parsed | None:
    """PBM, PGM and PPM in their binary forms. The plain ones are text, with no end of their own."""
    header = netpbm.header(data[start : start + _LONGEST_NETPBM_HEADER])
    if header is None or header.plain or header.width * header.height < _FEWEST_NETPBM_PIXELS:
        return None
    if data[start + header.end - 1] != ord("\n"):  # Every writer ends it so, and a sentence doesn't.
        return None
    return Parsed(start + header.end + header.length, f"{header.width}x{header.height}")
