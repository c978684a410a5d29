"""Which half of a two-toned picture is the floor. The given ends have no say in it."""

from __future__ import annotations

import numpy as np

from mazeimg.picture import Mask
from mazeimg.stages.locate.border import Border, flaws, sample, shaped

UNCONVINCING = 3.0
_COST_OF_OPENINGS = {2: 0.0, 1: 0.6, 0: 0.8}


def encloses(mask: Mask, border: Border) -> bool:
    """Whether the border is an outer wall with a maze inside, rather than obstacles in a field."""
    inner = mask[border.box][1:-1, 1:-1]
    if not inner.size or border.open_share > 0.26:
        return False
    part, count = sample(inner), len(border.openings)
    if np.count_nonzero(part) > 0.33 * part.size:
        # Scattered obstacles, seen as a floor, are many pieces with many openings.
        return count <= 8 or flaws(part)[1] <= 0.01 * part.size
    # So little floor is a maze only in one piece: a lone corridor, or a maze in a margin of wall.
    rows, columns = np.flatnonzero(inner.any(axis=1)), np.flatnonzero(inner.any(axis=0))
    if not len(rows):
        return False
    content = inner[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
    blocks, pieces = flaws(content)
    if 1 <= count <= 2 and border.open_share < 0.1:
        return bool(pieces <= 2 + np.count_nonzero(content) // 100)
    dense = np.count_nonzero(content) > 0.33 * content.size
    return bool(count == 0 and dense and pieces <= 1 + content.size // 400 and blocks < 0.05 * content.size)


def cost(mask: Mask, border: Border, light: bool) -> float:
    """How unlike a maze's floor a mask is. Below UNCONVINCING it has an outer wall."""
    if not encloses(mask, border):
        if found := shaped(mask):
            return _COST_OF_OPENINGS.get(len(found[1]), 1.2) + 0.25 * (not light)
        share = np.count_nonzero(mask) / mask.size
        return UNCONVINCING + 1 - share + 0.3 * (not light)
    count = len(border.openings)
    # A margin looks like a closed wall round the true walls, so of two closed readings the inner one wins.
    extent = mask[border.box].size / mask.size
    openings = _COST_OF_OPENINGS.get(count, min(0.25 * (count - 2), 1.2))
    return (
        openings
        + 2 * border.open_share * (count > 2)
        + 0.25 * (not light)
        + 0.3 * (extent == 1 and not count)
    )
