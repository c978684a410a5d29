"""The letters and digits that are printed on a picture's route."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from mazeimg.core.picture import Array, Picture, over

if TYPE_CHECKING:
    from mazeimg.readers.captions.letters import Letter

NARROWEST = 9
"""A corridor of fewer pixels has no room for a letter."""
_LOOKS = 20
"""The route is looked at so many times in each corridor's width."""
_LANES = np.array([(0, 0), (0.12, 0.12), (-0.12, -0.12), (0.12, -0.12), (-0.12, 0.12)])
"""It is also looked at so many corridors to its sides, since it may pass between a letter's strokes."""
_STROKE, _INK = 4, 70
"""A stroke differs by the second, in levels, from the floor both so many looks before it and after it."""
_STRETCH = 8 * _LOOKS
"""So many looks share one search for letters."""


def letters_along(picture: Picture, path: Array, corridor: float) -> list[Letter]:
    """The letters on a path of `x, y` pixels, in its order, without those that label its ends.

    Where the path crosses no stroke, which is the usual case, nothing heavy is imported.
    """
    if corridor < NARROWEST:
        return []
    along = np.r_[0, np.hypot(*np.diff(path, axis=0).T).cumsum()]
    stops = np.arange(0, along[-1] + 1, corridor / _LOOKS)
    looks = np.column_stack([np.interp(stops, along, values) for values in path.T])
    strokes = _strokes(picture, looks, corridor)
    if not ((strokes > _LOOKS) & (strokes < len(looks) - _LOOKS)).any():  # The ends' markers are no cause.
        return []

    from mazeimg.readers.captions import letters

    stretches = [
        looks[max(index * _STRETCH - _LOOKS, 0) : (index + 1) * _STRETCH + _LOOKS]
        for index in sorted(set((strokes // _STRETCH).tolist()))
    ]
    return letters.along(picture, stretches, path[[0, -1]].tolist(), corridor)


def _strokes(picture: Picture, looks: Array, corridor: float) -> Array:
    """The indices of the looks that fall on a thin stroke. The edge of a coloured cell is none."""
    found = np.zeros(len(looks[_STROKE:-_STROKE]), bool)
    for lane in _LANES * corridor:
        points = (looks + lane).round().astype(np.intp).clip(0, np.subtract(picture.size, 1))
        values = over(picture.rgba(points)).astype(np.int16)
        here, before, after = values[_STROKE:-_STROKE], values[: -2 * _STROKE], values[2 * _STROKE :]
        depth = np.maximum(np.minimum(before, after) - here, here - np.maximum(before, after))
        found[np.flatnonzero(depth > _INK) // depth.shape[1]] = True
    return np.flatnonzero(found) + _STROKE
