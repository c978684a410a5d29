"""An enlarged maze with a line of data along the middle of its corridors.

The line may take any colour, even the walls'. So the grid comes from the walls that join the outer wall,
and each cell is judged by its corner.
"""

from __future__ import annotations

import numpy as np

from mazeimg.core import border, texture
from mazeimg.core.census import Census
from mazeimg.core.mapping import Edges
from mazeimg.core.passable import Floor, pixels_of
from mazeimg.core.picture import Array, Mask, Picture
from mazeimg.lattice import exact as lattice
from mazeimg.readers.exact import tones

_BESIDE_THE_LINE = 0.6
"""The share of the picture in the walls' and the floor's colours. In the narrowest maze it is 3/4."""
_SHARP = 1 / 3
"""The least share of a wall's edges that meet the floor. Only data in the wall's colour meets other data."""
_OUTER_WALL = 0.05
"""A piece of wall with this share of the maze's edge belongs to the outer wall. A line only ends there."""
_MOST_OPEN = 0.7
"""A corner that was cut from a larger maze has an outer wall on two sides only."""
_NARROWEST = 3
_STRAYS = 0.25
"""For each odd pixel on the line there may be so many off it, as in a marker. Soft edges have far more."""


def find(picture: Picture, found: Census) -> tuple[Floor, Edges] | None:
    """The floor by cells, and its grid. No line of data survives where colours are smeared."""
    if found.is_smeared or len(found.colours) < 3 or found.shares[:2].sum() < _BESIDE_THE_LINE:
        return None
    if not _have_sharp_edges(Picture(texture.sample(picture.data), picture.palette), found):
        return None
    first, second = (pixels_of(picture, colour) for colour in found.colours[:2])
    for walls, floor, colour in ((second, first, found.colours[1]), (first, second, found.colours[0])):
        edge = border.around_walls(~walls)
        if edge.open_share > _MOST_OPEN or (grid := lattice.find(~_outer(walls, edge.box))) is None:
            continue
        cells = ~walls[np.ix_(grid.ys[:-1], grid.xs[:-1])]
        if lattice.corridor_width(cells, grid) < _NARROWEST or not texture.is_thin(cells[1:-1, 1:-1]):
            continue
        is_floor, on_line = grid.spread(cells), _middles(grid.xs) | _middles(grid.ys)[:, None]
        differs = np.where(is_floor, ~floor, ~walls)[edge.box]
        data = np.count_nonzero(differs & (is_floor & on_line)[edge.box])
        if np.count_nonzero(differs) - data < _STRAYS * data:
            return Floor(cells, f"not ({tones.equal_to(colour, found)})"), grid
    return None


def _have_sharp_edges(picture: Picture, found: Census) -> bool:
    """Whether the two main colours meet, where a smoothed drawing has shades between them."""
    first, second = (pixels_of(picture, colour) for colour in found.colours[:2])
    begins = min(np.count_nonzero(each[:, 1:] > each[:, :-1]) for each in (first, second))
    return bool(np.count_nonzero(first[:, 1:] & second[:, :-1]) >= _SHARP * begins)


def _outer(walls: Mask, box: border.Window) -> Mask:
    """The outer wall, with all that joins it."""
    from mazeimg.core.masks import labels_of

    labels = labels_of(walls)
    edge = np.concatenate(border.sides(labels[box]))
    counts = np.bincount(edge, minlength=labels.max() + 1)
    counts[0] = 0
    outer: Mask = (counts >= _OUTER_WALL * len(edge)).take(labels)
    return outer


def _middles(edges: Array) -> Mask:
    """The middle pixel of each corridor along one axis, or its two middle pixels."""
    wide = np.diff(edges) >= _NARROWEST
    sums = (edges[:-1] + edges[1:])[wide]
    middles = np.zeros(edges[-1], bool)
    middles[sums // 2] = middles[(sums - 1) // 2] = True
    return middles
