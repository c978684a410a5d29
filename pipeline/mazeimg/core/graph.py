"""What a search takes and gives. It knows nothing of pictures."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from mazeimg.core.picture import Array, Mask, Point


@dataclass(frozen=True, eq=False)
class Graph:
    """The cells that may be entered, and the rules for moving between them."""

    mask: Mask
    connectivity: int | str = 4
    """4, 8, or `"octile"`: eight neighbours, where a diagonal costs √2 and cuts no corner."""
    costs: Array | None = None
    """What it costs to enter each cell, from 0 up; infinity is a wall. Without it, each costs 1."""
    turn_cost: float = 0
    """What each change of direction costs on top."""
    slide: bool = False
    """Whether a move goes on until a wall stops it. Without `costs`, it costs 1 however far it goes."""
    bridges: Mask | None = None
    """Cells where two corridors cross without meeting, so that a route goes straight on."""

    @property
    def neighbours(self) -> int:
        return 4 if self.connectivity == 4 else 8

    @property
    def rules(self) -> list[str]:
        """What makes one step differ from another, as messages name it. With none, a step is a step."""
        given = {
            "--connectivity octile": self.connectivity == "octile",
            "--cost": self.costs is not None,
            "--turn-cost": self.turn_cost,
            "--slide": self.slide,
            "bridges": self.bridges is not None,
        }
        return [flag for flag, applies in given.items() if applies]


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

    @classmethod
    def through(cls, start: Point, legs: Sequence[Route]) -> Route:
        """The route along some legs, each of which begins where the one before ends."""
        if len(legs) == 1:
            return legs[0]
        cells = np.concatenate([np.array([start], np.int64), *(leg.cells[1:] for leg in legs)])
        return cls(cells, sum(leg.visited for leg in legs) or 1, any(leg.tied for leg in legs))
