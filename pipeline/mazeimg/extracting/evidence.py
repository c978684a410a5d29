"""How much, in bits, some bytes speak for text or a signature rather than for chance.

A model gives bytes a cost: minus the logarithm of their probability. Evidence is the cost under the best
model of noise less the cost under the model of text. Noise shows E bits of it about once in 2**E tries, so
a finding needs the bits that name its recipe and its place, and MARGIN more.
"""

from __future__ import annotations

import re
import string
from functools import cache
from math import e, log2
from typing import Any

import numpy as np

from mazeimg.core.picture import Array
from mazeimg.extracting.recipe import MIRRORED, Recipe
from mazeimg.extracting.streams import Stream

MARGIN = 10
"""So that a scan of noise finds something about once in a thousand."""
ANY_RECIPE = Recipe()
_WINDOW = 2048
"""So many bytes on either side of a finding say what its stream is like."""
_SMOOTH = 22
"""Values whose mean step is smaller are shades. Uniform noise has 64."""
_MOVING = 1 / 20
"""Where fewer of the steps are not zero, the values are a constant, and no shades."""
_SHADES_COST = 14
"""The bits for the first shade, and for how fast they wander."""
_RARELY = 0.01
"""Per thousand, for what never occurs in text, so that no cost is infinite."""

# Letters a to z in English, per thousand, and the pairs that are far commoner than their letters suggest.
_LETTERS = (
    80, 15, 30, 40, 120, 22, 20, 52, 72, 3, 9, 42, 26,
    70, 76, 20, 2, 61, 65, 90, 29, 11, 20, 4, 20, 3,
)  # fmt: skip
_PAIRS = (
    "th he in er an re on at en nd ti es or te of ed is it al ar st to nt ng se ha as ou io le ve co me de "
    "hi ri ro ic ne ea ra ce li ch ll be ma si om ur ca el ta la ns di fo ho pe ec pr no ct us ac ot il tr "
    "ly nc et ut ss so rs un lo wa ge ie wh ee wi em ad ol rt po we na ul ni ts mo ow pa im mi ai sh ir su "
    "id os iv am fi ci vi pl ig tu ev ld ry mp fe bl ab gh ty op wo sa ay ex ke fr oo av ag if ap gr od bo "
    "sp rd do uc bu ov by rm ep tt oc fa cu ck qu yo fl ze my up go _t _a _o _i _s _w _c _b _p _f _m _h _y "
    "e_ s_ d_ t_ n_ y_ r_ f_ o_ g_ ._ ,_ :_ !_ ?_ "
)
_COMMON = 6
"""How many times commoner those pairs are."""
# The kinds of byte, and how often (per thousand) each follows each.
_KINDS = (
    string.ascii_lowercase.encode(),
    string.ascii_uppercase.encode(),
    string.digits.encode(),
    b" \n\r\t",
    string.punctuation.encode() + b"\x1b",
    bytes(range(0xC2, 0xF5)),
    bytes(range(0x80, 0xC0)),
)
_FOLLOWS = (
    (760, 8, 12, 160, 50, 10, 0),
    (440, 400, 20, 90, 45, 5, 0),
    (150, 50, 450, 170, 175, 5, 0),
    (680, 130, 45, 60, 45, 40, 0),
    (260, 90, 90, 400, 150, 10, 0),
    (0, 0, 0, 0, 0, 0, 1000),
    (70, 3, 3, 90, 24, 440, 370),
)
_SHARES = (620, 130, 50, 100, 50, 50, 50)
"""How often, per thousand, each kind begins a text."""
# The bytes that are so many times commoner than the rest of their kind.
_USUAL = {
    b" ": 40,
    b"\n": 4,
    b".,": 20,
    b"-_'\"!?:/{}()=": 5,
    b"\xc3\xd0\xd1": 20,
    b"\xce\xcf\xd7\xd8\xd9": 4,
}
_USUAL |= {bytes([*range(0xE0, 0xEA), 0xEF, 0xF0]): 6}

# Text that is not language: each of its characters is as likely as any other of its alphabet.
_BASE64 = (string.ascii_letters + string.digits + "+/=\r\n").encode()
ALPHABETS = (
    b"01 \n",
    b".-/ \n",
    string.digits.encode(),
    b"0123456789abcdef",
    b"0123456789ABCDEF",
    (string.ascii_uppercase + "234567=").encode(),
    _BASE64,
    string.printable.encode(),
)
_ALPHABET_COST = 7
"""The bits for saying that a text is no language, and which alphabet it has."""
_FRINGE = 3
"""So many readable bytes at either end of a text may be noise."""
_STRAY_COST = 7
"""For a character beside base64, such as the noise that follows it."""


@cache
def language() -> tuple[Array, Array]:
    """For a pair as `Batch.pairs` has it: its second byte's cost in text, and what the first saves of it."""
    kinds, weights = np.full(256, len(_KINDS)), np.ones(256)
    weights[list(_KINDS[0])] = weights[list(_KINDS[1])] = _LETTERS
    for members, weight in _USUAL.items():
        weights[list(members)] = weight
    for kind, members in enumerate(_KINDS):
        kinds[list(members)] = kind
        weights[list(members)] /= weights[list(members)].sum()
    shares = np.array([*_SHARES, _RARELY])
    follows = np.vstack([np.pad(_FOLLOWS, ((0, 0), (0, 1))) + _RARELY, shares])
    odds = (follows[:, kinds] * weights / 1000).T.astype(np.float32)[:, kinds]
    pairs = " ".join([_PAIRS, _PAIRS.upper(), *map(str.capitalize, _PAIRS.split())])
    first, second = (
        np.frombuffer("".join(pairs.split()).replace("_", " ").encode(), np.uint8).reshape(-1, 2).T
    )
    favour = np.ones((256, 256), np.float32)
    favour[second, first] = _COMMON
    for rows in map(list, _KINDS):  # Common pairs gain at the cost of their own kind, not of the others.
        favour[rows] /= (favour[rows] * weights[rows, None]).sum(axis=0)
    return -np.log2(odds * favour).ravel(), np.log2(favour).ravel()


