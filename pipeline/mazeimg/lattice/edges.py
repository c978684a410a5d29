"""Whether a wall stands on each edge between two posts, from all the pixels along it."""

from __future__ import annotations

import cv2
import numpy as np

from mazeimg.core.picture import Array, Mask
from mazeimg.lattice.bands import Bands, band_means

_ASIDE = 0.14
"""A wall is looked for up to this share of the pitch from its line."""
_COVERED = (0.1, 0.5)
"""A wall's chance goes from 0 to 1 as it covers from this share of a doorway to that."""
_BLURRED = 0.3
"""Blur, and the walls that run past a doorway, take up to this share off its ends."""
_DOOR = 0.7
"""A gap of this share of a room's width is a door, wherever along the line it is."""
_BREAK = 0.2
"""A wall is broken where shorter gaps take this share of it."""
_ASTRIDE = 0.3
"""The chance of a wall on the edge that is opened for a door which lies astride a post."""


def walls(flat: Array, bands: Bands) -> tuple[Array, Mask]:
    """Each element's chance of being wall, and the walls that have a gap too short for a door."""
    chances = bands.means(flat)
    broken, (wide, high) = np.zeros(chances.shape, bool), bands.mesh.thickness
    chances[1::2, ::2], broken[1::2, ::2] = _upright(flat, bands.mesh.samples, bands.ys, high)
    chances.T[1::2, ::2], broken.T[1::2, ::2] = _upright(flat.T, bands.mesh.samples, bands.xs, wide)
    return chances, broken


def _upright(flat: Array, samples: int, ys: Array, thickness: float) -> tuple[Array, Mask]:
    """The same for the edges that run down, with a row for each row of rooms."""
    aside = abs((np.arange(samples) + 0.5) / samples - 0.5) <= _ASIDE
    along = flat.reshape(len(flat), -1, samples)[..., aside].max(axis=2)
    gaps = (along < 0.5).astype(np.uint8)
    width = round(_DOOR * (1 - thickness) * samples / 2) * 2 + 1
    doors = cv2.morphologyEx(gaps, cv2.MORPH_OPEN, np.ones((width, 1), np.uint8))
    bare, in_door = (band_means(each.astype(np.float32), samples, ys, 1) for each in (gaps, doors))

    covered = 1 - bare[1::2]
    touched = covered[(covered > 0) & (covered < _BLURRED)]
    blur = np.median(touched) if len(touched) else 0
    faint = band_means(along, samples, ys, 0.5)[1::2]
    chances = np.maximum(np.interp((covered - blur) / (1 - blur), _COVERED, (0, 1)), faint)

    is_astride = (in_door[2:-1:2] > 0.5) & (np.minimum(chances[:-1], chances[1:]) >= 0.5)
    rows, columns = np.nonzero(is_astride)
    chances[rows + (covered[1:] < covered[:-1])[is_astride], columns] = _ASTRIDE
    return chances, (chances >= 0.5) & ((bare - in_door)[1::2] > _BREAK)
