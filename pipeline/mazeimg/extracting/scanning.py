"""Scan: try many recipes along a path, and rank what they find."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import replace
from math import gcd
from typing import Any, NamedTuple

from mazeimg.core.errors import UsageError, memory_guard
from mazeimg.extracting import frame
from mazeimg.extracting.finding import Finding as Finding
from mazeimg.extracting.finding import Hit
from mazeimg.extracting.recipe import Recipe, along, as_path
from mazeimg.extracting.streams import Streams, batches, is_plain
from mazeimg.loading import Source, load

Pattern = str | bytes | re.Pattern[str] | re.Pattern[bytes]

_TEXTS = 4
_MOST_COVERING = 256


class _Placed(NamedTuple):
    """A hit with its recipe, and the first and the last point that it was read from."""

    hit: Hit
    recipe: Recipe
    first: int
    last: int
    whole: bool = False
    """Whether it is an intact frame at the start of its stream, as `hide` writes it."""


def scan(
    picture: Source, path: Any, *, wide: bool = False, patterns: Iterable[Pattern] = ()
) -> list[Finding]:
    """What is hidden along `path`, an `(N, 2)` array of `x, y`, best first.

    `wide` tries more channel orders, bit counts and steps. `patterns` are regular expressions, matched
    against the bytes of every stream.

    >>> import numpy as np
    >>> row = np.frombuffer(b"flag{a_short_walk}", np.uint8)[None, ::-1]
    >>> [(found.data, found.flags) for found in scan(row, [(x, 0) for x in range(18)])]
    [(b'flag{a_short_walk}', '--channels l --reverse')]
    """
    return _search(picture, path, wide, compile_patterns(patterns), everything=True)


def best(picture: Source, path: Any) -> Finding | None:
    """The first finding of `scan`, without the streams that can't beat what has been found."""
    return next(iter(_search(picture, path, False, [], everything=False)), None)


def compile_patterns(patterns: Iterable[Pattern] | Pattern) -> list[re.Pattern[bytes]]:
    compiled = []
    for pattern in [patterns] if isinstance(patterns, str | bytes | re.Pattern) else patterns:
        text, flags = (pattern.pattern, pattern.flags) if isinstance(pattern, re.Pattern) else (pattern, 0)
        try:
            source = text.encode("utf-8", "surrogateescape") if isinstance(text, str) else text
            compiled.append(re.compile(source, flags & ~re.UNICODE))
        except (re.error, TypeError, ValueError, OverflowError, RecursionError) as error:
            raise UsageError(f"--pattern {text!r} is not a regular expression: {error}") from None
    return compiled


def _search(
    source: Source, path: Any, wide: bool, patterns: list[re.Pattern[bytes]], everything: bool
) -> list[Finding]:
    picture = load(source)
    row = along(picture, as_path(path, picture))
    if is_plain(row):
        return []

    from mazeimg.extracting import recognising, signatures

    with memory_guard():
        streams, recogniser = Streams(row, wide), recognising.Recogniser(patterns)
        found: list[_Placed] = []
        for stream in streams.beginning_with(frame.MAGIC):
            if (hit := signatures.framed(stream.data, 0, recogniser.budget)) and hit.confirmed:
                # The noise that `hide` adds is drawn from the payload, so its echoes fill the whole path.
                found.append(_Placed(hit, stream.recipe, 0, streams.points - 1, whole=True))
                if not everything:
                    return [_finding(found[0])]
                break
        for batch in batches(streams):
            for stream, hit in recogniser.hits(batch):
                found.append(_place(hit, stream.recipe, streams))
                if hit.confirmed and not everything:
                    streams.shortest = recogniser.least = max(streams.shortest, len(hit.data))
        return [_finding(placed) for placed in sorted(_without_echoes(found), key=_rank)]


def _place(hit: Hit, recipe: Recipe, streams: Streams) -> _Placed:
    width = len(recipe.channels) * (recipe.bits or streams.depth)
    first, last = (
        recipe.offset + bit // width * recipe.step
        for bit in (8 * hit.start, max(8 * hit.end - 1, 8 * hit.start))
    )
    if recipe.reverse:
        first, last = streams.points - 1 - last, streams.points - 1 - first
    return _Placed(hit, recipe, first, last)


def _rank(placed: _Placed) -> tuple[int, float]:
    """The frame that `hide` wrote; confirmed files by size; matches; other files; flags; texts."""
    hit = placed.hit
    if hit.confirmed:
        return (0, 0) if placed.whole else (1, -len(hit.data))
    if hit.type == "pattern":
        return 2, -len(hit.data)
    if hit.framed or hit.type not in ("txt", "flag"):
        return 3, -len(hit.data)
    return _TEXTS + (not hit.flagged), -hit.evidence


def _without_echoes(found: list[_Placed]) -> list[_Placed]:
    """Drop what is only a stronger finding read backwards, at a longer step, or through other channels."""

    def strength(placed: _Placed) -> tuple[int, float]:
        tier, within = _rank(placed)
        return min(tier, _TEXTS), within

    texts = [placed for placed in found if _rank(placed)[0] >= _TEXTS]
    kept: list[_Placed] = []
    covering: list[_Placed] = []
    seen: set[tuple[str, bytes]] = set()
    for placed in sorted(found, key=strength):
        hit = placed.hit
        if (hit.type, hit.data) in seen:
            continue
        if not hit.confirmed and hit.type != "pattern":
            if 4 * sum(_overlap(placed, other) for other in covering) > placed.last - placed.first + 1:
                continue
            if _rank(placed)[0] < _TEXTS and any(_quoted(placed, text) for text in texts):
                continue
        seen.add((hit.type, hit.data))
        kept.append(placed)
        if hit.type != "pattern" and len(covering) < _MOST_COVERING:
            covering.append(placed)
    return kept


def _overlap(weaker: _Placed, stronger: _Placed) -> int:
    """How long a stretch of the path the two share, if they read the same values there."""
    length = min(weaker.last, stronger.last) - max(weaker.first, stronger.first) + 1
    apart = (weaker.first - stronger.first) % gcd(weaker.recipe.step, stronger.recipe.step)
    if length <= 0 or (apart and not stronger.whole):
        return 0
    if weaker.recipe == stronger.recipe:  # A flag or base64 within a text or a file is a finding of its own.
        plain = weaker.hit.type == "txt" and weaker.hit.layers == stronger.hit.layers
        unended = not (stronger.hit.confirmed or stronger.hit.framed or stronger.hit.type == "txt")
        return length * (plain and not unended)
    ours, theirs = (set(re.sub("[li]", "rgb", placed.recipe.channels)) for placed in (weaker, stronger))
    return length * bool(ours & theirs)


def _quoted(file: _Placed, text: _Placed) -> bool:
    """Whether a signature is only a word in a text."""
    inside = text.hit.start + 3 < file.hit.start < text.hit.end - 8 and not file.hit.layers
    return inside and file.recipe == text.recipe


def _finding(placed: _Placed) -> Finding:
    hit = placed.hit
    recipe = replace(placed.recipe, skip=hit.start, length=hit.end - hit.start)
    return Finding(hit.type, hit.data, recipe, hit.preview, hit.confirmed, " ".join(["base64"] * hit.layers))
