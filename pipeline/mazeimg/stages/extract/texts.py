"""Readable text and contest flags in streams."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice
from math import log2
from typing import NamedTuple

import numpy as np

from mazeimg.picture import Array, Mask
from mazeimg.stages.extract import evidence
from mazeimg.stages.extract.finding import Hit, preview
from mazeimg.stages.extract.streams import Batch, Stream

MOST = 32
"""How many findings of one kind a stream may give."""

_SAMPLE = 1024
_PADDING = 16
_SURE = 24
_ORDER_WEIGHT = 8
_ALONE = 8
_FLAG = rb"\{[^\0-\x1f{}\x7f]{1,200}\}"
_NAME = rb"[A-Za-z][A-Za-z0-9_]{0,23}\Z"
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
    mask: Mask = (values - 32 < 95) | (values - 9 < 2) | (values == 13)
    mask[:-1] |= (values[:-1] == 27) & (values[1:] == ord("["))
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
    """The runs of four readable bytes or more that may be text or hold a flag, judged in whole-array steps."""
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
        as_shades = evidence.smooth_cost(mean, counts - lag + 1) + 7 * (lag - 1)
        smooth = np.where(
            ((strides == lag) | (lag == 1)) & (counts > lag), np.minimum(smooth, as_shades), smooth
        )
    gain = np.where((8 * counts - cost >= needed) & (cost < smooth), 8 * counts - cost, 0)
    braces = np.logical_or.reduceat(own == ord("{"), firsts) & np.logical_or.reduceat(own == ord("}"), firsts)
    for k in np.flatnonzero((gain > 0) | (braces & (ends - starts > 5))).tolist():
        start = int(offsets[k])
        yield Run(batch.streams[owners[k]], start, start + int(ends[k] - starts[k]), gain[k], order[k])


def joined(found: Iterator[Run]) -> Iterator[Run]:
    """Runs of text that only a stray byte or two divide, as in Latin-1, become one."""
    last = None
    for run in found:
        if (
            last
            and last.stream is run.stream
            and run.start - last.end <= 2
            and min(last.gain, run.gain) >= _SURE
        ):
            last = last._replace(end=run.end, gain=last.gain + run.gain, order=last.order + run.order)
            continue
        if last:
            yield last
        last = run
    if last:
        yield last


def hits(run: Run) -> list[Hit]:
    """The run as a text, if it is one, and the flags in it."""
    stream = run.stream
    start, end = _without_padding(stream.data, run.start, run.end)
    content = stream.data[start:end]
    wordy = run.gain > 0 and _surplus(stream, start, end) >= 0
    found = list(islice(_flags(stream, start, end, wordy), MOST))
    if found and content.strip() == found[0].data:
        return [found[0]._replace(start=start, end=end, data=content, evidence=_weight(run, found))]
    if wordy or (found and run.gain > 0 and len(content) < _SAMPLE):
        found.insert(
            0, Hit(start, end, "txt", content, preview(content), _weight(run, found), flagged=bool(found))
        )
    return found


def _weight(run: Run, flags: list[Hit]) -> float:
    """Order counts most: it tells a text from itself backwards, thinned out, or shuffled into another."""
    flagged = max((flag.evidence for flag in flags), default=0)
    search = evidence.needed(run.stream, run.start)
    return float(run.gain + _ORDER_WEIGHT * max(run.order - 4, 0) - search + flagged)


def _without_padding(data: bytes, start: int, end: int) -> tuple[int, int]:
    """Drop the channel's constant value, where that is a readable character too."""
    content = data[start:end]
    before = len(content) - len(content.lstrip(content[:1])) if start == 0 else 0
    after = len(content) - len(content.rstrip(content[-1:])) if end == len(data) else 0
    padded = after >= _PADDING
    if before >= 8 * _PADDING or (before > 1 and padded and content[0] == content[-1]):
        start += before
    return start, max(end - after * padded, start)


def _surplus(stream: Stream, start: int, end: int) -> float:
    """By how many bits a run beats chance, given the rest of its stream. What repeats counts once."""
    content = stream.data[start : min(end, start + _SAMPLE)]
    if len(set(content)) < 3:
        return -1
    contexts = {content[max(at - 2, 0) : at + 1]: at for at in reversed(range(len(content)))}
    novel = np.array(sorted(contexts.values()))
    values = np.frombuffer(b"\0" + content, np.uint8)
    own = values[novel + 1]
    cost = evidence.text_cost(own.astype(np.uint16) << 8 | values[novel], np.zeros(1, int))[0][0]
    chance = evidence.surprise(stream, start, end, start + novel)
    rest = stream.data[:start] + stream.data[end:]
    if len(rest) < end - start:  # There is little to compare with, so the run may be the noise itself.
        chance = min(chance, _ALONE + _SURE / 2 + len(own) * log2(int(own.max()) - int(own.min()) + 1))
    alone = len(rest) >= _PADDING and not rest.lstrip(rest[:1]) and stream.recipe.bits is None
    return float(chance - cost + _ALONE * alone - evidence.needed(stream, start))


def _flags(stream: Stream, start: int, end: int, in_text: bool) -> Iterator[Hit]:
    data = stream.data
    if data.find(b"{", start, end) < 0:
        return
    least = evidence.MARGIN + stream.cost
    name_of = re.compile(_NAME).search
    for body in re.compile(_FLAG).finditer(data, start, end):
        name = name_of(data, max(start, body.start() - 24), body.start())
        if name is None or len(name[0]) < 2:
            continue
        flag, at = name[0] + body[0], name.start()
        cost = _flag_cost(name[0], body[0][1:-1])
        if (8 if end - start < _SAMPLE else 7) * len(flag) - cost < least:
            continue
        values = np.frombuffer(flag, np.uint8).astype(int)
        if evidence.smooth_cost(np.abs(np.diff(values)).mean(), len(flag)) < cost:
            continue
        chance = 8 * len(flag) if in_text else evidence.surprise(stream, at, body.end())
        if not in_text and end - start > len(flag) + 8 * _PADDING:
            chance = min(chance, len(flag) * log2(95))
        surplus = chance - cost - (least if in_text else evidence.needed(stream, at))
        if surplus >= 0:
            yield Hit(at, body.end(), "flag", flag, preview(flag), surplus, flagged=True)


def _flag_cost(name: bytes, body: bytes) -> float:
    """The cost of `name{body}` among flags, which are mostly words, digits and underscores."""
    known = re.search(rb"(?i)flag|ctf|htb|thm|key", name)
    naming = 4 + 6.5 * (len(name) - len(known[0])) if known else 4 + 6 * len(name)
    odd = body.translate(None, _WORD)
    as_words = 5.4 * (len(body) - len(odd)) + 9 * len(odd)
    as_capitals = 2 + 5.4 * len(body) + 3.6 * len(body.swapcase().translate(None, _WORD))
    as_any = 4 + (6 if body.replace(b"_", b"").isalnum() else 6.6) * len(body)
    return naming + min(as_words, as_capitals, as_any) + 6
