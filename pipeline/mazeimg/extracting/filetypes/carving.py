"""Files in streams: found by how they begin, named by `filetype`, and confirmed by a parser."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import groupby

import numpy as np

from mazeimg.core.picture import Array
from mazeimg.extracting import evidence, frame
from mazeimg.extracting.filetypes import ends
from mazeimg.extracting.filetypes.signatures import FRAME, SIGNATURES, ZLIB, Signature, name_of
from mazeimg.extracting.finding import Hit
from mazeimg.extracting.previews import preview
from mazeimg.extracting.streams import Batch, Stream

_MOST_FAILURES = 64
"""A magic that fails this often in one stream is given up there, since each try may read to the end."""
_SIGNATURES_COST = 4
"""Bits of evidence that are paid for trying many signatures: about 16 of them are short enough to matter."""
_LEAST_BITS = 32
"""A signature that noise matches more often than once in 2 to this power counts only with its parser."""
_BYTES_SHOWN = 16


@cache
def _index() -> tuple[Array, dict[bytes, list[Signature]]]:
    """Which pairs of bytes begin a signature, as a table for NumPy and as a dictionary."""
    table, by_pair = np.zeros(1 << 16, bool), dict[bytes, list[Signature]]()
    for signature in SIGNATURES:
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
    if _is_small_window(data) and (hit := _recognise(stream, ZLIB, 0, budget)):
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
    """Whether a zlib stream with an unusual window begins here: too many headers to try at every byte.

    Its first byte names deflate (8) and a window of up to 32 KiB, and its first two are a multiple of 31.
    """
    return len(data) > 2 and data[0] & 0x8F == 8 and data[0] != 0x78 and int.from_bytes(data[:2]) % 31 == 0


def _recognise(stream: Stream, signature: Signature, start: int, budget: ends.Budget) -> Hit | None:
    data = stream.data
    if signature is FRAME:
        hit = framed(data, start, budget)
        return hit if hit and (hit.confirmed or _surplus(stream, signature, start) >= 0) else None
    parsed = signature.parser and ends.parse(signature.parser, data, start, budget)
    if parsed:
        content = data[start : parsed.end]
        kind = name_of(content, signature)
        return Hit(start, parsed.end, kind or "bin", content, parsed.preview, len(content), parsed.sound)
    if (
        len(signature.magic) * 8 + signature.bits < _LEAST_BITS
        or (surplus := _surplus(stream, signature, start)) < 0
    ):
        return None
    kind = name_of(data[start:], signature)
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
        places = [0, *(signature.depth for signature in SIGNATURES if signature.depth)]
        for hit in _files_at(Stream(payload, evidence.ANY_RECIPE), sorted(places), budget):
            if hit.start == 0 and not hit.framed and (hit.confirmed or not text):
                return hit.type, hit.preview if hit.confirmed else ""
    return ("txt", preview(payload)) if text else ("bin", payload[:_BYTES_SHOWN].hex(" ") or "empty")
