"""The features by which tiles are compared: their colours wherever those lie, their layouts and shapes."""

from __future__ import annotations

import numpy as np

from mazeimg.core.border import median
from mazeimg.core.picture import Array, Mask

_DARK = 30
"""Brightness is told apart by its ratio above this level, as the eye does, and by its difference below."""
_GAIN = (np.log1p(np.arange(1, 257) / _DARK) / np.arange(1, 257) / np.log1p(256 / _DARK)).astype(np.float32)
_RANKS = np.array([0, 0.03, 0.1, 0.2, 0.35, 0.5, 0.65, 0.8, 0.9, 0.97, 1])
"""The quantiles that sum up a tile's colours. The outer ones show a small dot or letter."""
_FINEST_WAVE = 4.5
"""In cycles a tile. Finer ones depend on how a glyph falls on the pixels."""
_CLEAR_ROW = 0.8
"""A figure leaves this share of its top or bottom row blank, which mortar does not."""
FLAT = 0.04
"""Tones that differ by less are one colour. Black to white is 1."""
RIPPLED = 1.5 * FLAT
"""A tile of one colour varies by up to this much in a JPEG."""


def tones(cells: Array) -> Array:
    """The cells' samples as tones from 0 to 1, without the outer ring, which holds lines and neighbours."""
    inner = cells[..., 1:-1, 1:-1, :]
    brightest = np.maximum(np.maximum(inner[..., 0], inner[..., 1]), inner[..., 2])
    return np.asarray(inner * _GAIN[brightest][..., None])


def palettes(tiles: Array) -> Array:
    """Each tile's sorted tones, by channel. Turning a tile or shuffling its texture doesn't change them."""
    samples = np.sort(np.moveaxis(tiles, -1, -3).reshape(*tiles.shape[:-3], 3, -1))
    return np.asarray(samples[..., (_RANKS * (samples.shape[-1] - 1)).round().astype(np.intp)])


def middles(samples: Array, axis: int) -> Array:
    """The middle part of tiles whose rows are on this axis, which no neighbour or shadow reaches."""
    rim = (samples.shape[axis] + 1) // 6
    within = slice(rim, samples.shape[axis] - rim)
    return np.asarray(samples[(slice(None),) * (axis % samples.ndim) + (within, within)])


def colours(tiles: Array) -> Array:
    """The mean of each tile's samples. As a product it is many times as fast as NumPy's mean."""
    count = tiles.shape[-3] * tiles.shape[-2]
    weights = np.tile(np.eye(3, dtype=np.float32) / count, (count, 1))
    return np.asarray(tiles.reshape(-1, 3 * count) @ weights).reshape(*tiles.shape[:-3], 3)


def spreads(tiles: Array) -> Array:
    """How much each tile varies within itself, in the channel that varies most."""
    return np.asarray(np.sqrt(apart(colours(tiles**2), colours(tiles) ** 2)))


def apart(one: Array, other: Array) -> Array:
    """How far tones are from each other, in the channel that differs most."""
    off = abs(one - other)
    return np.asarray(np.maximum(np.maximum(off[..., 0], off[..., 1]), off[..., 2]))


def grounds(tiles: Array) -> Array:
    """The middle tone of each tile's top and bottom rows."""
    return median(tiles[..., [0, -1], ::2, :].reshape(*tiles.shape[:-3], -1, 3), axis=-2)


def are_figures(tiles: Array, ground: float) -> Mask:
    """Whether each tile is a figure, such as a glyph, on a plain ground that has this share of it."""
    off = apart(tiles, grounds(tiles)[..., None, None, :])
    rows = (off < FLAT * 0.7).mean(axis=-1)
    is_plain = (rows.mean(axis=-1) > ground) & (rows[..., [0, -1]].max(axis=-1) > _CLEAR_ROW)
    return np.asarray(is_plain & (middles(off, -2).max(axis=(-2, -1)) > 2 * FLAT))


def layouts(tiles: Array, side: int = 5) -> Array:
    """Each tile blurred to a few samples a side, so that a shift of half a pixel changes little."""
    count = tiles.shape[-2]
    weights = (1 - abs((np.arange(count) + 0.5) * side / count - 0.5 - np.arange(side)[:, None])).clip(1e-6)
    weights = (weights / weights.sum(axis=1, keepdims=True)).astype(np.float32)
    flat = np.moveaxis(tiles, -1, -3).reshape(-1, count * count) @ np.kron(weights, weights).T
    return np.asarray(flat.reshape(*tiles.shape[:-3], 3, side, side))


def shapes(tiles: Array) -> tuple[Array, Array]:
    """Each tile's figure, and how much contrast it has.

    A figure is the strengths of its coarser waves, which a shift doesn't change, and its rough place.
    """
    side = tiles.shape[-2]
    planes = np.moveaxis(tiles, -1, -3)
    waves = abs(np.fft.rfft2(planes, norm="forward"))
    cycles = np.hypot(np.fft.fftfreq(side, 1 / side)[:, None], np.arange(waves.shape[-1]))
    waves = waves[..., (cycles > 0) & (cycles <= _FINEST_WAVE)]
    features = np.concatenate([waves, layouts(tiles, 2).reshape(*waves.shape[:-1], 4) / 2], axis=-1)
    features = (features * np.sqrt(features.shape[-1])).astype(np.float32)
    return features, np.sqrt((features[..., :-4] ** 2).mean(axis=(1, 2)))


def distances(some: Array, others: Array) -> Array:
    """The root mean square difference between each of some tiles' features and each of the others'."""
    some, others = some.reshape(len(some), -1), others.reshape(len(others), -1)
    squares = (some**2).sum(axis=1)[:, None] + (others**2).sum(axis=1) - 2 * some @ others.T
    return np.asarray(np.sqrt(squares.clip(0) / some.shape[1]))
