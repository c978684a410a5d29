"""Files in streams: found by how they begin, named by `filetype`, and confirmed by a parser."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import groupby
from typing import NamedTuple

import numpy as np

from mazeimg.core.picture import Array
from mazeimg.extracting import ends, evidence, frame
from mazeimg.extracting.finding import Hit, preview
from mazeimg.extracting.streams import Batch, Stream

_MOST_FAILURES = 64
_SIGNATURES_COST = 4


class Signature(NamedTuple):
    magic: bytes
    then: bytes = b""
    """A regular expression for what follows the magic."""
    bits: int = 0
    """How unlikely noise is to match `then`."""
    parser: ends.Parser | None = None
    type: str = ""
    """Where empty, `filetype` names it."""
    depth: int = 0
    """How far into the file the magic lies."""


_FRAME = Signature(frame.MAGIC, rb"[\x01-\x08]", 5)
_ZLIB = Signature(b"", parser=ends.zlib_end, type="zlib")

# `filetype` looks only at the start of what it is given, and takes two bytes for a BMP or an MP3. This table
# says where in a stream to ask it, and asks for enough bytes that noise won't do.
_SIGNATURES = (
    _FRAME,
    Signature(b"PK\3\4", rb"[\0-\x3f][\0\x03]..[\0-\x63]\0", 18, ends.zip_end, "zip"),
    Signature(b"PK\5\6", rb"\0{16}", 0, ends.zip_end, "zip"),
    Signature(b"\x89PNG\r\n\x1a\n", b"", 0, ends.png_end, "png"),
    Signature(b"\xff\xd8\xff", rb"[\xe0-\xef]..(?:JFIF|Exif)\0", 42, ends.jpeg_end, "jpg"),
    Signature(b"\xff\xd8\xff", b"", 0, ends.jpeg_end, "jpg"),
    Signature(b"GIF8", rb"[79]a", 15, ends.gif_end, "gif"),
    Signature(b"%PDF-", rb"\d\.\d", 17, ends.pdf_end, "pdf"),
    Signature(b"\x1f\x8b\x08", rb"[\0-\x1f].{4}[\0\x02\x04][\0-\x0d\xff]", 13, ends.gzip_end, "gz"),
    Signature(b"\x1f\x8b\x08", b"", 0, ends.gzip_end, "gz"),
    Signature(b"BZh", rb"[1-9](?:1AY&SY|\x17rE8P\x90)", 51, ends.bzip2_end, "bz2"),
    Signature(b"\xfd7zXZ\0", b"", 0, ends.xz_end, "xz"),
    *(_ZLIB._replace(magic=bytes([0x78, level])) for level in (0x01, 0x5E, 0x9C, 0xDA)),
    Signature(b"RIFF", rb"....(?:WAVE|WEBP|AVI )", 30, ends.riff_end),
    Signature(b"BM", rb"....\0{4}..\0\0[\x28\x34\x38\x6c\x7c]\0\0\0.{8}\x01\0", 24, ends.bmp_end),
    Signature(b"7z\xbc\xaf\x27\x1c", b"", 0, ends.seven_zip_end),
    Signature(b"ustar", rb"\x0000|  \0", 23, ends.tar_end, "tar", depth=257),
    Signature(b"ftyp", rb"[ -~]{4}\0", 13, depth=4),
    Signature(b"II*\0", rb"[\x08\x10]\0\0\0", 16),
    Signature(b"MM\0*", rb"\0\0\0[\x08\x10]", 16),
    Signature(b"\x7fELF", rb"[\x01\x02][\x01\x02]\x01", 22),
    Signature(b"MZ", rb"(?=.{62,1024}PE\0\0)", 22),
    Signature(b"ID3", rb"[\x02-\x04]\0.[\0-\x7f]{4}[A-Z]{3}", 28),
    Signature(b"FORM", rb"....AIFF", 32),
    Signature(b"\x1aE\xdf\xa3", rb".{0,64}B\x82", 10),
    *map(Signature, (b"II*\0", b"MM\0*", b"Rar!\x1a\7", b"OggS\0\2", b"fLaC", b"MThd\0\0\0\6", b"8BPS\0")),
    *map(Signature, (b"SQLite format 3\0", b"!<arch>\n", b"MSCF\0\0\0\0", b"\x28\xb5\x2f\xfd", b"LZIP\1")),
    *map(Signature, (b"\x04\x22\x4d\x18", b"\x89LZO\0\r\n", b"\xed\xab\xee\xdb", b"gimp xcf ", b"FLV\1")),
    *map(Signature, (b"wOFF", b"wOF2", b"OTTO\0", b"\0asm\1\0\0\0", b"NES\x1a", b"{\\rtf1", b"%!PS")),
    *map(Signature, (b"#!AMR\n", b"0&\xb2u\x8ef\xcf\x11", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1")),
)


@cache
def _index() -> tuple[Array, dict[bytes, list[Signature]]]:
    """Which pairs of bytes begin a signature, as a table for NumPy and as a dictionary."""
    table, by_pair = np.zeros(1 << 16, bool), dict[bytes, list[Signature]]()
    for signature in _SIGNATURES:
        table[int.from_bytes(signature.magic[:2], "little")] = True
        by_pair.setdefault(signature.magic[:2], []).append(signature)
    return table, by_pair


def files(batch: Batch, budget: ends.Budget) -> Iterator[tuple[Stream, Hit]]:
    """The frames and files in each stream, wherever they begin."""
    owners, places = batch.locate(np.flatnonzero(_index()[0].take(batch.pairs())))
    candidates = groupby(zip(owners.tolist(), places.tolist(), strict=True), lambda pair: pair[0])
    by_stream = {owner: [at for _, at in pairs if at >= 0] for owner, pairs in candidates}
    for owner, stream in enumerate(batch.streams):
        for hit in _files_at(stream, by_stream.get(owner, ()), budget):
            yield stream, hit


def _files_at(stream: Stream, places: Iterable[int], budget: ends.Budget) -> Iterator[Hit]:
    data, by_pair = stream.data, _index()[1]
    free, unended, failures = 0, set[str](), Counter[bytes]()
    if _is_small_window(data) and (hit := _recognise(stream, _ZLIB, 0, budget)):
        free = hit.end
        yield hit
    for at in places:
        for signature in by_pair.get(data[at : at + 2], ()):
            if at - signature.depth < free or not data.startswith(signature.magic, at):
                continue
            if signature.type == "zlib" and unended:
                continue  # A part of the broken PNG or PDF before it.
            if signature.then and not re.compile(signature.then, re.DOTALL).match(
                data, at + len(signature.magic)
            ):
                continue
            if failures[signature.magic] > _MOST_FAILURES:
                continue
            hit = _recognise(stream, signature, at - signature.depth, budget)
            if hit and (hit.confirmed or hit.framed or hit.end < len(data)):
                free = hit.end
                yield hit
                break
            failures[signature.magic] += len(signature.magic) > 2
            if hit and hit.type not in unended:
                unended.add(hit.type)
                yield hit


def _is_small_window(data: bytes) -> bool:
    """Whether a zlib stream with an unusual window begins here: too many headers to try at every byte."""
    return len(data) > 2 and data[0] & 0x8F == 8 and data[0] != 0x78 and int.from_bytes(data[:2]) % 31 == 0


def _recognise(stream: Stream, signature: Signature, start: int, budget: ends.Budget) -> Hit | None:
    data = stream.data
    if signature is _FRAME:
        hit = framed(data, start, budget)
        return hit if hit and (hit.confirmed or _surplus(stream, signature, start) >= 0) else None
    parsed = signature.parser and ends.parse(signature.parser, data, start, budget)
    if parsed:
        content = data[start : parsed.end]
        kind = _name(content, signature)
        return Hit(start, parsed.end, kind or "bin", content, parsed.preview, len(content), parsed.sound)
    if len(signature.magic) * 8 + signature.bits < 32 or (surplus := _surplus(stream, signature, start)) < 0:
        return None
    kind = _name(data[start:], signature)
    note = "truncated or damaged" if signature.parser else "known by its signature alone"
    return (
        Hit(start, len(data), kind, data[start:], f"{note}; kept to the stream's end", surplus)
        if kind
        else None
    )


def _surplus(stream: Stream, signature: Signature, start: int) -> float:
    """By how many bits a signature that no parser confirms beats chance."""
    at = start + signature.depth
    bits = evidence.surprise(stream, at, at + len(signature.magic)) + signature.bits
    return bits - _SIGNATURES_COST - evidence.needed(stream, start)


def _name(content: bytes, signature: Signature) -> str:
    packaged = signature.type == "zip" and (b"mimetype" in content[:64] or b"[Content_Types].xml" in content)
    if signature.type and not packaged:
        return signature.type

    import filetype

    try:
        return str(filetype.guess_extension(content) or signature.type)
    except (IndexError, ValueError, RecursionError):
        return signature.type


def framed(data: bytes, start: int, budget: ends.Budget) -> Hit | None:
    """The payload of the frame at `start`, with the type that its content shows."""
    opened = frame.unwrap(data, start)
    if opened is None:
        return None
    payload, body = opened.payload, start + frame.HEADER_SIZE
    kind, shown = _content_type(payload, budget)
    return Hit(body, body + len(payload), kind, payload, opened.fault or shown, 0, not opened.fault, True)


def _content_type(payload: bytes, budget: ends.Budget) -> tuple[str, str]:
    text = evidence.is_text(payload)
    if not payload.startswith(frame.MAGIC):
        places = [0, *(signature.depth for signature in _SIGNATURES if signature.depth)]
        for hit in _files_at(Stream(payload, evidence.ANY_RECIPE), sorted(places), budget):
            if hit.start == 0 and not hit.framed and (hit.confirmed or not text):
                return hit.type, hit.preview if hit.confirmed else ""
    return ("txt", preview(payload)) if text else ("bin", payload[:16].hex(" ") or "empty")
