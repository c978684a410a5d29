"""From an exact floor to a candidate: its outer wall, its openings and its markers."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from mazeimg.core.candidate import Candidate, Floor
from mazeimg.core.grid import Grid
from mazeimg.core.options import Options
from mazeimg.core.picture import Picture
from mazeimg.readers.exact import border as borders
from mazeimg.readers.exact import floors, lattice, polarity
from mazeimg.readers.exact.markers import find_markers


def as_it_is(picture: Picture, floor: Floor, options: Options) -> Candidate:
    """A candidate whose floor is these very pixels, or the cells that `--cell` asks for."""
    thin = borders.is_thin(floor.mask) or max(picture.size) < floors.TINY
    grid = lattice.asked_for(picture.size, options.cell)
    if options.cell in ("auto", "room"):
        grid = lattice.find(floor.mask)
    if grid is not None:
        floor = floor._replace(mask=grid.sample(floor.mask))
    candidate = survey(picture, floor, options, grid, mend=False)
    if grid is None and not thin:
        from mazeimg.readers.drawing import measuring

        return replace(measuring.measured(candidate), by_cell=False)
    return candidate


def survey(
    picture: Picture, floor: Floor, options: Options, grid: Grid | None, mend: bool = True
) -> Candidate:
    """`floor` is on `grid`, where there is one. With `mend`, a marker that was taken for wall is floor."""
    mask = floor.mask
    corridor = 1 if grid is None else lattice.corridor_width(mask, grid)
    candidate = Candidate(mask, floor.rule, grid, corridor, by_cell=options.cell != 1)
    border = borders.around_walls(mask)
    beside = any(not border.holds(candidate.cell(at)) for at in options.given) and len(border.openings) < 2
    outside = None
    if polarity.encloses(mask, border) and not beside:
        if len(border.openings) < 2 and borders.is_thin(mask[border.box]):
            border = border._replace(openings=max(border.openings, borders.dead_ends(mask), key=len))
        if mask[border.box].size < mask.size:
            shape, box = mask.shape, border
            outside = lambda: box.outside(shape)  # noqa: E731
    elif mend and (shaped := borders.shaped(mask)):
        beyond, openings = shaped
        border, outside = border._replace(openings=openings), lambda: beyond
    else:
        border = borders.around_picture(mask)
    inner = candidate if outside is None or not mend else replace(candidate, floor=mask > outside())
    markers = find_markers(picture, inner)
    if len(markers) == 1 and len(border.openings) > 1:
        markers = [markers[0]._replace(spare=True)]
    if walled := [spot.at for spot in markers if not inner.floor[spot.at[::-1]]]:
        if mend and all(map(border.holds, walled)) and not markers[0].spare:
            mask = mask.copy()
            mask[tuple(np.array(walled).T[::-1])] = True
        else:
            markers = [spot for spot in markers if spot.at not in walled]
    return replace(candidate, floor=mask, spots=(*markers, *border.openings), outside=outside)
