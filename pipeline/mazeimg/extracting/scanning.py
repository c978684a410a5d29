"""Scan: try many recipes along a path, and rank what they find."""

from __future__ import annotations

import re
from collections.abc import Iterable
from enum import IntEnum
from math import gcd
from typing import Any, NamedTuple

import numpy as np

from mazeimg.core.errors import UsageError, memory_guard
from mazeimg.core.picture import Array, Picture
from mazeimg.extracting import frame
from mazeimg.extracting.finding import Finding, Findings, Hit
from mazeimg.extracting.recipe import Recipe, along, as_path, has_codes, is_spelled
from mazeimg.extracting.streams import Streams, batches, is_plain
from mazeimg.loading import Source, load

Pattern = str | bytes | re.Pattern[str] | re.Pattern[bytes]

_MOST_COVERING = 256
"""Only so many of the strongest findings can explain others away, which bounds the comparisons."""
_ECHO_SHARE = 1 / 4
"""A finding that shares more of its points with stronger ones is their echo."""
_WORDS_BEFORE, _WORDS_AFTER = 3, 8
"""A signature with more bytes of text than these before and after its start is a word in that text."""
_DEEPEST = 16


class _Tier(IntEnum):
    """The kinds of finding, best first."""

    WHOLE_FRAME, CONFIRMED, PATTERN, OTHER_FILE, FLAG, TEXT = range(6)


class _Placed(NamedTuple):
    """A hit with its recipe, and the first and the last point that it was read from."""

    hit: Hit
    recipe: Recipe
    first: int
    last: int
    whole: bool = False
    """Whether it is an intact frame at the start of its stream, as `hide` writes it."""


class Walk(NamedTuple):
    """Points to scan, and the flags that make `extract` read them instead of the path."""

    points: Array
    by_cell: bool = False
    centerline: bool = False


def scan(
    picture: Source,
    path: Any,
    *,
    wide: bool = False,
    patterns: Iterable[Pattern] = (),
    centerline: bool = False,
) -> Findings:
    """What is hidden along a path or after the picture's own end, as a list of `Finding`, best first.

    picture: whatever `load` takes.
    path: an `(N, 2)` array of `x, y`, such as `search` gives. Any points will do.
    wide: try more channel orders, bit counts and steps, and every single bit plane.
    patterns: regular expressions, matched against the bytes of every stream.
    centerline: read only along the middle of the corridors. Without it, an enlarged maze is read both ways.

    Each finding has its `type`, its `data`, and the `flags` with which `mazeimg extract` reads it.
    Raises UsageError for a point outside the picture, or a pattern that is no regular expression.

    >>> import numpy as np
    >>> row = np.frombuffer(b"flag{a_short_walk}", np.uint8)[None, ::-1]
    >>> findings = scan(row, [(x, 0) for x in range(18)])
    >>> findings
    [<Finding: flag, 18 bytes: flag{a_short_walk}>]
    >>> findings[0].data, findings[0].flags
    (b'flag{a_short_walk}', '--channels l --reverse')
    """
    from mazeimg.extracting.centerline import of_path

    compiled, loaded = compile_patterns(patterns), load(picture)
    points = as_path(path, loaded)
    middle = Walk(of_path(loaded, points, insist=centerline), centerline=True)
    return everything(loaded, [middle] if centerline else [Walk(points), middle], wide, compiled)


def everything(
    picture: Picture, walks: list[Walk], wide: bool, patterns: list[re.Pattern[bytes]]
) -> Findings:
    """The findings of all the walks, and those after the picture's end. Of two alike, the first is kept."""
    from mazeimg.extracting import trailing

    if walks and (spelled := _spelled(picture, walks[0], patterns)) is not None:
        return Findings(spelled)
    found: list[tuple[_Placed, Walk]] = []
    for k, walk in enumerate(walks):
        if not any(np.array_equal(walk.points, other.points) for other in walks[:k]):
            new = _search(picture, walk.points, wide, patterns, only_best=False)
            new = [placed for placed in new if not _is_part(placed, (old for old, _ in found))]
            found = [pair for pair in found if not _is_part(pair[0], new)] + [(each, walk) for each in new]
    along_path = [_finding(*pair) for pair in sorted(found, key=lambda pair: _rank(pair[0]))]
    with memory_guard():
        every = along_path + trailing.findings(picture, patterns)
    return Findings(sorted(every, key=lambda finding: not finding.confirmed))


def _is_part(placed: _Placed, others: Iterable[_Placed]) -> bool:
    return any(placed.hit.type == other.hit.type and placed.hit.data in other.hit.data for other in others)


