"""Readable text and contest flags in streams."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice
from math import log2
from typing import NamedTuple

import numpy as np

from mazeimg.core.picture import Array, Mask
from mazeimg.extracting import evidence
from mazeimg.extracting.finding import Hit
from mazeimg.extracting.previews import preview
from mazeimg.extracting.streams import Batch, Stream

MOST = 32
"""How many findings of one kind a stream may give."""

_SAMPLE = 1024
"""A run is judged by this many of its first bytes."""
_PADDING = 16
"""This many equal bytes are a channel's constant value."""
_SURE = 24
"""The evidence, in bits, of a run that may join the next."""
_ALONE = 8
"""The bits granted to a run that is all that a channel holds."""
_AROUND_FLAG = 64
"""More unreadable characters than this round a flag are noise that happens to be printable."""
_LONG_PADDING = 128
"""A text may itself begin with a rule or an indent, but not one so long."""
_STRAY_BYTES = 2
_FEWEST_CHARACTERS = 3
"""Fewer different ones spell nothing."""
_SHORTEST_FLAG = len("ab{c}") + 1
_LONGEST_NAME = 24

# Weighing a text against its echoes. All are in bits, or are factors on bits.
_ORDER_BY_CHANCE, _CLEAR_ORDER = 6, 8
"""Shuffled letters show as much order as the first. From the second on, the longest text wins."""
_SOME_ORDER_WEIGHT, _ORDER_WEIGHT = 2, 8
"""For any order, and for what exceeds chance."""
_PLAINNESS_WEIGHT = 2
"""For the cost of the recipe and the place."""

# The costs, in bits, of other things that a run may be.
_PRINTABLE_COST = log2(len(range(0x20, 0x7F)))
_NOISE_COST, _RANGE_COST = 16, 24
"""For supposing noise that is all printable, and noise between two values."""
_SHADE_COST = 7
"""For the first value of each further channel of shades."""

# The costs, in bits, of the parts of a flag.
_UNKNOWN_NAME, _KNOWN_NAME, _ODD_CASE = 4, 5, 4
_NAME_CHARACTER, _PREFIX_CHARACTER = 6.0, 6.5
_WORD_CHARACTER, _ODD_CHARACTER = 5.4, 9
_ALNUM_CHARACTER, _ANY_CHARACTER = 6, 6.6
_CAPITALS, _NO_WORDS, _BRACES = 2, 4, 6

_FLAG = rb"\{[^\0-\x1f{}\x7f]{1,200}\}"
_NAME = rb"[A-Za-z][A-Za-z0-9_]{0,23}\Z"
_KNOWN_NAMES = (b"flag", b"FLAG", b"ctf", b"CTF", b"HTB", b"THM", b"key", b"KEY")
_WORD = b"abcdefghijklmnopqrstuvwxyz0123456789_"


class Run(NamedTuple):
    """A stretch of readable bytes."""

    stream: Stream
    start: int
    end: int
    gain: float
    """Its evidence against uniform noise; 0 where it is too weak or too smooth to be text."""
    order: float
    """The evidence that its characters stand in the order of a language."""


def readable(values: Array) -> Mask:
    """The bytes that are printable ASCII, layout, a colour code's escape, or part of valid UTF-8."""
    # Bytes wrap round, so `values - first < count` is one comparison for a range.
    mask: Mask = (values - 0x20 < 0x5F) | (values - ord("\t") < 2) | (values == ord("\r"))
    mask[:-1] |= (values[:-1] == ord("\x1b")) & (values[1:] == ord("["))
    # UTF-8 (RFC 3629) of two, three and four bytes, but no C1 control, overlong form or surrogate.
    lead, second, tail = values[:-3], values[1:-2], values - 0x80 < 0x40
    two = (lead - 0xC2 < 30) & tail[1:-2] & ((lead != 0xC2) | (second >= 0xA0))
    both = tail[1:-2] & tail[2:-1]
    three = (lead - 0xE0 < 16) & both & (lead != 0xED - 13 * (second < 0xA0).view(np.uint8))
    four = (lead == 0xF0) & (second >= 0x90) & both & tail[3:]
    mask[3:] |= four
    three |= four
    mask[2:-1] |= three
    two |= three
    mask[1:-2] |= two
    mask[:-3] |= two
    return mask


