"""The hues that a maze lacks, which mark its ends."""

from __future__ import annotations

import cv2
import numpy as np

from mazeimg.core.picture import Array, Mask

_ODD_COLOUR, _PLAINLY_ODD = 14, 54
"""How far a colour is from those of the walls and the floor, in Cr and Cb, to be noticed and to be sure."""
_COMMON = 6
"""A colour that covers more than so many squares of a corridor's width is the maze's own."""
_HUE_BIN = 4


def odd_colours(rgb: Array, maze: Mask, walls: Mask, corridor: float) -> Array:
    """How surely each pixel has a hue that the maze lacks. This finds dots too small for the network."""
    planes = cv2.split(cv2.cvtColor(rgb, cv2.COLOR_RGB2YCrCb))
    bins, cr, cb = 256 // _HUE_BIN, planes[1] // _HUE_BIN, planes[2] // _HUE_BIN
    counts = cv2.calcHist(planes, [1, 2], maze.view(np.uint8), [bins] * 2, [0, 256] * 2)
    crowded = cv2.boxFilter(counts, -1, (5, 5), normalize=False) > _COMMON * corridor**2
    own = ((counts >= cv2.dilate(counts, np.ones((5, 5), np.uint8)) / 50) & (counts > 0) & crowded) | (
        counts == counts.max()
    )
    own[bins // 2, bins // 2] = True  # Greys have no hue.
    paper = np.unravel_index(counts.argmax(), counts.shape)
    own[_hue_of_walls(cr, cb, walls & maze, paper)] = True
    blends = np.zeros((bins, bins), np.uint8)  # Edges mix the maze's own colours.
    cv2.fillConvexPoly(blends, cv2.convexHull(cv2.findNonZero(own.view(np.uint8))), (1,))
    distances = cv2.distanceTransform(1 - blends, cv2.DIST_L2, 5) * _HUE_BIN
    index: Array = cr.astype(np.uint16) * bins + cb
    oddness = np.interp(distances, (_ODD_COLOUR, _PLAINLY_ODD), (0, 1)).astype(np.float32)
    return np.asarray(oddness.take(index))


def _hue_of_walls(cr: Array, cb: Array, walls: Mask, paper: tuple[np.intp, ...]) -> tuple[np.intp, ...]:
    """The usual hue along the walls' crests. The thin lines of a small maze are too little to be common."""
    vividness = np.hypot(cr - np.float32(paper[0]), cb - np.float32(paper[1]))
    crests = walls & (vividness >= cv2.dilate(vividness, np.ones((3, 3), np.uint8)))
    if not crests.any():
        return paper
    usual = np.argsort(vividness[crests])[np.count_nonzero(crests) // 2]
    return cr[crests][usual], cb[crests][usual]