@cache
def alphabets() -> tuple[Array, Array]:
    """For a byte, a bit for each alphabet that has it; for such a set of bits, a character's cost."""
    member, costs = np.zeros(256, np.uint8), np.full(1 << len(ALPHABETS), np.inf)
    for bit, alphabet in reversed(list(enumerate(ALPHABETS))):
        member[list(alphabet)] |= 1 << bit
        costs[np.arange(len(costs)) & (1 << bit) > 0] = log2(len(alphabet))
    return member, costs


def text_cost(pairs: Array, starts: Array) -> tuple[Array, Array]:
    """For each run of pairs: the cost of its second bytes as text, and what their order alone saves."""
    following, saved = language()
    member, flat = alphabets()
    values, counts = pairs >> 8, np.diff(starts, append=len(pairs))
    spoken = np.add.reduceat(following.take(pairs), starts)
    members, base64 = member.take(values), 1 << ALPHABETS.index(_BASE64)
    strays = np.add.reduceat(members & base64 == 0, starts, dtype=np.int32)
    coded = np.minimum(
        flat[np.bitwise_and.reduceat(members, starts)] * counts, flat[base64] * counts + _STRAY_COST * strays
    )
    long = np.flatnonzero(counts > 4 * _FRINGE)
    if len(long):  # Noise at its ends doesn't take a text out of its alphabet.
        inner = np.column_stack([starts[long] + _FRINGE, starts[long] + counts[long] - _FRINGE]).ravel()
        each = flat[np.bitwise_and.reduceat(members, inner)[::2]]
        coded[long] = np.minimum(coded[long], each * (counts[long] - 2 * _FRINGE) + 2 * _FRINGE * 8)
    coded += _ALPHABET_COST
    return np.minimum(spoken, coded), np.add.reduceat(saved.take(pairs), starts)


def smooth_cost(mean_step: Any, count: Any) -> Any:
    """The cost of `count` values that wander by `mean_step`, as the shades of a picture do."""
    return _SHADES_COST + (count - 1) * np.log2(1 + 2 * e * mean_step)


def surprise(stream: Stream, start: int, end: int, chosen: Array | None = None) -> float:
    """The cost of these bytes, or of the `chosen` among them, as more of what surrounds them.

    It is the least of these: as uniform noise, by the values around, by the steps between those values, and,
    among shades, as shades of any smoothness.
    """
    values = np.frombuffer(stream.data, np.uint8)
    places = np.arange(start, end) if chosen is None else chosen
    around = values[max(start - _WINDOW, 0) : start], values[end : end + _WINDOW]
    costs = [8.0 * len(places), _cost(values[places], np.concatenate(around))]
    for lag in {1, stream.stride}:
        steps = np.concatenate([side[lag:] - side[:-lag] for side in around])
        later = places[places >= start + lag]
        own, first = values[later] - values[later - lag], 8 * (len(places) - len(later))
        costs.append(first + _cost(own, steps))
        if len(own) and np.count_nonzero(steps) > _MOVING * len(steps) and _mean_step(steps) < _SMOOTH:
            costs.append(first - 8 + float(smooth_cost(_mean_step(own), len(own) + 1)))
    if stream.recipe.bits == 4:
        costs.append(len(places) * _as_nibbles(stream, start, min(end, start + _WINDOW)))
    return min(costs)


def _as_nibbles(stream: Stream, start: int, end: int) -> float:
    """The cost of a byte as the low halves of two shades, which spell such runs as `DDEUUfff`."""
    data, lag = stream.data[start:end], len(stream.recipe.channels)
    values = np.frombuffer(data.translate(MIRRORED) if stream.recipe.bit_order == "lsb" else data, np.uint8)
    nibbles = np.column_stack([values >> 4, values & 15]).ravel() << 4
    if len(nibbles) <= lag:
        return 8
    return float(smooth_cost(_mean_step(nibbles[lag:] - nibbles[:-lag]) / 16, len(nibbles))) / len(values)


def _mean_step(steps: Array) -> float:
    return float(np.minimum(steps, -steps).mean())


def _cost(values: Array, examples: Array) -> float:
    counts = np.bincount(examples, minlength=256) + 1.0
    return float(np.log2(counts.sum() / counts[values]).sum())


def needed(stream: Stream, start: int) -> float:
    """The evidence that a finding at `start` needs. It can begin only where the stream changes."""
    if start == 0:
        return MARGIN + stream.cost
    values = np.frombuffer(stream.data, np.uint8)
    return MARGIN + stream.cost + log2(1 + np.count_nonzero(values[1:] != values[:-1]))


def is_text(data: bytes) -> bool:
    """Whether all of it is UTF-8, with no control characters but those of layout and colour."""
    try:
        data.decode()
    except UnicodeDecodeError:
        return False
    return bool(data) and re.search(rb"[\0-\x08\x0e-\x1a\x1c-\x1f\x7f]", data) is None
