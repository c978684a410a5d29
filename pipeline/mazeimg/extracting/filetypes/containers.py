"""Where PDF ends, and the formats that are a row of chunks or boxes."""

from __future__ import annotations

import re
import struct

from mazeimg.extracting.filetypes.ends import Budget, Parsed
from mazeimg.extracting.previews import preview

_CHUNK_NAME = re.compile(rb"[\w(][ -~]{3}")
_APPENDED_CHUNK = re.compile(
    rb"\0?(?=LIST|id3 |ID3 |cue |smpl|inst|acid|bext|iXML|_PMX|JUNK|RIFF....AVIX)", re.DOTALL
)
"""What taggers add to a WAV without mending its stated size, and the further parts of a long AVI."""
_BOX_NAME = re.compile(rb"[a-z][a-z0-9 ]{3}")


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


def riff_end(data: bytes, start: int, _: Budget) -> Parsed | None:
    """WAV, WebP and AVI: the chunks must fill the stated size."""
    end, at = _chunk_end(data, start), start + 12
    if end <= at:
        return None
    while at < end:
        if not _CHUNK_NAME.match(data, at):
            return None
        first, at = at, _chunk_end(data, at)
        if (at - first) % 2 and at < end and (at + 1 == end or not _CHUNK_NAME.match(data, at)):
            at += 1  # A chunk of odd length is padded, though not by every writer.
    if at != end:
        return None
    while (more := _APPENDED_CHUNK.match(data, end)) and more.end() + 8 <= len(data):
        if (after := _chunk_end(data, more.end())) > len(data):
            break
        end = after + ((after - more.end()) % 2 and data.startswith(b"\0", after))
    return Parsed(end)


def _chunk_end(data: bytes, at: int) -> int:
    return at + 8 + int(struct.unpack_from("<I", data, at + 4)[0])


def boxes_end(data: bytes, start: int, _: Budget) -> Parsed | None:
    """MP4, MOV, HEIC and AVIF: boxes follow one another, and among them are an index and the media."""
    at, names = start, set[bytes]()
    while name := _BOX_NAME.match(data, at + 4):
        (size,) = struct.unpack_from(">I", data, at)
        if size == 1:  # The size takes 64 bits. With 0, the box runs to an end that can't be told.
            (size,) = struct.unpack_from(">Q", data, at + 8)
        if not 8 <= size <= len(data) - at or (name[0] == b"ftyp" and names):
            break
        at += size
        names.add(name[0])
    return Parsed(at) if b"mdat" in names and names & {b"moov", b"meta"} else None
