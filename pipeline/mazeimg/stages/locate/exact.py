"""Mazes whose mask is exact: one pixel a corridor, cleanly enlarged, or under a given rule."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import Literal

import numpy as np

from mazeimg.errors import MazeError
from mazeimg.model import Floor, Grid, Layout, Maze, Options, Reading
from mazeimg.picture import Picture, Point
from mazeimg.stages.locate import border as borders
from mazeimg.stages.locate import ends, lattice, patches, points, polarity


def survey(picture: Picture, floor: Floor, options: Options, grid: Grid | None = None) -> Layout:
    """Find the outer wall, the openings and the markers. `floor` is on `grid`, where there is one."""
    mask = floor.mask
    kind: Literal["pixels", "cells", "enlarged"] = "pixels"
    if grid is not None:
        kind = "enlarged" if options.cell == 1 else "cells"
    layout = Layout(kind, mask, floor.rule, grid, 1 if grid is None else lattice.corridor_width(mask, grid))
    border = borders.around_walls(mask)
    beside = any(not border.holds(layout.cell(at)) for at in options.given) and len(border.openings) < 2
    outside = None
    if polarity.encloses(mask, border) and not beside:
        if len(border.openings) < 2 and borders.is_thin(mask[border.box]):
            border = border._replace(openings=max(border.openings, borders.dead_ends(mask), key=len))
        if mask[border.box].size < mask.size:
            shape, box = mask.shape, border
            outside = lambda: box.outside(shape)  # noqa: E731
    elif options.automatic and (shaped := borders.shaped(mask)):
        beyond, openings = shaped
        border, outside = border._replace(openings=openings), lambda: beyond
    else:
        border = borders.around_picture(mask)
    if outside is not None and options.automatic and not options.allow_outside:
        mask = mask > outside()
    markers = [] if picture.typed else patches.find_markers(picture, replace(layout, mask=mask))
    if len(markers) == 1 and len(border.openings) > 1:
        markers = []
    if walled := [spot.at for spot in markers if not mask[spot.at[::-1]]]:
        if options.automatic and all(map(border.holds, walled)):  # A threshold may take a red cell for wall.
            mask = mask.copy()
            mask[tuple(np.array(walled).T[::-1])] = True
        else:
            markers = [spot for spot in markers if spot.at not in walled]
    return replace(layout, mask=mask, spots=(*markers, *border.openings), outside=outside)


def place_ends(picture: Picture, layout: Layout, options: Options) -> Reading:
    """Check the given ends, and find those that were left out."""
    notes: list[str] = []
    try:
        (start, first), (end, last) = (
            (None, None) if point is None else _settle(picture, layout, options, flag, point, notes)
            for flag, point in (("--start", options.start), ("--end", options.end))
        )
        near = 1.5 * (layout.corridor if layout.grid is None else 1)
        start, end, doubts = ends.choose(layout, start, end, near)
    except MazeError as error:
        return Reading(layout, error)
    return Reading(layout, Maze(layout, start, end, (first, last), tuple(notes), tuple(doubts)))


def _settle(
    picture: Picture, layout: Layout, options: Options, flag: str, point: Point, notes: list[str]
) -> tuple[Point, Point | None]:
    """The cell for a given point, and the point again if the path can begin on it."""
    if points.within(picture, point):
        cell = layout.cell(point)
        if layout.mask[cell[::-1]]:
            return cell, point
        if layout.grid is not None and options.automatic and layout.corridor >= 3:
            outside = layout.outside is not None and layout.outside()[cell[::-1]]
            x, y = cell
            around = [(x + dx, y + dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1) if min(x + dx, y + dy) >= 0]
            cells = [spot.at for spot in layout.spots] if outside else around
            cells = [(x, y) for x, y in cells if layout.mask[y : y + 1, x : x + 1].any()]
            distances = [_distance(layout.grid, cell, point) for cell in cells]
            if cells and min(distances) <= layout.corridor * (3 if outside else 0.5):
                cell = cells[distances.index(min(distances))]
                notes.append(points.moved(flag, point, layout.pixel(cell)))
                return cell, None
    raise points.misplaced(picture, layout, flag, point)


def _distance(grid: Grid, cell: Point, point: Point) -> float:
    """From a pixel to the closest pixel of a cell."""
    gaps = (
        max(edges[k] - at, at + 1 - edges[k + 1], 0) for edges, k, at in zip(grid, cell, point, strict=True)
    )
    return math.hypot(*gaps)
