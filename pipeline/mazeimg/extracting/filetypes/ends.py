"""Where a file ends. Each parser reads untrusted bytes from `start`, and gives None if they don't parse."""

from __future__ import annotations

import io
import re
import struct
import zlib
from collections.abc import Callable
from itertools import islice
from typing import Any, NamedTuple

from mazeimg.extracting.finding import preview

_TRIES = 256
_PIECE = 1 << 12
_XZ_MEMORY = 128 << 20


class Budget:
    """How many more bytes one scan may decompress. They are counted and thrown away."""

    left: int = 64 << 20


class Parsed(NamedTuple):
    end: int
    preview: str = ""
    sound: bool = True
    """False where a checksum fails, or where the budget ran out before the end."""


Parser = Callable[[bytes, int, Budget], Parsed | None]


def parse(parser: Parser, data: bytes, start: int, budget: Budget) -> Parsed | None:
    """Run a parser. One that reads past the end of the data has met a truncated file."""
    try:
        parsed = parser(data, start, budget)
    except (IndexError, struct.error):
        return None
    return parsed if parsed is not None and start < parsed.end <= len(data) else None


def zip_end(data: bytes, start: int, _: Budget) -> Parsed | None:
    """The first end record whose directory reaches back to `start`; a stored ZIP inside has its own."""
    import zipfile

    tries = 0
    for record in re.compile(b"PK\5\6").finditer(data, start):
        at = record.start()
        size, offset, comment = struct.unpack_from("<IIH", data, at + 12)
        fits = start + offset + size == at
        tries += not fits
        if not fits and tries > _TRIES:
            continue
        try:  # Without its comment, which may itself look like an end record.
            members = zipfile.ZipFile(io.BytesIO(data[start : at + 20] + b"\0\0")).infolist()
        except (zipfile.BadZipFile, ValueError, NotImplementedError, OverflowError, struct.error):
            tries += 1
            if tries > 2 * _TRIES:
                break
            continue
        if min((member.header_offset for member in members), default=at - start) == 0:
            names = ", ".join(member.filename for member in members[:40])
            return Parsed(at + 22 + comment, preview(names) or "empty")
    return None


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
    """Segments are passed over by their lengths, since a thumbnail inside one has an end marker too."""
    at, size, scanned = start + 2, "", False
    while data[at] == 0xFF:
        marker = data[at + 1]
        if marker == 0xD9:
            return Parsed(at + 2, size) if size and scanned else None
        if marker == 0xFF:
            at += 1
            continue
        (length,) = struct.unpack_from(">H", data, at + 2)
        if marker < 0xC0 or length < 2:
            return None
        if marker <= 0xCF and marker not in (0xC4, 0xC8, 0xCC):
            height, width, components = struct.unpack_from(">HHB", data, at + 5)
            if length != 8 + 3 * components:
                return None
            size = f"{width}x{height}"
        at += 2 + length
        if marker == 0xDA:
            after = re.compile(rb"\xff[^\0\xd0-\xd7]").search(data, at) if size else None
            if after is None:
                return None
            at, scanned = after.start(), True
    return None


def gif_end(data: bytes, start: int, _: Budget) -> Parsed | None:
    def colour_table(flags: int) -> int:
        return 6 << (flags & 7) if flags & 0x80 else 0

    width, height, flags = struct.unpack_from("<HHB", data, start + 6)
    at, frames = start + 13 + colour_table(flags), 0
    while data[at] != 0x3B:
        if data[at] == 0x2C:
            at, frames = at + 11 + colour_table(data[at + 9]), frames + 1
        elif data[at] == 0x21:
            at += 2
        else:
            return None
        while data[at]:
            at += data[at] + 1
        at += 1
    return Parsed(at + 1, f"{width}x{height}" + f", {frames} frames" * (frames > 1)) if frames else None


