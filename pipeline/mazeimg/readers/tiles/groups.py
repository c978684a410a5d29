"""Tiles grouped by what they show. Turned, shaded or painted variants of one texture fall together.

Distances are those of `features`, where black to white is 1. Labels number the groups from the commonest.
"""

from __future__ import annotations

import itertools

import numpy as np

from mazeimg.core import border
from mazeimg.core.picture import Array
from mazeimg.readers.tiles import features
from mazeimg.readers.tiles.cutting import Cut

RARE = 2
"""A group of no more tiles is too small to show how its tiles vary."""
_SAME, _MOST_LEADERS = 0.015, 100
"""Tiles that are so near stand for each other in the clustering. The radius grows until so few are left."""
_ALWAYS, _NEVER, _VARIANT = 0.035, 0.085, 0.45
"""Groups always merge below the first distance, and never above the second. Between, they do if they are
nearer than this share of the field's main contrast, which is that of its floor and its wall."""
_OUTLIER, _SMALL_MARK = 2.5, 0.014
"""A tile stands out if it is so many times as far from its group's middle as the others, and this far."""
_SAME_FIGURE, _OTHER_RARE_FIGURE, _OTHER_FIGURE, _LEAST_FIGURE = 0.2, 0.4, 0.45, 0.012
"""By these shares of their contrast, figures stand for each other, a rare one differs from the others, and a
common one does. No two differ by less than the last distance."""
_GROUND, _ONE_GROUND = 0.3, 0.7
"""Even a dense glyph leaves the first share of its cell blank. The second share of glyphs has one ground."""
_COMMON = 0.1
"""Each shade of a chequered floor, and a speck that is a glyph, has at least this share of the field."""
_MOST_MARKERS = 4
"""No more tiles are the floor with a small mark of their own on it."""
_SPILL = 45
"""A JPEG keeps colour at half size, which tints the middles of a marker's neighbours by so many levels."""
_VEILS, _VEIL_FIT, _MOST_VEILED = (0.3, 0.9), 4, 8
"""The shares of a colour that a veil leaves, how many levels a colour may be off that, and how many groups
are looked at for one."""


def grouped(cut: Cut) -> Array:
    """The label of each of a field's cells."""
    tiles = cut.tones.reshape(-1, *cut.tones.shape[2:])
    palettes = cut.palettes.reshape(len(tiles), 3, -1)
    labels = _by_figures(_without_outliers(_by_colours(palettes), palettes), tiles)
    labels = _without_specks(labels, palettes)
    labels = _unveiled(_unchequered(labels.reshape(cut.cells.shape[:2]), palettes), cut.cells)
    labels = _without_spills(labels, cut.cells)
    counts = np.bincount(labels.ravel())
    if (counts == 1).sum() < 2:  # Then two tiles that look alike may be the ends.
        own = len(counts) + np.arange(labels.size).reshape(labels.shape)
        labels = _ranked(np.where(counts[labels] == 2, own, labels))
    return labels


def means(values: Array, labels: Array) -> Array:
    """The mean of each group's values. Both have a row for each tile."""
    members = (labels == np.arange(labels.max() + 1)[:, None]).astype(np.float32)
    sums = members @ values.reshape(len(labels), -1)
    return np.asarray(sums / members.sum(axis=1, keepdims=True)).reshape(-1, *values.shape[1:])


def _ranked(labels: Array) -> Array:
    """The labels renumbered from the commonest, and among equals from the top left."""
    _, first, inverse, counts = np.unique(labels, return_index=True, return_inverse=True, return_counts=True)
    return np.asarray(np.lexsort((first, -counts)).argsort()[inverse].reshape(labels.shape))


def _leaders(values: Array, radius: float) -> Array:
    """Labels by which each row is within the radius of its group's first. The radius doubles as needed."""
    flat, labels = values.reshape(len(values), -1), np.zeros(len(values), np.intp)
    left, rest = np.arange(len(flat)), flat
    for label in range(_MOST_LEADERS):
        off = rest - rest[0]
        labels[left], is_far = label, np.einsum("tf,tf->t", off, off) > radius**2 * flat.shape[1]
        if not is_far.any():
            return _ranked(labels)
        left, rest = left[is_far], rest[is_far]
    return _leaders(values, 2 * radius)


def _by_colours(palettes: Array) -> Array:
    """Labels by average-link clustering. SciPy has that, but takes longer to import than a solve does."""
    labels = _leaders(palettes, _SAME)
    centres, sizes = means(palettes, labels), np.bincount(labels).astype(float)
    apart = features.distances(centres, centres) + np.diag(np.full(len(sizes), np.inf))
    merges = []
    for _ in range(len(sizes) - 1):
        kept, gone = pair = list(divmod(int(apart.argmin()), len(sizes)))
        merges.append((apart[kept, gone], sizes[pair].min(), kept, gone))
        apart[kept] = apart[:, kept] = sizes[pair] @ apart[pair] / sizes[pair].sum()
        apart[gone] = apart[:, gone] = np.inf
        sizes[kept] += sizes[gone]
    main_contrast = max(merges, key=lambda merge: merge[0] * merge[1], default=(0,))[0]
    reach, group = np.clip(_VARIANT * main_contrast, _ALWAYS, _NEVER), np.arange(len(sizes))
    for distance, _, kept, gone in merges:
        if distance <= reach:
            group[group == gone] = kept
    return _ranked(group[labels])


