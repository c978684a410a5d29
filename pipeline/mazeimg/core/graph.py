"""What a search takes and gives. It knows nothing of pictures."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

from mazeimg.core.picture import Array, Mask


@dataclass(frozen=True, eq=False)
class Graph:
    """The cells that may be entered, and the rules for moving between them."""

    mask: Mask
    connectivity: int | str = 4
    """4, 8, or `"octile"`: eight neighbours, where a diagonal costs √2 and cuts no corner."""
    costs: Array | None = None
    """What it costs to enter each cell, from 0 up. Without it, each costs 1."""
    turn_cost: float = 0
    """What each change of direction costs on top."""
    slide: bool = False
    """Whether a move goes on until a wall stops it."""


class Route(NamedTuple):
    """The result of a search, in the mask's coordinates."""

    cells: Array
    """The `(N, 2)` cells as `x, y`, each beside the one before. Empty where there is no path."""
    visited: int
    tied: bool = False
    """Whether another route is known to be as short."""
    cost: float | None = None
    """None where that is just the number of steps."""
    stops: Array | None = None
    """With `slide`, the indices in `cells` at which a move ends, after the 0 at which the first begins."""
