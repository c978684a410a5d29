"""The recipes that a scan tries, and the streams of bytes that they give."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import accumulate, permutations
from math import gcd, log2
from typing import NamedTuple

import numpy as np

from mazeimg.core.picture import Array, Picture
from mazeimg.extracting.recipe import MIRRORED, Recipe, columns, has_index, pack, read

CHANNELS = ("rgb", "r", "g", "b", "a", "l", "i", "bgr", "rgba")
BITS = (None, 4, 2, 1)
STEPS = (1, 2, 3, 4)

_WIDE_CHANNELS = (
    *("".join(order) for count in (2, 3) for order in permutations("rgb", count)),
    *("argb", "abgr", "bgra", "la"),
)
_WIDE_BITS = (8, 7, 6, 5, 3)
_WIDE_STEPS = (5, 6, 7, 8)
_FEW_CHANGES = 10
"""Markers, and a line or two that crosses the path, change its colour no more often."""
_MOST_CHANNELS = 4
_BATCH_BYTES = 3 << 17
"""A batch and the arrays made from it fit a processor's cache."""

# What it takes to name a recipe, in bits. A choice that people make once in 2**N costs N.
_WIDE_COST = 5
"""For each part of a recipe that only `--all` tries."""
_WHOLE_COST, _LOW_BITS_COST = 1, 2.6
"""Half of all recipes take whole values, and the three counts of low bits share the rest."""
_FORWARD_COST, _REVERSE_COST = 0.6, 1.6
_MSB_COST, _LSB_COST = 0.4, 2
_STEP_COST = 1
"""Half take every point, and the longer steps and their offsets share the rest."""
_SHIFT_COST = 3
"""For one of the eight bits at which a byte may begin."""


class Stream(NamedTuple):
    data: bytes
    recipe: Recipe
    cost: float = 0
    """The bits that it takes to name this recipe among those tried; plain recipes take fewer."""
    stride: int = 1
    """How many bytes apart the values of one channel lie."""


