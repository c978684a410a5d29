"""Which half of a two-toned picture is the floor. The given ends have no say in it."""

from __future__ import annotations

import numpy as np

from mazeimg.core.picture import Mask
from mazeimg.readers.exact.border import Border, breaks_in_rim, dead_ends, flaws, sample, shaped

UNCONVINCING = 3.0
_LARGE = 250_000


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
    dense = min(content.shape) > 2 and np.count_nonzero(content) > 0.33 * content.size
    return bool(count == 0 and dense and pieces <= 1 + content.size // 400 and blocks < 0.05 * content.size)


def cost(mask: Mask, border: Border, light: bool) -> float:
    """How unlike a maze's floor a mask is. Below UNCONVINCING it has an outer wall."""
    prior = 0 if light else 0.15
    if not encloses(mask, border):
        if found := shaped(mask):
            return prior + (0 if len(found[1]) == 2 else 0.7)
        return float(UNCONVINCING + 1 - np.count_nonzero(mask) / mask.size + 2 * prior)
    inner, count = mask[border.box], len(border.openings)
    margin = inner.size < mask.size
    if count < 2 and len(dead_ends(mask)) == 2 and flaws(inner)[1] < 2 + inner.size // 2000:
        return prior + 0.2
    if count == 0:
        # A margin looks like a closed wall, and the outer wall within it like a corridor all the way round.
        thick = not (
            margin or min(mask.shape) < 5 or all(line.any() for line in (mask[1], mask[-2], mask[:, 1]))
        )
        ringed = not margin and breaks_in_rim(mask) <= 2
        in_pieces = inner.size < _LARGE and flaws(inner)[1] > 3
        return prior + 0.8 + 0.3 * (thick or ringed) + 0.3 * in_pieces
    # The walls of a maze, seen as a floor, have openings too, but each leads into a piece of its own.
    pieces = 1 if count == 2 and inner.size > _LARGE else flaws(inner)[1]
    if count > 1 and pieces <= 0.8 * count:
        return prior + min(0.25 * (count - 2), 0.7)
    if count == 2 and pieces <= 3 and inner.size > 400:
        return prior + 0.4  # So long a wall would have more: this maze is blocked.
    if len({spot.side for spot in border.openings}) > 2 and not margin and (count > 7 or not light):
        return UNCONVINCING + 1
    return prior + min(0.85 + 0.05 * count, 1.5) + 0.15 * margin
