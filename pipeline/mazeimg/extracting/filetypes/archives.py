"""Where archives and compressed streams end."""

from __future__ import annotations

import io
import re
import struct
import zlib
from collections.abc import Callable
from typing import Any

from mazeimg.extracting.filetypes.ends import Budget, Parsed
from mazeimg.extracting.previews import preview

_ZIP_TRIES = 256
"""End records that are tried though their offsets don't fit, as ZIP64's don't. Each try copies the stream."""
_ZIP_END_RECORD = 22
_NAMES_SHOWN = 40
_BYTES_SHOWN = 300
"""Either is more than a preview's one line has room for."""
_PIECE = 1 << 12
"""Input is fed in pieces of this size, so that a false start costs little."""
_MOST_AT_ONCE = 1 << 20
"""Output is thrown away in pieces of this size, which bounds the memory."""
_ALWAYS_UNPACKED = 1 << 16
"""A file this small is checked even when the budget is spent."""
_XZ_MEMORY = 1600 << 20
"""Room for xz's largest dictionary, 1,536 MiB. Only as much of it is touched as is unpacked."""
_XZ_PADDING = re.compile(rb"(?:\0\0\0\0)++(?=[^\0])")
"""Zeros in fours may follow an xz stream. Those that run to the end of the data are an unused path."""
_TAR_BLOCK = 512


def zip_end(data: bytes, start: int, _: Budget) -> Parsed | None:
    """The first end record whose directory reaches back to `start`; a stored ZIP inside has its own."""
    import zipfile

    tries = 0
    for record in re.compile(b"PK\5\6").finditer(data, start):
        at = record.start()
        size, offset, comment = struct.unpack_from("<IIH", data, at + 12)
        fits = start + offset + size == at
        tries += not fits
        if not fits and tries > _ZIP_TRIES:
            continue
        try:  # Without its comment, which may itself look like an end record.
            members = zipfile.ZipFile(io.BytesIO(data[start : at + _ZIP_END_RECORD - 2] + b"\0\0")).infolist()
        except (zipfile.BadZipFile, ValueError, NotImplementedError, OverflowError, struct.error):
            tries += 1
            if tries > 2 * _ZIP_TRIES:
                break
            continue
        if min((member.header_offset for member in members), default=at - start) == 0:
            names = ", ".join(member.filename for member in members[:_NAMES_SHOWN])
            return Parsed(at + _ZIP_END_RECORD + comment, preview(names) or "empty")
    return None


def _decompress(
    data: bytes,
    start: int,
    budget: Budget,
    new: Callable[[], Any],
    error: type[Exception],
    magic: bytes = b"",
    padding: re.Pattern[bytes] | None = None,
) -> Parsed | None:
    """Decompress to nowhere. With `magic`, members in a row, each with its `padding`, are one file."""
    at, head, size, parsed = start, b"", 0, None
    while parsed is None or (magic and data.startswith(magic, at)):
        decoder, pending, full = new(), b"", False
        while not decoder.eof:
            if not pending and not full:
                if at == len(data):
                    return parsed
                pending = data[at : at + _PIECE]
                at += len(pending)
            room = min(max(budget.left, _PIECE), _MOST_AT_ONCE)
            try:
                out = decoder.decompress(pending, room)
            except (error, MemoryError):
                return parsed
            pending, full = getattr(decoder, "unconsumed_tail", b""), len(out) == room
            head, size = head + out[: _BYTES_SHOWN - len(head)], size + len(out)
            budget.left -= len(out)
            if budget.left <= 0 and size >= _ALWAYS_UNPACKED and not decoder.eof:
                return Parsed(len(data), f"too large to check: over {size:,} bytes unpacked", False)
        at -= len(decoder.unused_data)
        if padding and (zeros := padding.match(data, at)):
            at = zeros.end()
        parsed = Parsed(at, preview(f"{size:,} bytes unpacked: {preview(head)}"))
    return parsed


def zlib_end(data: bytes, start: int, budget: Budget) -> Parsed | None:
    return _decompress(data, start, budget, zlib.decompressobj, zlib.error)


def gzip_end(data: bytes, start: int, budget: Budget) -> Parsed | None:
    def new() -> Any:
        return zlib.decompressobj(zlib.MAX_WBITS + 16)  # The 16 is how zlib is asked for gzip.

    return _decompress(data, start, budget, new, zlib.error, b"\x1f\x8b\x08")


def bzip2_end(data: bytes, start: int, budget: Budget) -> Parsed | None:
    try:
        import bz2
    except ImportError:  # Python can be built without it.
        return None
    return _decompress(data, start, budget, bz2.BZ2Decompressor, OSError, b"BZh")


def xz_end(data: bytes, start: int, budget: Budget) -> Parsed | None:
    try:
        import lzma
    except ImportError:  # Python can be built without it.
        return None

    def new() -> Any:
        return lzma.LZMADecompressor(lzma.FORMAT_XZ, _XZ_MEMORY)

    return _decompress(data, start, budget, new, lzma.LZMAError, b"\xfd7zXZ\0", _XZ_PADDING)


def seven_zip_end(data: bytes, start: int, _: Budget) -> Parsed | None:
    checksum, offset, size = struct.unpack_from("<IQQ", data, start + 8)
    return (
        Parsed(start + 32 + offset + size) if checksum == zlib.crc32(data[start + 12 : start + 32]) else None
    )


def tar_end(data: bytes, start: int, _: Budget) -> Parsed | None:
    import tarfile

    at, names = start, []
    while data[at : at + _TAR_BLOCK] != bytes(_TAR_BLOCK):
        try:
            member = tarfile.TarInfo.frombuf(data[at : at + _TAR_BLOCK], "utf-8", "replace")
        except (tarfile.HeaderError, ValueError):
            return None
        if member.size < 0:
            return None
        names += [member.name] if member.isfile() else []
        at += _TAR_BLOCK + -(-member.size // _TAR_BLOCK) * _TAR_BLOCK
    closed = at + 2 * _TAR_BLOCK
    padded = closed + -(closed - start) % tarfile.RECORDSIZE
    end = padded if data[at:padded] == bytes(padded - at) else closed
    return Parsed(end, preview(", ".join(names[:_NAMES_SHOWN])))
