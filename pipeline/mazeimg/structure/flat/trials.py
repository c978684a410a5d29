"""Trying the rules for a picture in flat colours, and telling whether the best one gives an exact maze."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mazeimg.core import border as borders
from mazeimg.core import texture
from mazeimg.core.census import Census
from mazeimg.core.mapping import Edges
from mazeimg.core.passable import Floor, given_floor
from mazeimg.core.picture import Mask, Picture, Point
from mazeimg.core.reading import Tone
from mazeimg.lattice import exact as lattice
from mazeimg.structure.flat import polarity

TINY = 40
"""A picture with no side this long has no room for wide corridors."""

NARROW = 8
"""Nor has one with a side shorter than this."""

_FEWER_FLAWS = 6
"""A later rule must have this many flaws fewer to displace one that leaves the floor whole."""
_CLEARLY = 0.5
"""A difference in oddness that outweighs the flaws."""
_FLAWLESS = 0.03
"""Flaws for each element. A threshold through noise leaves more."""
_CRUMBS, _FEW_CRUMBS = 0.5, 8
"""With more pieces than this for each cell of floor, and more than a few, the cells are a pattern."""
_SMALLEST_FIELD, _SMALLEST_UNWALLED = 5, 10
"""Cells a side. With fewer, any few rectangles lie on some grid."""
_FEW_COLOURS = 16
"""Smoothed or compressed lines have more shades than this."""
_BUSY = 0.02
"""Where single pixels count, floor and wall change places between more than this share of neighbours."""
_SINGLE_OBSTACLES = 0.3
"""With so many pieces of wall for each pixel of it, single pixels are the obstacles, and no dirt."""


@dataclass(frozen=True, eq=False)
class Trial:
    """The floor that a rule gives, on its grid if the picture is enlarged."""

    colours: Census
    floor: Floor
    grid: Edges | None
    oddness: float
    """How unlike a maze it is, on the scale of `polarity`."""
    flaws: int
    """Its 2x2 blocks, twice, and its pieces past the first. A picture of two colours isn't asked."""
    within_walls: Mask

    def has_outer_wall(self) -> bool:
        return self.oddness < polarity.NO_OUTER_WALL

    def is_flawless(self) -> bool:
        return self.flaws < _FLAWLESS * self.within_walls.size

    @cached_property
    def is_thin(self) -> bool:
        return texture.is_thin(self.within_walls)

    def may_be_ink(self) -> bool:
        """Whether this floor of single pixels may be a drawing's lines, or the lettering round a plot."""
        floor = texture.sample(self.within_walls[borders.box_of_walls(~self.within_walls)])
        is_smoothed = len(self.colours.colours) > _FEW_COLOURS and self.colours.parting is not None
        is_scarce = texture.floor_share(floor) < borders.MAZE_FLOOR
        return (is_smoothed and is_scarce) or (floor[:, 1:] != floor[:, :-1]).mean() < _BUSY

    def holds(self, points: list[Point]) -> int:
        """How many of these pixels are in an element of floor."""
        xs, ys = (np.array(points) if self.grid is None else self.grid.to_cells(np.array(points))).T
        return int(self.floor.mask[ys, xs].sum())

    def is_maze(self, limit: float = polarity.PLAIN) -> bool:
        """Whether it is plainly a maze, with corridors one element wide."""
        return self.oddness < limit and self.is_flawless() and self.is_thin

    @property
    def is_trusted(self) -> bool:
        """Whether the mask is the picture's own, and no accident of noise."""
        return self.colours.has_two_classes or (self.has_outer_wall() and self.is_flawless())

    @cached_property
    def is_exact(self) -> bool:
        """Whether every element of the mask counts, so that it must not be read as a drawing."""
        mask, colours = self.floor.mask, self.colours
        if self.grid is not None:
            # Walls that nowhere touch are the faces of a game's tiles, whose rims have another colour.
            are_faces = not colours.is_mostly_two and texture.flaws(~mask).pieces == np.count_nonzero(~mask)
            return self.is_trusted and not are_faces and self._cells_are_meant(self.grid)
        if colours.has_soft_edges and not (self.is_flawless() and self.oddness < polarity.PLAIN):
            return False
        if max(mask.shape) < TINY:
            return True
        # A threshold may part a window from its title bar, whose letters then look like thin corridors.
        is_walled = self.has_outer_wall() and self.flaws < np.count_nonzero(self.within_walls)
        if self.is_trusted and self.is_thin and (is_walled or colours.is_flat):
            return True
        walls = ~texture.sample(mask)
        return colours.is_flat and texture.flaws(walls).pieces > _SINGLE_OBSTACLES * int(
            np.count_nonzero(walls)
        )

    def _cells_are_meant(self, grid: Edges) -> bool:
        """Whether a grid is a maze's or a field's, and not one that the picture's edges lie on by chance."""
        cells = self.floor.mask
        if texture.flaws(cells).pieces > _CRUMBS * np.count_nonzero(cells) > _FEW_CRUMBS:
            return False
        if self.has_outer_wall():
            return self.is_thin
        are_square = np.ptp(np.concatenate([np.diff(edges) for edges in grid])) <= 1
        if are_square and min(cells.shape) >= _SMALLEST_FIELD:
            return True
        return min(cells.shape) >= _SMALLEST_UNWALLED and self.is_thin