def _without_outliers(labels: Array, palettes: Array) -> Array:
    """The labels, with a new one for each tile that stands out from its group, as a small marker does."""
    stands_out = np.zeros(len(labels), bool)
    for group in range(labels.max() + 1):
        own = palettes[labels == group]
        off = features.distances(own, border.median(own)[None])[:, 0]
        usual = np.sort(off)[max(len(off) // 2, len(off) - 2 - RARE)]
        limit = _ALWAYS if len(own) <= RARE else max(_SMALL_MARK, _OUTLIER * usual)
        stands_out[labels == group] = off > limit
    return _ranked(np.where(stands_out, len(labels) + np.arange(len(labels)), labels))


def _by_figures(labels: Array, tiles: Array) -> Array:
    """The labels, with the figures on the field's plain ground grouped by their shapes, as glyphs must be."""
    grounds = features.grounds(tiles)
    has_the_ground = features.apart(grounds, border.median(grounds)) < 2 * features.FLAT
    is_inked = features.are_figures(tiles, _GROUND) & has_the_ground
    is_of_figures = (means(is_inked, labels) > 0.5)[labels]
    is_figure = is_of_figures | is_inked
    if is_figure.sum() <= RARE or has_the_ground.mean() < _ONE_GROUND:
        return labels
    shapes, ink = features.shapes(tiles[is_figure])
    parts = _leaders(shapes, _SAME_FIGURE * float(border.median(ink)))
    centres = means(shapes, parts)
    shares = np.where(np.bincount(parts) > RARE, _OTHER_FIGURE, _OTHER_RARE_FIGURE)
    reach = np.maximum(shares * means(ink, parts), _LEAST_FIGURE)
    into = (features.distances(centres, centres) < reach[:, None]).argmax(axis=1)
    figures = np.zeros_like(labels)
    figures[is_figure] = 1 + into[into][parts]
    # A speck that the floor often has, such as a full stop, parts it from a blank. Tufts all differ.
    is_common = is_figure & (np.bincount(figures) > _COMMON * len(labels))[figures]
    return _ranked(np.where(is_of_figures | is_common, len(labels) + figures, labels))


def _without_specks(labels: Array, palettes: Array) -> Array:
    """The labels, with flowers and pebbles as the floor they are on. Unlike markers, they are many."""
    bulks, counts = means(palettes[..., 2:-2], labels), np.bincount(labels)
    apart = features.distances(bulks, bulks[:2])
    is_speckled = (apart.min(axis=1) < _ALWAYS) & (counts < _COMMON * len(labels))
    if (is_speckled & (counts <= RARE)).sum() <= _MOST_MARKERS:
        return labels
    return _ranked(np.where(is_speckled, apart.argmin(axis=1), np.arange(len(counts)))[labels])


def _without_spills(labels: Array, cells: Array) -> Array:
    """The labels, with the floor and the wall that a JPEG tints round a marker as what they are."""
    is_rare = np.bincount(labels.ravel())[labels] <= 2 * RARE
    is_rare &= labels > 1
    if not is_rare.any():
        return labels
    middles = features.middles(features.middles(cells, 2), 2)
    main = means(features.colours(middles).reshape(-1, 3), labels.ravel())[:2]
    off = features.apart(middles[is_rare][:, None], main[:, None, None]).max(axis=(2, 3))
    is_marker, nearest = np.zeros_like(is_rare), labels.copy()
    is_marker[is_rare] = off.min(axis=1) > _SPILL
    nearest[is_rare] = off.argmin(axis=1)
    is_near = border.beside(is_marker | border.beside(is_marker))
    return _ranked(np.where(is_near > is_marker, nearest, labels))


def _unchequered(labels: Array, palettes: Array) -> Array:
    """The labels, with the two shades of a chequered floor as one."""
    on_odd = means(np.indices(labels.shape).sum(axis=0).ravel() % 2, labels.ravel())
    is_common = np.bincount(labels.ravel()) > max(_COMMON * labels.size, RARE)
    even, odd = (np.flatnonzero(is_common & (on_odd == side))[:1] for side in (0, 1))
    centres = means(palettes, labels.ravel())
    if len(even) and len(odd) and features.distances(centres[even], centres[odd]) < 2 * _NEVER:
        return _ranked(np.where(labels == odd, even, labels))
    return labels


def _unveiled(labels: Array, cells: Array) -> Array:
    """The labels, with the tiles in a lit or fogged region as what they would be without it.

    A white or black veil moves every colour by one share. So two pairs of groups that fit the same share
    show one, if the veiled tiles lie together.
    """
    count = min(labels.max() + 1, _MOST_VEILED)
    if (np.bincount(labels.ravel()) > 1).sum() < 4:
        return labels
    colours = means(features.colours(cells[:, :, 1:-1, 1:-1]).reshape(-1, 3), labels.ravel())[:count]
    best, shortest = labels, sum(labels.shape)
    for veil, (plain, veiled) in itertools.product((0, 255), itertools.permutations(range(4), 2)):
        off = colours - veil
        share = off[veiled] @ off[plain] / max(off[plain] @ off[plain], 1)
        sources, targets = np.nonzero(abs(share * off[:, None] - off).max(axis=2) < _VEIL_FIT)
        if not _VEILS[0] < share < _VEILS[1] or len(set(sources)) < 2 or set(sources) & set(targets):
            continue
        is_under = np.isin(labels, targets).astype(np.int8) - np.isin(labels, sources)
        outline = sum(int((abs(np.diff(is_under, axis=axis)) == 2).sum()) for axis in (0, 1))
        if outline < shortest:
            table = np.arange(labels.max() + 1)
            table[targets] = sources
            best, shortest = table[labels], outline
    return _ranked(best)
