"""The colours of a picture, and whether they fall into two classes."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from mazeimg.core.picture import Array, Mask, Picture, channel, eight_bit

_SAMPLES = 30_000
_GOLDEN = 0.6180339887498949
"""Steps of the golden ratio fall in with no grid's period."""

_NEARLY_ALL = 0.97
_GREY, _STRONG = 8, 80
"""A colour's channels differ by less than the first in a grey, and by more than the second in a marker."""
_FEW_GREYS = 16
"""A badge or a caption has fewer shades than this, and smoothed edges have more."""
_SOFT_SHARE = 0.08
"""Greys that cover more of the picture than this are smoothed edges."""
_ONE_COLOUR = 0.25
"""Where the commonest colour has less of the picture, neither the walls nor the floor is one colour."""

_LEAST_CONTRAST = 32
_ROUNDS = 4
"""Of moving a threshold to midway between its clusters. With tight ones it has settled by then."""
_BETWEEN, _FEW_BETWEEN = 0.2, 0.01
"""Tight clusters leave a gap: within this much of their distance from the threshold lies only that share."""
_LEAST_CLUSTER = 0.02
_LARGE_COLOUR = 0.3
"""A threshold must part the two commonest colours if both have this share."""
MAIN_SHARE = 0.1
"""A colour with this share of the picture may be its walls or its floor."""
_RIPPLE, _LEAST_RIPPLE, _PEAKED = 24, 0.02, 2
"""A JPEG's ripple lies within so many levels of a colour, and has this share of its pixels. It is so many
times as common as what lies up to twice as far off, where data or a smoothed edge is spread evenly."""


class Threshold(NamedTuple):
    channel: str
    level: int

    def is_above(self, colours: Array) -> Mask:
        return channel(colours, self.channel) >= self.level

    def rule(self, above: bool) -> str:
        return f"{self.channel}{'>=' if above else '<'}{self.level}"


@dataclass(frozen=True, eq=False, repr=False)
class Census:
    """A picture's colours as RGBA rows, commonest first, and the share of each in a sample."""

    colours: Array
    shares: Array

    @property
    def is_mostly_two(self) -> bool:
        """Whether two colours make up nearly everything."""
        return bool(self.shares[:2].sum() > _NEARLY_ALL)

    @cached_property
    def _greys(self) -> Array:
        """The shares of the other colours that are shades of grey."""
        shares: Array = self.shares[2:][np.ptp(eight_bit(self.colours[2:, :3]), axis=1) < _GREY]
        return shares

    @property
    def is_flat(self) -> bool:
        """Whether it has two colours with sharp edges, and at most a few marks besides."""
        return self.is_mostly_two and len(self._greys) < _FEW_GREYS

    @property
    def has_soft_edges(self) -> bool:
        return bool(len(self._greys) > 2 and self._greys.sum() > _SOFT_SHARE)

    @cached_property
    def threshold(self) -> Threshold | None:
        """A channel whose values form two tight clusters, and the level between them."""
        return next(filter(None, (_threshold(self, name) for name in "lrgba")), None)

    @cached_property
    def is_smeared(self) -> bool:
        """Whether no main colour is exact, as in a JPEG or a photo: each is only the peak of a cluster."""
        if self.is_mostly_two or self.shares[0] < _ONE_COLOUR:
            return not self.is_mostly_two
        colours = eight_bit(self.colours).T.astype(np.int16, order="C")
        for main in np.flatnonzero(self.shares > MAIN_SHARE):
            off = abs(colours - colours[:, main, None])
            shares = self.shares * (np.count_nonzero(off, axis=0) > 1)  # Data in one channel may be near too.
            near, beyond, *_ = np.bincount(off.max(axis=0) // _RIPPLE, shares, 2)
            if near < max(_LEAST_RIPPLE * self.shares[main], _PEAKED * beyond):
                return False
        return True

    @property
    def parting(self) -> Threshold | None:
        """The threshold, unless it takes the two flat colours that lead for shades of one."""
        if self.threshold is None or self.is_smeared:
            return self.threshold
        first, second = self.threshold.is_above(self.colours[:2])
        return self.threshold if first != second else None

    @property
    def has_two_classes(self) -> bool:
        return self.is_mostly_two or self.parting is not None


def is_strong(colours: Array) -> Mask:
    """Which colours are far from any grey."""
    r, g, b = (eight_bit(colours[..., k]) for k in range(3))
    strong: Mask = np.maximum(np.maximum(r, g), b) - np.minimum(np.minimum(r, g), b) > _STRONG
    return strong


def census(picture: Picture) -> Census:
    """The colours inside any margin, counted in a sample."""
    data = _without_margin(picture.data)
    height, width = data.shape[:2]
    places = np.arange(min(height * width, _SAMPLES))
    if height * width > _SAMPLES:
        places = (places * _GOLDEN % 1 * (height * width)).astype(np.intp)
    ys, xs = np.divmod(places, width)
    rgba = Picture(data, picture.palette).rgba(np.column_stack([xs, ys]))
    keys, counts = np.unique(np.ascontiguousarray(rgba).view(f"u{4 * rgba.itemsize}"), return_counts=True)
    order = np.argsort(-counts, kind="stable")
    return Census(keys[order].view(rgba.dtype).reshape(-1, 4), counts[order] / len(places))


def _without_margin(data: Array) -> Array:
    corner = data[0, 0]
    if any((side != corner).any() for side in (data[0], data[-1], data[:, 0], data[:, -1])):
        return data
    flat = data.reshape(data.shape[0], -1)
    top = next((y for y, row in enumerate(flat) if (row != flat[0]).any()), 0)
    below = next((y for y, row in enumerate(flat[::-1]) if (row != flat[0]).any()), 0)
    changing = (flat.max(axis=0) != flat.min(axis=0)).reshape(data.shape[1], -1).any(axis=1)
    if not len(columns := np.flatnonzero(changing)):
        return data
    content = data[top : len(data) - below, columns[0] : columns[-1] + 1]
    return content if (content[::3, ::3] != content[0, 0]).any() else data


def _threshold(found: Census, name: str) -> Threshold | None:
    """The level between two tight clusters of a channel's values, if it has such."""
    of_colours = channel(found.colours, name)
    values = np.flatnonzero(tally := np.bincount(of_colours, found.shares))
    shares = tally[values]
    if np.ptp(values) < _LEAST_CONTRAST * (np.iinfo(found.colours.dtype).max // 255):
        return None
    level = (values.min() + values.max()) / 2
    for _ in range(_ROUNDS):
        above = values >= level
        low, high = (values[part] @ shares[part] / shares[part].sum() for part in (~above, above))
        level = (low + high) / 2
    are_tight = shares[abs(values - level) < _BETWEEN * (high - low)].sum() < _FEW_BETWEEN
    parts_the_large = (of_colours[0] >= level) != (of_colours[1] >= level) or found.shares[1] < _LARGE_COLOUR
    if are_tight and parts_the_large and _LEAST_CLUSTER < shares[above].sum() < 1 - _LEAST_CLUSTER:
        return Threshold(name, int(np.ceil(level)))
    return None
