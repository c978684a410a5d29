"""Which half of a two-toned picture is the floor. The given ends have no say in it."""

from __future__ import annotations

import numpy as np

from mazeimg.picture import Mask
from mazeimg.stages.locate.border import Border, flaws, sample

UNCONVINCING = 3.0
_COST_OF_OPENINGS = {2: 0.0, 1: 0.6, 0: 0.8}


def encloses(mask: Mask, border: Border) -> bool:
    """Whether the border is an outer wall with a maze inside, rather than obstacles in a field."""
    inner = mask[border.box][1:-1, 1:-1]
    if not inner.size or border.open_share > 0.26:
        return False
    if len(border.openings) == 2 and border.open_share < 0.1:
        return bool(inner.any())
    part = sample(inner)
    if len(border.openings) > 8 and flaws(part)[1] > 0.01 * part.size:
        return False  # Scattered obstacles, seen as a floor, are many pieces with many openings.
    rows, columns = np.flatnonzero(part.any(axis=1)), np.flatnonzero(part.any(axis=0))
    return len(rows) > 0 and bool(part[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1].mean() > 0.33)


def cost(mask: Mask, border: Border, light: bool) -> float:
    """How unlike a maze's floor a mask is. Below UNCONVINCING it has an outer wall."""
    if not encloses(mask, border):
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