def best(picture: Picture, walk: Walk) -> Finding | None:
    """The first finding along a walk, without the streams that can't beat what has been found."""
    if (spelled := _spelled(picture, walk, [])) is not None:
        return next(iter(spelled), None)
    found = _search(picture, walk.points, False, [], only_best=True)
    return _finding(found[0], walk) if found else None


def _spelled(picture: Picture, walk: Walk, patterns: list[re.Pattern[bytes]]) -> list[Finding] | None:
    """The findings in a typed grid's characters. None for pixels, and for numbers, which are like greys."""
    if picture.typed is None or not is_spelled(picture) or has_codes(picture.typed):
        return None
    from mazeimg.extracting import symbols

    return symbols.findings(picture.typed, walk.points, patterns)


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
    picture: Picture, points: Array, wide: bool, patterns: list[re.Pattern[bytes]], only_best: bool
) -> list[_Placed]:
    row = along(picture, points)
    if is_plain(row):
        return []

    from mazeimg.extracting import recognising
    from mazeimg.extracting.filetypes import carving

    with memory_guard():
        streams, recogniser = Streams(row, wide), recognising.Recogniser(patterns)
        found: list[_Placed] = []
        for stream in streams.beginning_with(frame.MAGIC):
            if (hit := carving.framed(stream.data, 0, recogniser.budget)) and hit.confirmed:
                # The noise that `hide` adds is drawn from the payload, so its echoes fill the whole path.
                found.append(_Placed(hit, stream.recipe, 0, streams.points - 1, whole=True))
                if only_best:
                    return found
                break
        for batch in batches(streams):
            for stream, hit in recogniser.hits(batch):
                found.append(_place(hit, stream.recipe, streams))
                if hit.confirmed and only_best:
                    streams.shortest = recogniser.least = max(streams.shortest, len(hit.data))
        return sorted(_without_echoes(found), key=_rank)


def _place(hit: Hit, recipe: Recipe, streams: Streams) -> _Placed:
    width = len(recipe.channels) * len(recipe.planes(streams.depth))
    first, last = (
        recipe.offset + bit // width * recipe.step
        for bit in (8 * hit.start, max(8 * hit.end - 1, 8 * hit.start))
    )
    if recipe.reverse:
        first, last = streams.points - 1 - last, streams.points - 1 - first
    return _Placed(hit, recipe, first, last)


def _rank(placed: _Placed) -> tuple[_Tier, float]:
    """Within a tier, files go by size and texts by their evidence."""
    hit = placed.hit
    if hit.confirmed:
        return (_Tier.WHOLE_FRAME, 0) if placed.whole else (_Tier.CONFIRMED, -len(hit.data))
    if hit.type == "pattern":
        return _Tier.PATTERN, -len(hit.data)
    if hit.framed or hit.type not in ("txt", "flag"):
        return _Tier.OTHER_FILE, -len(hit.data)
    return _Tier.FLAG if hit.flagged else _Tier.TEXT, -hit.evidence


def _without_echoes(found: list[_Placed]) -> list[_Placed]:
    """Drop what is only a stronger finding read backwards, at a longer step, or through other channels."""

    def strength(placed: _Placed) -> tuple[int, float]:
        tier, within = _rank(placed)
        return min(tier, _Tier.FLAG), within

    texts = [placed for placed in found if _rank(placed)[0] >= _Tier.FLAG]
    kept: list[_Placed] = []
    covering: list[_Placed] = []
    seen: set[tuple[str, bytes]] = set()
    for placed in sorted(found, key=strength):
        hit = placed.hit
        if (hit.type, hit.data) in seen:
            continue
        if not hit.confirmed and hit.type != "pattern":
            shared = sum(_overlap(placed, other) for other in covering)
            if shared > _ECHO_SHARE * (placed.last - placed.first + 1):
                continue
            if _rank(placed)[0] < _Tier.FLAG and any(_quoted(placed, text) for text in texts):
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
    if (
        set(weaker.recipe.planes(_DEEPEST)).isdisjoint(stronger.recipe.planes(_DEEPEST))
        and not stronger.whole
    ):
        return 0
    ours, theirs = (set(re.sub("[li]", "rgb", placed.recipe.channels)) for placed in (weaker, stronger))
    return length * bool(ours & theirs)


def _quoted(file: _Placed, text: _Placed) -> bool:
    """Whether a signature is only a word in a text."""
    inside = text.hit.start + _WORDS_BEFORE < file.hit.start < text.hit.end - _WORDS_AFTER
    return inside and not file.hit.layers and file.recipe == text.recipe


def _finding(placed: _Placed, walk: Walk) -> Finding:
    return Finding.of(placed.hit, placed.recipe, by_cell=walk.by_cell, centerline=walk.centerline)
