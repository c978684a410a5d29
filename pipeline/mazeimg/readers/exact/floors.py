"""Choosing among the candidate rules for a picture in flat colours."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from mazeimg.core.candidate import Floor
from mazeimg.core.grid import Grid
from mazeimg.core.picture import Picture
from mazeimg.core.rules import given_floor
from mazeimg.readers.exact import border as borders
from mazeimg.readers.exact import colours as flat
from mazeimg.readers.exact import lattice, polarity

TINY = 40
"""A picture with no side this long has no room for wide corridors."""

_SLACK = 6
"""A later rule must have this many flaws fewer to displace one that leaves the floor whole."""


class Flat(NamedTuple):
    """A floor, on its grid if the picture is enlarged, and how much it looks like a maze."""

    floor: Floor
    grid: Grid | None
    cost: float
    thin: bool
    flawless: bool
    """Whether there is no room in it and no stray piece, as far as that was looked at."""
    clear: bool = False
    """Whether the colours fall into two clear classes."""
    two_colours: bool = False
    blended: bool = False

    @property
    def walled(self) -> bool:
        return self.cost < polarity.UNCONVINCING

    @property
    def trusted(self) -> bool:
        """Whether the mask is the picture's own, and no accident of noise."""
        return self.clear or (self.walled and self.flawless)

    @property
    def is_exact(self) -> bool:
        """Whether every element of the mask counts, so that it must not be read as a drawing."""
        mask = self.floor.mask
        if self.grid is not None:
            if borders.flaws(mask)[1] > 0.5 * np.count_nonzero(mask) > 8:
                return False  # Such crumbs are a pattern, and no corridors.
            squares = np.ptp(np.concatenate([np.diff(edges) for edges in self.grid])) <= 1
            if squares and not self.walled and min(mask.shape) > 4:
                return self.trusted  # A field of square cells, some of them blocked.
            return self.trusted and self.thin and (self.walled or min(mask.shape) > 9)
        if self.blended and not (self.flawless and self.cost < 1):
            return False
        if max(mask.shape) < TINY or (self.trusted and self.thin and (self.walled or self.two_colours)):
            return True
        walls = ~borders.sample(mask)  # In a field whose obstacles are single pixels, they are no dirt.
        return self.two_colours and borders.flaws(walls)[1] > 0.3 * int(np.count_nonzero(walls))


def best_floor(picture: Picture, grid: Grid | None) -> Flat | None:
    """The likeliest floor, or None where the picture is not in flat colours."""
    found = flat.census(picture)
    sides, clear = flat.sides(found)
    if len(found.colours) == 2 and _is_black_and_white(picture, found):
        sides = [side._replace(rules=["light" if side.light else "dark"]) for side in sides]
    best = None
    for side in sorted(sides, key=lambda side: not side.light if found.exact else 0):
        candidate = _best_of_side(picture, side, grid, len(found.colours) <= 2)
        if best is None or candidate.cost < best.cost:
            best = candidate
        if best.cost < 0.3 and best.thin and best.flawless:
            break
    two_colours = found.exact and len(found.greys) < 16
    return best and best._replace(clear=clear, two_colours=two_colours, blended=found.blended)


def _is_black_and_white(picture: Picture, found: flat.Census) -> bool:
    """Whether `light` parts the two colours, and the census missed none, as far as that is quick to tell."""
    if given_floor(Picture(found.colours[None]), "light").mask.sum() != 1:
        return False
    if picture.palette is not None and len(picture.palette) == 2:
        return True
    return picture.data.nbytes < 4_000_000 and len(picture.image().getcolors(2) or ()) == len(found.colours)


def _best_of_side(picture: Picture, side: flat.Side, given: Grid | None, two_colours: bool) -> Flat:
    best, fewest = None, np.inf
    for rule in side.rules:
        mask, grid = given_floor(picture, rule).mask, given
        border = borders.around_walls(mask)
        part = borders.sample(mask[border.box])
        if grid is None and not (part[:, 1:] != part[:, :-1]).any(axis=0).all():
            grid = lattice.find(mask)
            grid = grid and lattice.without_lines(mask, grid)
        if grid is not None:
            mask = lattice.mend_posts(grid.sample(mask), grid)
            border = borders.around_walls(mask)
        inner = mask[border.box]
        blocks, pieces = (0, 1) if two_colours else borders.flaws(inner)
        count, cost = 2 * blocks + max(pieces, 1), polarity.cost(mask, border, side.light)
        if (
            best is None
            or (count < fewest and cost < best.cost + 0.5)
            or (cost < best.cost - 0.5 and pieces <= 1)
        ):
            flawless = (count - 1) / inner.size < 0.03
            best = Flat(Floor(mask, rule), grid, cost, borders.is_thin(inner), flawless)
            fewest = count - _SLACK * (pieces <= 1)
        if blocks == 0 and pieces <= 1 and len(border.openings) == 2:
            break
    assert best is not None
    return best