def runs(batch: Batch) -> Iterator[Run]:
    """The runs of four readable bytes or more that may be text or hold a flag, judged all at once."""
    values = batch.bytes
    mask = readable(values)
    four = mask[:-3] & mask[1:-2] & mask[2:-1] & mask[3:]
    edges = np.flatnonzero(four[1:] != four[:-1]) + 1
    starts, ends = edges[::2], edges[1::2] + 3
    if not len(starts):
        return
    counted = np.zeros(len(values), bool)
    for shift in range(4):
        counted[shift : len(four) + shift] |= four
    counted[2:] &= (values[2:] != values[1:-1]) | (values[2:] != values[:-2])  # Padding is no evidence.
    places = np.flatnonzero(counted)
    firsts = np.searchsorted(places, starts)
    counts = np.diff(firsts, append=len(places))
    own = values.take(places)
    pairs = own.astype(np.uint16) << 8 | values.take(places - 1)
    pairs[firsts] &= 0xFF00
    cost, order = evidence.text_cost(pairs, firsts)

    owners, offsets = batch.locate(starts)
    choices = np.bincount(owners)[owners] ** (offsets > 0)
    needed = evidence.MARGIN - _ALONE * (choices == 1) + np.log2(choices)
    needed += np.array([stream.cost for stream in batch.streams])[owners]
    smooth = np.full(len(starts), np.inf)
    strides = np.array([stream.stride for stream in batch.streams])[owners]
    for lag in {1, *(stream.stride for stream in batch.streams)}:
        steps = np.abs(own.astype(np.int16) - values.take(places - lag))
        for early in range(lag):
            steps[(firsts + early)[counts > early]] = 0
        mean = np.add.reduceat(steps, firsts, dtype=np.int64) / np.maximum(counts - lag, 1)
        as_shades = evidence.smooth_cost(mean, counts - lag + 1) + _SHADE_COST * (lag - 1)
        smooth = np.where(
            ((strides == lag) | (lag == 1)) & (counts > lag), np.minimum(smooth, as_shades), smooth
        )
    gain = np.where((8 * counts - cost >= needed) & (cost < smooth), 8 * counts - cost, 0)
    braces = np.logical_or.reduceat(own == ord("{"), firsts) & np.logical_or.reduceat(own == ord("}"), firsts)
    for k in np.flatnonzero((gain > 0) | (braces & (ends - starts >= _SHORTEST_FLAG))).tolist():
        start = int(offsets[k])
        yield Run(batch.streams[owners[k]], start, start + int(ends[k] - starts[k]), gain[k], order[k])


def joined(found: Iterator[Run]) -> Iterator[Run]:
    """Runs of text that only a stray byte or two divide, as in Latin-1, become one."""
    last = None
    for run in found:
        if (
            last
            and last.stream is run.stream
            and run.start - last.end <= _STRAY_BYTES
            and min(last.gain, run.gain) >= _SURE
        ):
            last = last._replace(end=run.end, gain=last.gain + run.gain, order=last.order + run.order)
            continue
        if last:
            yield last
        last = run
    if last:
        yield last


def trimmed(run: Run) -> Run:
    """Without the channel's constant value, where that is a readable character too."""
    data = run.stream.data
    content = data[run.start : run.end]
    before = len(content) - len(content.lstrip(content[:1])) if run.start == 0 else 0
    after = len(content) - len(content.rstrip(content[-1:])) if run.end == len(data) else 0
    after *= after >= _PADDING
    before *= before >= _LONG_PADDING or (before > 1 and after > 0 and content[0] == content[-1])
    if not (before or after) or before == len(content):
        return run
    inner, padding = content[before : len(content) - after], content[-1:] if after else content[:1]
    if after and (inner[-1:] + padding).isalnum():
        after -= 2  # The text's last word may end in that character.
    share = 1 - inner.count(padding) / max(len(inner), 1)
    return Run(run.stream, run.start + before, run.end - after, run.gain * share, run.order * share)


def hits(run: Run) -> list[Hit]:
    """The run as a text, if it is one, and the flags in it."""
    stream, start, end = run[:3]
    content = stream.data[start:end]
    wordy = run.gain > 0 and _surplus(stream, start, end) >= 0
    flags = list(islice(_flags(stream, start, end, wordy), MOST))
    if not wordy and not (flags and run.gain > 0 and len(content) < _AROUND_FLAG + len(flags[0].data)):
        return flags
    weight = _weight(run) + max((flag.evidence for flag in flags), default=0)
    bare = bool(flags) and content.strip() == flags[0].data
    whole = Hit(start, end, "flag" if bare else "txt", content, preview(content), weight, flagged=bool(flags))
    return [whole, *flags[bare:]]