class Batch:
    """Streams laid end to end, so that NumPy searches many short ones in one step."""

    _GAP = bytes(4)

    def __init__(self, streams: list[Stream]) -> None:
        self.streams = streams
        self.bytes = np.frombuffer(self._GAP.join([b"", *(stream.data for stream in streams), b""]), np.uint8)
        sizes = (len(stream.data) + len(self._GAP) for stream in streams[:-1])
        self.starts = np.array(list(accumulate(sizes, initial=len(self._GAP))))

    def locate(self, positions: Array) -> tuple[Array, Array]:
        """The stream of each position in `bytes`, and the position in that stream."""
        owners = np.maximum(np.searchsorted(self.starts, positions, "right") - 1, 0)
        return owners, positions - self.starts[owners]

    def may_hold_ascii(self, length: int) -> bool:
        """False where there is surely no run of so many ASCII bytes."""
        block = max(length // 2, 1)
        blocks = self.bytes[: len(self.bytes) // block * block].reshape(-1, block)
        return bool((blocks.max(axis=1) < 128).any())

    def pairs(self) -> Array:
        """Every byte with the next as one number, the first in the low half."""
        return np.ndarray(len(self.bytes) - 1, "<u2", self.bytes, strides=(1,))


def batches(streams: Iterable[Stream]) -> Iterator[Batch]:
    waiting, size = [], 0
    for stream in streams:
        waiting.append(stream)
        size += len(stream.data)
        if size >= _BATCH_BYTES:
            yield Batch(waiting)
            waiting, size = [], 0
    if waiting:
        yield Batch(waiting)


def is_plain(row: Picture) -> bool:
    """Whether the path has one colour, but for a few patches such as markers.

    The shortest data changes colour more often, or at each of two points in a row.
    """
    values = row.data[0]
    changed = np.flatnonzero(values[1:] != values[:-1]) // (values[:1].size or 1)
    if len(changed) > _MOST_CHANNELS * _FEW_CHANGES:
        return False
    edges = np.array([-1, *sorted(set(changed.tolist())), len(values) - 1])
    return len(edges) - 2 <= _FEW_CHANGES and not (edges[2:] - edges[:-2] == 2).any()


class Streams:
    """The values along one path, and every distinct stream that they give."""

    def __init__(self, row: Picture, wide: bool = False) -> None:
        names = "rgbali" if has_index(row) else "rgbal"
        self._columns = dict(zip(names, columns(row, names), strict=True))
        self._changing = {
            name: int(np.bitwise_or.reduce(values ^ values[0])) for name, values in self._columns.items()
        }
        self._wide = wide
        self.depth = 8 * self._columns["r"].itemsize
        self.points = row.size[0]
        self.shortest = 1
        """Streams of fewer bytes are passed over. A search may raise it as it goes."""
        depths = BITS + (tuple(bits for bits in _WIDE_BITS if bits < self.depth) if wide else ())
        takes = [Recipe(bits=bits) for bits in depths]
        takes += [Recipe(plane=plane) for plane in range(1, self.depth) if wide]
        self._sets = {take: self._useful(take.planes(self.depth)) for take in takes}
        """The channels to try for each choice of bits, which is held as a recipe."""

    def _useful(self, planes: range) -> list[str]:
        """The sets of channels whose `planes` may hold something that no other set shows."""
        mask = (1 << planes.stop) - (1 << planes.start)
        twins: dict[bytes, str] = {}
        varying = {
            name: twins.setdefault((values & mask).tobytes(), name)
            for name, values in self._columns.items()
            if self._changing[name] & mask
        }
        singles = set(varying.values())
        if all(varying.get(name) == "r" for name in "rgbl"):
            singles = singles - {"r"} | {"l"}
        elif sum(self._changing[name] > 0 for name in "rgb") < 2:
            singles.discard("l")  # It is only a blurred copy of the one colour that varies.
        # Where only the lowest bit or two change, reading more of them just spells those in other letters.
        lowest = min(len(planes) // 2, 2)
        return [
            names
            for names in dict.fromkeys(CHANNELS + (_WIDE_CHANNELS if self._wide else ()))
            if set(names) <= varying.keys()
            and (names in singles or len({varying[name] for name in names}) > 1)
            and any((self._changing[name] & mask) >> lowest for name in names)
        ]

    def _walks(self, width: int) -> Iterator[tuple[int, int, float]]:
        """Offset, step and their cost, for points of `width` bits."""
        for step in STEPS:
            cost = _STEP_COST + log2((len(STEPS) - 1) * step) * (step > 1)
            yield from ((offset, step, cost) for offset in range(step))
        if self._wide:
            for step in _WIDE_STEPS:
                yield from ((offset, step, _WIDE_COST + log2(step)) for offset in range(step))
            # Data whose first point is not where a byte of the plain stream begins.
            yield from ((offset, 1, _WIDE_COST + _SHIFT_COST) for offset in range(1, 8 // gcd(8, width)))

    def _values(self, names: str, plane: int | None = None, ends: int | None = None) -> Array:
        parts = [self._columns[name] for name in names]
        if ends is not None and self.points > 2 * ends:
            parts = [np.concatenate([part[:ends], part[-ends:]]) for part in parts]
        return np.column_stack(parts) >> plane if plane else np.column_stack(parts)

    def __iter__(self) -> Iterator[Stream]:
        """Plain recipes first."""
        seen: set[tuple[int, int]] = set()
        for take, sets in self._sets.items():
            usual = sum(names in CHANNELS for names in sets)
            for names in sets:
                cost = log2(max(usual, 1)) + (_WHOLE_COST if take == Recipe() else _LOW_BITS_COST)
                cost += _WIDE_COST * ((names not in CHANNELS) + (take.bits not in BITS or bool(take.plane)))
                for stream in self._of(replace(take, channels=names), cost):
                    key = len(stream.data), hash(stream.data)
                    if key not in seen and stream.data.lstrip(stream.data[:1]):
                        seen.add(key)
                        yield stream

    def _of(self, take: Recipe, cost: float) -> Iterator[Stream]:
        """The streams of some bits of some channels, by every walk and in both bit orders."""
        names, bits = take.channels, len(take.planes(self.depth))
        values, width = self._values(names, take.plane), len(names) * bits
        stride = width // gcd(8, width)
        for offset, step, walk in self._walks(width):
            for reverse in (False, True):
                if len(range(offset, self.points, step)) * width // 8 >= self.shortest:
                    recipe = Recipe(names, offset, step, reverse, take.bits, plane=take.plane)
                    data = pack(_rows(values, recipe), bits)
                    total = cost + walk + (_REVERSE_COST if reverse else _FORWARD_COST)
                    yield Stream(data, recipe, total + _MSB_COST, stride)
                    mirrored = replace(recipe, bit_order="lsb")
                    yield Stream(data.translate(MIRRORED), mirrored, total + _LSB_COST, stride)

    def beginning_with(self, magic: bytes) -> Iterator[Stream]:
        """The streams that begin with `magic`, found from the ends of the path alone."""
        orders = {magic: "msb", magic.translate(MIRRORED): "lsb"}
        for take, sets in self._sets.items():
            bits = len(take.planes(self.depth))
            for names in sets:
                width = len(names) * bits
                count = 8 * len(magic) // width + 1
                ends = self._values(names, take.plane, (count + 1) * max(_WIDE_STEPS))
                for offset, step, _ in self._walks(width):
                    for reverse, values in ((False, ends), (True, ends[::-1])):
                        if order := orders.get(pack(values[offset::step][:count], bits)[: len(magic)]):
                            recipe = Recipe(names, offset, step, reverse, take.bits, order, plane=take.plane)
                            yield Stream(read(self._values(names), recipe), recipe)


def _rows(values: Array, recipe: Recipe) -> Array:
    """`recipe.select`, copying each row as one item, which is several times as fast as value by value."""
    if values.shape[1] == 1:
        return np.ascontiguousarray(recipe.select(values[:, 0]))
    return values.take(recipe.select(np.arange(len(values))), axis=0)
