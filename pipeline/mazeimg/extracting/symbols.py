"""What the symbols along a route spell: as they stand, without the plain floor, or as hex digits or bits."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from mazeimg.core.picture import Array
from mazeimg.core.typed import ENDS, STARTS, Typed
from mazeimg.extracting.finding import FILLER, Finding, Hit
from mazeimg.extracting.recipe import Recipe, bytes_of
from mazeimg.extracting.recognising import Recogniser
from mazeimg.extracting.streams import Batch, Stream

_DIGITS = {"hex": (rb"[0-9a-fA-F]{8,}", 2), "bits": (rb"[01]{32,}", 8)}
"""The shortest run of each kind of digit that may spell something, and how many digits make a byte."""
_WALKS = ((0, 1), (0, 2), (1, 2))
"""Offset and step: every cell, or only the rooms or the doors between them."""
_CHOICE_COST = 2
"""In bits, for each of a longer step, the way back, and a decoding."""


def findings(typed: Typed, points: Array, patterns: Sequence[re.Pattern[bytes]] = ()) -> list[Finding]:
    """The files, flags and texts that a route spells between its markers, best first."""
    values, recogniser, ranked = _between_markers(typed, points), Recogniser(patterns), []
    for reverse, (offset, step) in itertools.product((False, True), _WALKS):
        recipe = Recipe(offset=offset, step=step, reverse=reverse)
        for data, spans, encoding in _spellings(recipe.select(values)):
            cost = _CHOICE_COST * (reverse + step - 1 + len(encoding))
            for hit in _hits(recogniser, Stream(data, recipe, cost)):
                is_text = hit.type == "txt"
                if is_text and not (hit.layers or hit.flagged or (step == 1 and _is_message(hit, data))):
                    continue
                start, end = int(spans[hit.start, 0]), int(spans[hit.end - 1, 1])
                found = Finding.of(hit._replace(start=start, end=end), recipe)
                rank = not hit.confirmed, hit.type != "pattern", is_text, step, -hit.evidence
                ranked.append((rank, replace(found, encoding=" ".join(found.encoding.split() + encoding))))
    kept: list[Finding] = []
    for _, found in sorted(ranked, key=lambda pair: pair[0]):
        # Weaker texts are the same symbols read another way.
        if all(found.data != other.data for other in kept) and not (kept and found.type == "txt"):
            kept.append(found)
    return kept


def _between_markers(typed: Typed, points: Array) -> Array:
    """The bytes of a route, with 0 for an end that is a marker. A small letter there may begin the text."""
    values = bytes_of(typed, points)
    ends = [str(typed.symbols[y, x]) for x, y in points[[0, -1]].tolist()] if len(points) else []
    for at, symbol, usual in zip((0, -1), ends, (STARTS, ENDS), strict=False):
        is_lone = typed.counts[symbol] == 1 and symbol in usual and (symbol in "se" or not symbol.islower())
        if is_lone or symbol == "S" or ends == ["S", "E"]:
            values[at] = 0
    return values


def _hits(recogniser: Recogniser, stream: Stream) -> Iterator[Hit]:
    """What a stream holds. English is known by its small letters, so capitals are also read as those."""
    yield from (hit for _, hit in recogniser.hits(Batch([stream])))
    if stream.data.isupper():
        for _, hit in recogniser.hits(Batch([stream._replace(data=stream.data.lower())])):
            if hit.type == "txt" and not hit.layers:
                yield hit._replace(data=hit.data.upper(), preview=hit.preview.upper())


def _is_message(text: Hit, data: bytes) -> bool:
    """Whether a text is most of what was read, and more than digits. Any typed route is readable."""
    return 2 * len(text.data) > len(data) and len(re.findall(rb"[g-zG-Z]", text.data)) > len(text.data) / 4


def _spellings(values: Array) -> Iterator[tuple[bytes, Array, list[str]]]:
    """Each way to read some symbols: its bytes, the span of symbols of each byte, and its encodings."""
    written = np.flatnonzero(~np.isin(values, list(FILLER)))
    between = int(np.diff(written).max(initial=1) > 1)
    # Blanks and dots that are most of a route are its floor, and no part of a text.
    for places, encoding in [(np.arange(len(values)), []), (written, ["filler"])][: 1 + between]:
        data = values[places].tobytes()
        if encoding or not between or 2 * len(written) > len(values) + 2:
            yield data, np.column_stack([places, places + 1]), encoding
        for name, (pattern, size) in _DIGITS.items():
            run = max(re.finditer(pattern, data), key=lambda match: len(match[0]), default=None)
            for start in range(run.start(), run.start() + size) if run else ():
                assert run is not None
                count = (run.end() - start) // size
                digits = data[start : start + count * size].decode()
                decoded = bytes.fromhex(digits) if name == "hex" else int(digits, 2).to_bytes(count, "big")
                spans = places[start : start + count * size].reshape(count, size)
                yield decoded, spans[:, [0, -1]] + (0, 1), [name, *encoding]