def _weight(run: Run) -> float:
    """What decides between a text and its echoes: itself backwards, thinned out, or shuffled into another.

    The order of its letters counts most. Where that says nothing, as in a hash, the longer and plainer wins.
    """
    stream, length = run.stream, run.end - run.start
    body = stream.data[run.start : run.end][_PADDING:-_PADDING]
    period = body.find(body[:_PADDING], 1)
    if 0 < period <= len(body) / 2 and body.startswith(body[period:]):  # Repeating adds no order.
        run = run._replace(order=run.order * period / length)
    weight = (
        run.gain
        + _SOME_ORDER_WEIGHT * max(run.order, 0)
        + _ORDER_WEIGHT * max(run.order - _ORDER_BY_CHANCE, 0)
    )
    weight += min(length, run.gain) - _PLAINNESS_WEIGHT * evidence.needed(stream, run.start)
    weight += 8 * length * (run.order > _CLEAR_ORDER)
    # Read backwards, a text in several channels keeps much of its order, and lies at the far end of the path.
    backwards = len(stream.recipe.channels) > 1 and run.start > len(stream.data) - run.end
    return float(weight - _SURE * backwards - _SURE / 2 * (stream.recipe.channels == "bgr"))


def _surplus(stream: Stream, start: int, end: int) -> float:
    """By how many bits a run beats chance, given the rest of its stream. What repeats counts once."""
    content = stream.data[start : min(end, start + _SAMPLE)]
    if len(set(content)) < _FEWEST_CHARACTERS:
        return -1
    contexts = {content[max(at - 2, 0) : at + 1]: at for at in reversed(range(len(content)))}
    novel = np.array(sorted(contexts.values()))
    values = np.frombuffer(b"\0" + content, np.uint8)
    own = values[novel + 1]
    cost = evidence.text_cost(own.astype(np.uint16) << 8 | values[novel], np.zeros(1, int))[0][0]
    chance = evidence.surprise(stream, start, end, start + novel)
    rest = stream.data[:start] + stream.data[end:]
    if len(rest) < end - start:  # There is little to compare with, so the run may be the noise itself.
        span = int(own.max()) - int(own.min()) + 1
        chance = min(chance, _RANGE_COST + len(own) * log2(span))
        chance = min(chance, _NOISE_COST + len(own) * _PRINTABLE_COST) if content.isascii() else chance
    alone = len(rest) >= _PADDING and not rest.lstrip(rest[:1])
    return float(chance - cost + _ALONE * alone - evidence.needed(stream, start))


def _flags(stream: Stream, start: int, end: int, in_text: bool) -> Iterator[Hit]:
    data = stream.data
    if data.find(b"{", start, end) < 0:
        return
    least = evidence.MARGIN + stream.cost
    name_of = re.compile(_NAME).search
    for body in re.compile(_FLAG).finditer(data, start, end):
        name = name_of(data, max(start, body.start() - _LONGEST_NAME), body.start())
        if name is None or len(name[0]) < 2:
            continue
        at = name.start()
        around = end - start - (body.end() - at)
        amid_noise = not in_text and (around > _AROUND_FLAG or (around > 0 and end - start == len(data)))
        if amid_noise and name[0].lower().endswith(b"flag"):
            at = body.start() - len("flag")
        flag = data[at : body.end()]
        cost = _flag_cost(data[at : body.start()], body[0][1:-1])
        bound = len(flag) * (_PRINTABLE_COST if amid_noise else 8)
        if bound - cost < least:
            continue
        values = np.frombuffer(flag, np.uint8).astype(int)
        if evidence.smooth_cost(np.abs(np.diff(values)).mean(), len(flag)) < cost:
            continue
        chance = bound if in_text else min(bound, evidence.surprise(stream, at, body.end()))
        if re.search(rb"(?:flag|FLAG|CTF)\{", flag):  # However much its surroundings are like it.
            chance = max(chance, len(flag) * _PRINTABLE_COST)
        surplus = chance - cost - (least if in_text else evidence.needed(stream, at))
        if surplus >= 0:
            yield Hit(at, body.end(), "flag", flag, preview(flag), surplus, flagged=True)


def _flag_cost(name: bytes, body: bytes) -> float:
    """The cost of `name{body}` among flags, which are mostly words, digits and underscores."""
    known = re.search(b"|".join(_KNOWN_NAMES), name, re.IGNORECASE)
    naming = _UNKNOWN_NAME + _NAME_CHARACTER * len(name)
    if known:
        naming = _KNOWN_NAME + _PREFIX_CHARACTER * (len(name) - len(known[0]))
        naming += _ODD_CASE * (known[0] not in _KNOWN_NAMES)
    each = _ALNUM_CHARACTER if body.replace(b"_", b"").isalnum() else _ANY_CHARACTER
    content = min(_as_words(body), _CAPITALS + _as_words(body.swapcase()), _NO_WORDS + each * len(body))
    return naming + content + _BRACES


def _as_words(body: bytes) -> float:
    odd = len(body.translate(None, _WORD))
    return _WORD_CHARACTER * (len(body) - odd) + _ODD_CHARACTER * odd