def pdf_end(data: bytes, start: int, _: Budget) -> Parsed | None:
    """The last trailer that points at a table of this file, since each revision adds one."""
    table = re.compile(rb"\s{0,8}(?:xref|\d{1,10}\s{1,8}\d{1,5}\s{1,8}obj)")
    trailer = re.compile(rb"(?:startxref\s{1,32}(\d{1,12})\s{1,32})?%%EOF(?:\r\n|\n|\r)?")
    version = preview(data[start + 1 : start + 8])
    first = last = None
    for match in trailer.finditer(data, start):
        first = first or match
        if match[1] and table.match(data, start + int(match[1])):
            another = data.find(b"%PDF-", last.end(), match.start()) if last else -1
            if another >= 0 and table.match(data, another + int(match[1])):
                break
            last = match
    if last:
        return Parsed(last.end(), version)
    if first is None:
        return None
    return Parsed(first.end(), f"{version}, no cross-reference table", b"endobj" in data[start : first.end()])


def _decompress(
    data: bytes,
    start: int,
    budget: Budget,
    new: Callable[[], Any],
    error: type[Exception],
    magic: bytes = b"",
) -> Parsed | None:
    """Decompress to nowhere. With `magic`, members that follow one another are one file."""
    at, head, size, parsed = start, b"", 0, None
    while parsed is None or (magic and data.startswith(magic, at)):
        decoder, pending, full = new(), b"", False
        while not decoder.eof:
            if not pending and not full:
                if at == len(data):
                    return parsed
                pending = data[at : at + _PIECE]
                at += len(pending)
            room = min(max(budget.left, _PIECE), 1 << 20)
            try:
                out = decoder.decompress(pending, room)
            except error:
                return parsed
            pending, full = getattr(decoder, "unconsumed_tail", b""), len(out) == room
            head, size, budget.left = head + out[: 300 - len(head)], size + len(out), budget.left - len(out)
            if budget.left <= 0 and size >= 16 * _PIECE and not decoder.eof:
                return Parsed(len(data), f"too large to check: over {size:,} bytes unpacked", False)
        at -= len(decoder.unused_data)
        parsed = Parsed(at, preview(f"{size:,} bytes unpacked: {preview(head)}"))
    return parsed


def zlib_end(data: bytes, start: int, budget: Budget) -> Parsed | None:
    return _decompress(data, start, budget, zlib.decompressobj, zlib.error)


def gzip_end(data: bytes, start: int, budget: Budget) -> Parsed | None:
    return _decompress(data, start, budget, lambda: zlib.decompressobj(31), zlib.error, b"\x1f\x8b\x08")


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

    return _decompress(data, start, budget, new, lzma.LZMAError, b"\xfd7zXZ\0")


def riff_end(data: bytes, start: int, _: Budget) -> Parsed | None:
    """WAV, WebP and AVI: the chunks must fill the stated size."""
    end, at = start + 8 + struct.unpack_from("<I", data, start + 4)[0], start + 12
    while at < end:
        name, length = struct.unpack_from("<4sI", data, at)
        if not name.strip().isalnum():
            return None
        at += 8 + length + length % 2
    return Parsed(end) if end > start + 12 and at - end <= 1 else None


def bmp_end(data: bytes, start: int, _: Budget) -> Parsed | None:
    size, pixels, width, height, planes = struct.unpack_from("<I4xI4xiiH", data, start + 2)
    return Parsed(start + size, f"{width}x{abs(height)}") if planes == 1 and 54 <= pixels < size else None


def seven_zip_end(data: bytes, start: int, _: Budget) -> Parsed | None:
    checksum, offset, size = struct.unpack_from("<IQQ", data, start + 8)
    return (
        Parsed(start + 32 + offset + size) if checksum == zlib.crc32(data[start + 12 : start + 32]) else None
    )


def tar_end(data: bytes, start: int, _: Budget) -> Parsed | None:
    import tarfile

    at, names = start, []
    while data[at : at + 512] != bytes(512):
        try:
            member = tarfile.TarInfo.frombuf(data[at : at + 512], "utf-8", "replace")
        except (tarfile.HeaderError, ValueError):
            return None
        if member.size < 0:
            return None
        names += [member.name] if member.isfile() else []
        at += 512 + -(-member.size // 512) * 512
    padded = at + 1024 + -(at + 1024 - start) % tarfile.RECORDSIZE
    end = padded if data[at:padded] == bytes(padded - at) else at + 1024
    return Parsed(end, preview(", ".join(islice(names, 40))))
