"""The grid of a cleanly enlarged maze, whose walls may be thinner than its corridors.

It takes one pass over the pixels, so it serves the largest mazes. What it can't fit is left to `drawn`.
"""

from __future__ import annotations

import numpy as np

from mazeimg.core.border import median
from mazeimg.core.mapping import Edges
from mazeimg.core.picture import Array, Mask, Point, bands

_LEAST_USE = 0.5
"""The share of a grid's lines on which the picture must change. Anything fits a fine enough grid."""
_GAPS_TRIED = 4
"""A wall's width and a corridor's are among so many of the smallest distances between changes."""
_LEAST_CELLS = 6
"""Fewer widths than this alternate by chance."""
_LINE, _LEAST_LINES = 4, 4
"""Lines between tiles are at most a quarter as wide as those, and there are at least so many each way."""
_SLIVER = 2
"""Rounding moves a block's edge by at most so many pixels."""
_UNBROKEN = 0.03
"""The share of such lines that may differ from the rest. Walls have far more gaps."""
_MOST_OPEN_POSTS = 0.5
"""Where more of the posts between thin walls are floor, that is meant."""


def asked_for(size: tuple[int, int], cell: int | str) -> Edges | None:
    """The blocks of `--cell N` from the top left. Those at the far edges may be smaller."""
    if isinstance(cell, str) or cell == 1:
        return None
    return Edges(*(np.append(np.arange(0, side, cell), side) for side in size))


def find(mask: Mask) -> Edges | None:
    """The grid on which every change between floor and wall lies, where its cells are larger than a pixel."""
    height, width = mask.shape
    across, down = np.zeros(width - 1, bool), np.zeros(height - 1, bool)
    for rows in bands(height, width):
        band = mask[rows.start : rows.stop + 1]
        across |= (band[:, 1:] != band[:, :-1]).any(axis=0)
        down[rows.start : rows.start + len(band) - 1] = (band[1:] != band[:-1]).any(axis=1)
    edges = [np.flatnonzero(changes) + 1 for changes in (across, down)]
    if not any(map(len, edges)) or (across.all() and down.all()):
        return None
    # Without a margin the picture's own edges are lines too, and a very small maze has few others.
    bounded = [np.r_[0, part, side] for part, side in zip(edges, (width, height), strict=True)]
    fits = [_periodic(parts, (width, height)) for parts in (bounded, edges) if all(map(len, parts))]
    lines = max(fits, key=lambda fit: fit[1])[0]
    if lines is None and all(map(_nearly_regular, edges)):
        lines = edges
    if lines is None or sum(map(len, lines)) == width + height - 2:
        return None
    grid = Edges(*(np.r_[0, part, side] for part, side in zip(lines, (width, height), strict=True)))
    return _without_faces(mask, grid)


def are_faces(cells: Mask) -> bool:
    """Whether the odd rows and columns only border blocks. Walls and ways lie between like cells."""
    faces = between = 0
    for rows in (cells[::2], cells.T[::2]):
        before, narrow, after = rows[:, :-2:2], rows[:, 1:-1:2], rows[:, 2::2]
        faces += int(np.count_nonzero(before != after))
        between += int(np.count_nonzero((before == after) & (narrow != before)))
    return faces > between


def _without_faces(mask: Mask, grid: Edges) -> Edges:
    """The grid without the slivers between blocks whose edges were rounded outwards or inwards."""
    widths = [np.diff(edges)[1:-1] for edges in grid]
    if min(map(len, widths)) < _LEAST_CELLS:
        return grid
    wide = [int(part[1::2].mean() > part[::2].mean()) for part in widths]
    for part, k in zip(widths, wide, strict=True):
        if part[1 - k :: 2].max() > min(_SLIVER, part[k::2].min() / _LINE):
            return grid
    if not are_faces(grid.sample(mask)[1 + wide[1] : -1, 1 + wide[0] : -1]):
        return grid
    return Edges(*(np.r_[0, edges[1 + k : -1 : 2], edges[-1]] for edges, k in zip(grid, wide, strict=True)))