def best(picture: Picture, colours: Census, tones: Sequence[Tone], grid: Edges | None) -> Trial | None:
    """The likeliest floor among the rules of `tones`. `grid` is the user's, if there is one."""
    if grid is None and len(colours.colours) > _FEW_COLOURS and not _may_be_exact(picture, tones):
        return None
    found = None
    for tone in tones:
        trial = of_tone(picture, colours, tone, grid)
        if found is None or trial.oddness < found.oddness:
            found = trial
        if found.is_maze(polarity.TYPICAL):
            break
    return found


def _may_be_exact(picture: Picture, tones: Sequence[Tone]) -> bool:
    """Whether some rows show thin corridors or a grid by any rule. It spares a large photo the trials."""
    if (band := Picture(texture.sample(picture.data), picture.palette)).size == picture.size:
        return True
    masks = (given_floor(band, rule).mask for tone in tones for rule in tone.rules)
    return any(
        texture.is_mostly_thin(each) or lattice.find(each) or (each == each[0]).all() for each in masks
    )


def of_tone(picture: Picture, colours: Census, tone: Tone, given: Edges | None) -> Trial:
    """The floor by the one of a tone's rules that leaves the fewest flaws."""
    found, to_beat = None, 0
    for rule in tone.rules:
        mask, grid = given_floor(picture, rule).mask, given
        border = borders.around_walls(mask)
        part = texture.sample(mask[border.box])
        if grid is None and not (part[:, 1:] != part[:, :-1]).any(axis=0).all():
            grid = lattice.find(mask)
            grid = grid and lattice.without_lines(mask, grid)
        if grid is not None:
            mask = lattice.mend_posts(grid.sample(mask), grid)
            border = borders.around_walls(mask)
        squares, pieces = (0, 1) if len(colours.colours) <= 2 else texture.flaws(mask[border.box])
        oddness, is_whole = polarity.oddness(mask, border, tone.light), pieces <= 1
        flaws = 2 * squares + max(pieces - 1, 0)
        trial = Trial(colours, Floor(mask, rule), grid, oddness, flaws, mask[border.box])
        if (
            found is None
            or (flaws < to_beat and oddness < found.oddness + _CLEARLY)
            or (is_whole and oddness < found.oddness - _CLEARLY)
        ):
            found, to_beat = trial, flaws - _FEWER_FLAWS * is_whole
        # A rule that names the floor's own values lets in no stray wall, so its few flaws are the maze's.
        is_strict = found is trial and is_whole and "==" in rule and not rule.startswith("not")
        if len(border.runs) == 2 and (flaws == 0 or (is_strict and trial.is_maze(polarity.TYPICAL))):
            break
    assert found is not None
    return found
