"""Mazes whose mask is exact: one pixel a corridor, cleanly enlarged, or under a given rule."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import Literal

import numpy as np

from mazeimg.errors import MazeError
from mazeimg.model import Floor, Grid, Layout, Maze, Options, Reading, Spot
from mazeimg.picture import Array, Mask, Picture, Point, bands, eight_bit
from mazeimg.stages.locate import border as borders
from mazeimg.stages.locate import ends, lattice, points, polarity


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
        if mask[border.box].size < mask.size:
            shape, box = mask.shape, border
            outside = lambda: box.outside(shape)  # noqa: E731
    elif options.automatic and (shaped := _shaped(mask)):
        beyond, openings = shaped
        border, outside = border._replace(openings=openings), lambda: beyond
    else:
        border = borders.around_picture(mask)
    if outside is not None and options.automatic and not options.allow_outside:
        mask = mask > outside()
    markers = [] if picture.typed else find_markers(picture, layout)
    if len(markers) == 1 and len(border.openings) > 1:
        markers = []
    if walled := [spot.at for spot in markers if not mask[spot.at[::-1]]]:
        if options.automatic and all(map(border.holds, walled)):  # A threshold may take a red cell for wall.
            mask = mask.copy()
            mask[tuple(np.array(walled).T[::-1])] = True
        else:
            markers = [spot for spot in markers if spot.at not in walled]
    return replace(layout, mask=mask, spots=(*markers, *border.openings), outside=outside)


def _shaped(mask: Mask) -> tuple[Mask, list[Spot]] | None:
    """The outside and the openings of a one-pixel maze that is no rectangle, or has captions in its margin."""
    rim = np.concatenate([mask[0], mask[-1], mask[:, 0], mask[:, -1]])
    if rim.mean() < 0.75 or min(mask.shape) < 12 or not borders.is_thin(mask):
        return None
    import cv2

    square = np.ones((3, 3), np.uint8)
    rooms = cv2.erode(np.pad(mask, 3, constant_values=True).view(np.uint8), square)
    cv2.floodFill(rooms, None, (0, 0), (2,), flags=8)
    outside = cv2.dilate((rooms == 2).view(np.uint8), square)
    rim_cells = cv2.dilate(outside, cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3)))[3:-3, 3:-3] > 0
    beyond = outside[3:-3, 3:-3] > 0
    count, labels, stats, _ = cv2.connectedComponentsWithStats((mask > beyond).view(np.uint8), connectivity=4)
    if count < 2:
        return None
    areas = stats[:, cv2.CC_STAT_AREA].copy()
    areas[0] = 0
    main = (areas >= max(0.05 * areas.max(), 12))[labels]
    count, labels = cv2.connectedComponents((main & rim_cells).view(np.uint8), connectivity=8)
    if not 2 <= count <= 7 or np.count_nonzero(labels) > 3 * count:
        return None
    firsts = (np.argwhere(labels == label)[0] for label in range(1, count))
    return beyond, [Spot((int(x), int(y)), "opening") for y, x in firsts]


def find_markers(picture: Picture, layout: Layout) -> list[Spot]:
    """One or two small patches of strong colour, where the floor otherwise has none."""
    if picture.palette is not None and not _is_strong(picture.palette).any():
        return []
    most = 16 * max(layout.corridor, 2) ** 2
    found: list[Array] = []
    for rows in bands(*picture.data.shape[:2]):
        if picture.palette is None:
            strong = _is_strong(picture.data[rows])
        else:
            strong = _is_strong(picture.palette).take(picture.data[rows])
        if np.count_nonzero(strong) > 2 * most:
            return _odd_cells(picture, layout)
        ys, xs = np.nonzero(strong) if strong.any() else (np.empty(0, int), np.empty(0, int))
        found.append(np.column_stack([xs, ys + rows.start]))
    places = np.vstack(found)
    colours = eight_bit(picture.rgba(places))[:, :3].astype(int)
    hues = (colours * 2 > colours.max(axis=1, keepdims=True) + colours.min(axis=1, keepdims=True)) @ (4, 2, 1)
    patches = [(places[hues == hue], colours[hues == hue].mean(axis=0)) for hue in np.unique(hues)]
    return _as_markers(patches, layout)


def _is_strong(colours: Array) -> Mask:
    r, g, b = (eight_bit(colours[..., k]) for k in range(3))
    strong: Mask = np.maximum(np.maximum(r, g), b) - np.minimum(np.minimum(r, g), b) > 80
    return strong


def _odd_cells(picture: Picture, layout: Layout) -> list[Spot]:
    """Markers in a maze whose walls or floor are coloured too: colours that only one cell has."""
    cells = picture.data if layout.grid is None else layout.grid.sample(picture.data)
    odd = layout.mask.copy()
    row = cells[len(cells) // 2][layout.mask[len(cells) // 2]]
    if not len(row):
        return []
    usual = np.median(row, axis=0).astype(cells.dtype)
    planes = cells.reshape(*odd.shape, -1)
    differs = np.zeros_like(odd)
    for k, value in enumerate(np.atleast_1d(usual)):
        differs |= planes[..., k] != value
    odd &= differs
    if np.count_nonzero(odd) != 2:
        return []
    places = layout.to_pixels(np.argwhere(odd)[:, ::-1])
    return _as_markers(list(zip(places[:, None], eight_bit(picture.rgba(places)), strict=True)), layout)


def _as_markers(patches: list[tuple[Array, Array]], layout: Layout) -> list[Spot]:
    if len(patches) > 2 or any(np.ptp(places, axis=0).max() >= 3 * layout.corridor for places, _ in patches):
        return []
    markers = []
    for places, colour in patches:
        x, y = places[len(places) // 2] if layout.grid is None else places.mean(axis=0)
        cell = layout.cell((int(x), int(y)))
        markers.append(Spot(cell, "marker", ends.role_of(colour.tolist())))
    return markers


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
