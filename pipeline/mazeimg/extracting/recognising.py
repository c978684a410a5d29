"""All that a batch of streams holds: files, texts, flags, the user's patterns, and base64 of any of these."""

from __future__ import annotations

import binascii
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice

from mazeimg.extracting import texts
from mazeimg.extracting.filetypes import carving
from mazeimg.extracting.filetypes.ends import Budget
from mazeimg.extracting.finding import Hit
from mazeimg.extracting.previews import preview
from mazeimg.extracting.streams import Batch, Stream

_BASE64 = rb"[\w+/-]{8,}(?:\r?\n[\w+/-]+)*={0,2}"
_URL_SAFE = bytes.maketrans(b"-_", b"+/")
_MOST_LAYERS = 8
_DECODING_COST = 4
"""In bits: that a text is base64, and at which of four alignments."""
_NOTHING_BUT, _FRINGE = 2 / 3, 8
"""A text is just its base64 where that is this share of it, and it has no more than these bytes besides."""


class Recogniser:
    def __init__(self, patterns: Sequence[re.Pattern[bytes]]) -> None:
        self.patterns = patterns
        self.budget = Budget()
        self.least = 0
        """Once this is set, only a confirmed file of more bytes matters."""

    def hits(self, batch: Batch, layers: int = 0) -> Iterator[tuple[Stream, Hit]]:
        yield from carving.files(batch, self.budget)
        if self.least and not batch.may_hold_ascii(self.least):
            return
        judged, flags = Counter[int](), Counter[int]()
        for run in sorted(texts.joined(texts.runs(batch)), key=lambda run: -run.gain):
            key, braced = id(run.stream), run.stream.data.find(b"{", run.start, run.end) >= 0
            if judged[key] < texts.MOST or (braced and flags[key] < texts.MOST):
                found = self._in_run(texts.trimmed(run), layers)
                judged[key] += run.gain > 0
                flags[key] += any(hit.flagged for hit in found)
                yield from ((run.stream, hit) for hit in found)
        for stream in batch.streams:
            for pattern in self.patterns:
                for match in islice((m for m in pattern.finditer(stream.data) if m[0]), texts.MOST):
                    yield stream, Hit(*match.span(), "pattern", match[0], preview(match[0]), flagged=True)

    def _in_run(self, run: texts.Run, layers: int) -> list[Hit]:
        found = texts.hits(run)
        if run.gain <= 0 or layers == _MOST_LAYERS:
            return found
        blobs = re.compile(_BASE64).finditer(run.stream.data, run.start, run.end)
        for blob in islice(filter(_looks_encoded, blobs), texts.MOST):
            decoded = self._decoded(run, blob, layers)
            if decoded and len(blob[0]) > _NOTHING_BUT * (run.end - run.start):
                found = [
                    hit
                    for hit in found
                    if hit.type != "txt" or hit.flagged or len(hit.data) > len(blob[0]) + _FRINGE
                ]
            found += decoded
        return found

    def _decoded(self, run: texts.Run, blob: re.Match[bytes], layers: int) -> list[Hit]:
        """What a stretch of base64 holds. Noise before it may pass for base64, so each alignment is tried."""
        for shift in range(4):
            letters = blob[0][shift:].translate(_URL_SAFE, b"\r\n=")
            data = binascii.a2b_base64(letters[: len(letters) - (len(letters) % 4 == 1)] + b"==")
            inner = Stream(data, run.stream.recipe, run.stream.cost + _DECODING_COST)
            found = [hit for _, hit in self.hits(Batch([inner]), layers + 1)]
            found = [
                hit for hit in found if hit.type != "txt" or hit.flagged or 2 * len(hit.data) > len(data)
            ]
            if found:
                # Whole groups of four before the first finding are noise; a frame's header is not.
                lead = min(0 if hit.framed else hit.start for hit in found) // 3 * 4
                start = blob.start() + shift + (lead if blob[0][: shift + lead].find(b"\n") < 0 else 0)
                weight = run.gain + max(hit.evidence for hit in found)
                return [
                    hit._replace(
                        start=start, end=blob.end(), evidence=weight + hit.evidence, layers=hit.layers + 1
                    )
                    for hit in found
                ]
        return []


def _looks_encoded(blob: re.Match[bytes]) -> bool:
    """Base64 mixes its cases, and a long word doesn't."""
    return blob[0][1:] not in (blob[0][1:].lower(), blob[0][1:].upper())