def _periodic(edges: list[Array], size: tuple[int, int]) -> tuple[list[Array] | None, float]:
    """The lines of the best grid of alternating walls and corridors, and the share of them in use."""
    gaps = sorted({gap for part in edges for gap in np.diff(part).tolist()})[:_GAPS_TRIED]
    best, best_use = None, _LEAST_USE
    for period in sorted({a + b for a in gaps for b in gaps if a + b <= min(size)}):
        phases = [np.bincount(part % period, minlength=period) > 0 for part in edges]
        if max(map(np.count_nonzero, phases)) > 2:
            continue
        are_lines = [phase[np.arange(side + 1) % period] for phase, side in zip(phases, size, strict=True)]
        uses = [len(at) / each[at[0] : at[-1] + 1].sum() for each, at in zip(are_lines, edges, strict=True)]
        if (use := sum(uses) / 2) > best_use:
            rim = 1 + gaps[0] // _LINE  # A smoothed edge shifts the lines, which would leave a sliver there.
            lines = [rim + np.flatnonzero(each[rim:-rim]) for each in are_lines]
            best = [
                np.array(sorted({*each.tolist(), *at.tolist()} - {0, side}), np.intp)
                for each, at, side in zip(lines, edges, size, strict=True)
            ]
            best_use = use
    return best, best_use


def _nearly_regular(edges: Array) -> bool:
    """Whether widths alternate to within a pixel, as after a resize by a fraction."""
    widths = np.diff(edges)
    return len(widths) >= _LEAST_CELLS and all(np.ptp(widths[k::2]) <= 1 for k in (0, 1)) and widths.max() > 1


def without_lines(mask: Mask, grid: Edges) -> Edges:
    """The grid without the unbroken lines that are ruled between tiles, which are no walls."""
    cells = grid.sample(mask)
    across, down = (np.diff(edges) * _LINE <= np.diff(edges).max() for edges in grid)
    if min(across.sum(), down.sum()) < _LEAST_LINES:
        return grid
    lines = np.concatenate([cells[:, across].ravel(), cells[down].ravel()])
    if _UNBROKEN < lines.mean() < 1 - _UNBROKEN:
        return grid
    return Edges(
        *(
            np.r_[0, edges[:-1][~thin][1:], edges[-1]]
            for edges, thin in zip(grid, (across, down), strict=True)
        )
    )


def mend_posts(cells: Mask, grid: Edges) -> Mask:
    """The cells with the posts that thin walls left out, since between two walls those are cracks."""
    widths = [np.diff(edges) for edges in grid]
    widest = max(float(median(part[k::2])) for part in widths for k in (0, 1) if len(part) > k)
    posts = np.outer(widths[1] * 2 < widest, widths[0] * 2 < widest)
    if not posts.any() or cells[posts].mean() > _MOST_OPEN_POSTS:
        return cells
    walls = np.pad(~cells, 1).view(np.uint8)
    beside = walls[:-2, 1:-1] + walls[2:, 1:-1] + walls[1:-1, :-2] + walls[1:-1, 2:]
    mended: Mask = cells & ~(posts & (beside >= 2))
    return mended


def corridor_width(cells: Mask, grid: Edges) -> float:
    """The corridors' width in pixels: that of the even or the odd rows, whichever have more floor."""
    heights = np.diff(grid.ys)[1:-1]
    if len(heights) < 2:
        return float(np.diff(grid.ys).max())
    floor = cells[1:-1].mean(axis=1)
    return float(median(heights[int(floor[1::2].mean() > floor[::2].mean()) :: 2]))


def a_room(cells: Mask, grid: Edges) -> Point | None:
    """One cell that is a room, where walls of another width than the corridors show which cells are."""
    places = []
    for edges, floor in zip(grid, (cells.mean(axis=0), cells.mean(axis=1)), strict=True):
        widths, floor = np.diff(edges)[1:-1], floor[1:-1]
        if len(widths) < 3 or abs(median(widths[::2]) - median(widths[1::2])) < 1:
            return None
        places.append(1 + int(floor[1::2].mean() > floor[::2].mean()))
    return places[0], places[1]


def of_maze(mask: Mask) -> Edges | None:
    """The grid of an enlarged maze or field. None where it has so few lines that it may be chance."""
    grid = find(mask)
    return grid if grid is not None and min(map(len, grid)) > _LEAST_CELLS else None
