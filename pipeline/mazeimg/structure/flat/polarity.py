"""Which of a picture's two tones is the floor: the one that is less odd as a maze.

A maze's floor is one piece, within an outer wall that has two openings. Each departure from that adds to
its oddness. The weights only rank the readings, so each comment says what it must beat.
"""

from __future__ import annotations

import numpy as np

from mazeimg.core import border as borders
from mazeimg.core import texture
from mazeimg.core.border import Border
from mazeimg.core.picture import Mask
from mazeimg.structure import outer_wall

TYPICAL = 0.3
"""Below this a floor is whole and has two openings, so the other tone needn't be looked at."""
PLAIN = 1.0
"""Below this it is plainly a maze, though perhaps closed, blocked or with more openings."""
NO_OUTER_WALL = 3.0
"""From here on it is a field, where the larger tone is the floor."""

_DARK = 0.15
"""Breaks ties for the light floor. In a field it counts twice, so that dark needs two thirds of the area."""
_HIDDEN_OPENINGS = 0.2
"""Two dead ends that poke into a margin of the walls' colour: nearly as good as openings."""
_BLOCKED = 0.4
"""Two openings that lead into different pieces."""
_EXTRA_OPENING, _EXTRA_OPENINGS = 0.25, 0.7
"""For each opening past the second, and for all of them: any number beats a closed wall."""
_CLOSED = 0.8
"""No opening. The walls of a maze in a margin look like this too, so a sign of that adds the next weight."""
_SIGN_OF_WALLS = 0.3
_STUBS, _STUB, _MOST_STUBS, _STUBS_IN_MARGIN = 0.85, 0.05, 1.5, 0.15
"""Each opening has a piece of its own, as have the walls that branch off a closed maze's outer wall."""

_PIECES_AN_OPENING = 0.8
"""With fewer pieces than this for each opening, the openings lead into one another."""
FEW_PIECES = 3
"""A blocked maze's floor, with its margin, lies in no more than these."""
_MANY_OPENINGS = 7
_LONG_WALL = 400
"""Round so many elements, an outer wall would have more than two stubs."""
_STRAY_PIECES = 1 / 2000
_LARGE = 250_000
"""In so many elements a look at the border is enough, and counting the pieces would take time."""


def oddness(mask: Mask, border: Border, light: bool) -> float:
    """How unlike a maze's floor a mask is, from 0."""
    tone = 0 if light else _DARK
    if borders.encloses(mask, border):
        if (walled := _within_wall(mask, border, light)) is not None:
            return tone + walled
    elif (shaped := outer_wall.find(mask)) and len(shaped.openings) >= 2:
        return tone + _EXTRA_OPENINGS * (len(shaped.openings) > 2)
    return 2 * tone + NO_OUTER_WALL + 1 - texture.floor_share(mask)


def _within_wall(mask: Mask, border: Border, light: bool) -> float | None:
    """None where the wall is only obstacles that the picture's edge cuts."""
    inner, openings = mask[border.box], len(border.runs)
    has_margin = inner.size < mask.size
    if openings < 2 and _has_hidden_openings(mask, inner):
        return _HIDDEN_OPENINGS
    if openings == 0:
        in_pieces = inner.size < _LARGE and texture.flaws(inner).pieces > FEW_PIECES
        return _CLOSED + _SIGN_OF_WALLS * (in_pieces + (not has_margin and _wall_is_a_margin(mask)))
    pieces = 1 if openings == 2 and inner.size > _LARGE else texture.flaws(inner).pieces
    if openings > 1 and pieces <= _PIECES_AN_OPENING * openings:
        return min(_EXTRA_OPENING * (openings - 2), _EXTRA_OPENINGS)
    if openings == 2 and pieces <= FEW_PIECES and inner.size > _LONG_WALL:
        return _BLOCKED
    all_round = len({spot.side for spot in border.openings}) > 2 and not has_margin
    if all_round and (openings > _MANY_OPENINGS or not light):
        return None
    return min(_STUBS + _STUB * openings, _MOST_STUBS) + _STUBS_IN_MARGIN * has_margin


def _has_hidden_openings(mask: Mask, inner: Mask) -> bool:
    if len(borders.dead_ends(mask)) != 2:
        return False
    return texture.flaws(inner).pieces < 2 + int(_STRAY_PIECES * inner.size)


def _wall_is_a_margin(mask: Mask) -> bool:
    """Whether a closed wall is thick, or has a corridor all round within it, which is then the real wall."""
    if min(mask.shape) > 4 and not all(line.any() for line in (mask[1], mask[-2], mask[:, 1])):
        return True
    ring = mask[borders.box_of_walls(~mask)]
    return sum(int(np.count_nonzero(~side)) for side in borders.sides(ring)) <= 2
