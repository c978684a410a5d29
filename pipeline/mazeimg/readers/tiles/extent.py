"""Which cells of a lattice are the field, and which are margin, window, axes or score panel.

Each cell gives evidence for or against being a tile, and each piece of a lattice line for being the field's
side. The field is the rectangle with the most evidence in all, so no single odd row can cut it short.
Where a frame runs round that, the field reaches out to it.
"""

from __future__ import annotations

import numpy as np

from mazeimg.core import border
from mazeimg.core.picture import Array, Mask
from mazeimg.lattice.tiled import FEWEST
from mazeimg.readers.tiles import features
from mazeimg.readers.tiles.cutting import EDGE, LINE, Cut

_WEIGHTS = {
    "any cell": -0.02,  # Of two rectangles with the same tiles, the smaller is the field.
    "known, with a corner": 0.42,
    "known, like the next": 1.15,
    "known figure": 0.68,
    "known texture": -1.1,  # It may be writing or a border, unless one of the next two holds as well.
    "known, grainy": 0.82,
    "texture with a twin": 0.37,
    "new": -0.5,
    "blank, and in line with no tile": -0.3,
    "without the middle's grid lines": -0.15,
    "line": 0.44,  # This and the next count only beside a tile.
    "step": 0.37,
    "outermost": 0.37,
}
"""What each kind of evidence counts, in a cell or along one cell of a side. A cell is known if it is like one
in the middle of the field. The weights were fitted to 570 screenshots whose fields are known."""
_FAINT, _GRAIN = 0.01, 0.005
"""A layout that varies by less than the first shows nothing. A texture's samples differ by the second."""
_TWIN = 0.5
"""Two figures are the same if they differ by less than this share of a figure's own contrast."""
_STEP = 0.05
"""Two cells whose colours are so far apart have a step between them, even where a wide gap hides it."""
_RULED = 0.7
"""In a field with grid lines, this share of the cells has them on all sides. So much of a frame shows."""
_PAGE = 0.55
"""Writing leaves this share of a cell blank."""
_FRINGE, _MOST_COMPARED = 0.15, 300
"""The field's middle leaves out this share of the likely tiles on each side. So many cells stand for it."""
_WIDEST_MARGIN = 3
"""So many rows of page may be left in the best rectangle, where the page has the floor's colour."""
_FRAME_ROUNDS = 4
"""Each side that moves may show another to be a long wall, and no frame. By then they have settled."""
_CLOSED, _MOST_WALL = 0.9, 0.6
"""An outer wall or a frame has the first share of its ring. Less than the second of its inside is wall."""


def field_box(cut: Cut) -> border.Window | None:
    """The rows and columns of the field. None if nothing looks like tiles."""
    if (found := _evidence(cut)) is None:
        return None
    cells, levels, uprights = (np.add.reduce([_WEIGHTS[key] * each[key] for key in each]) for each in found)
    if len(cells) > cells.shape[1]:  # The search takes the square of the rows.
        return _best_box(cells.T, uprights.T, levels.T)[::-1]
    return _best_box(cells, levels, uprights)


def frame_round(cut: Cut, box: border.Window) -> border.Window | None:
    """The rectangle of unbroken lines that is nearest to a box, such as a plot's axes, if it is larger.

    Empty floor gives no evidence of tiles, so the best box may stop in the open.
    """
    frame = box
    for _ in range(_FRAME_ROUNDS):
        rows = _to_lines(cut.levels, *frame)
        columns = _to_lines(cut.uprights.T, frame[1], rows or frame[0])
        if (rows, columns) == frame:
            return frame if cut.cells[frame].size > cut.cells[box].size else None
        frame = rows or frame[0], columns or frame[1]
    return None


def _to_lines(lines: Array, rows: slice, columns: slice) -> slice | None:
    """The rows out to the next lines that run along all these columns, or else in to them."""
    is_drawn = (lines[:, columns] >= LINE) & (lines[:, columns] != EDGE)
    whole = np.flatnonzero(is_drawn.mean(axis=1) >= _CLOSED)
    if len(whole) < 2:
        return None
    first, last = (
        max(whole[whole <= rows.start], default=whole[0]),
        min(whole[whole >= rows.stop], default=whole[-1]),
    )
    return slice(int(first), int(last)) if last - first >= FEWEST else None


def _evidence(cut: Cut) -> list[dict[str, Mask]] | None:
    """Where each kind of evidence holds: in the cells, on the level lines and on the upright ones."""
    tiles, palettes, layouts = cut.tones, cut.palettes, features.layouts(cut.tones)
    # A stripe, such as a window's border, varies only one way, and so has no contrast.
    by_place = np.ascontiguousarray(layouts.transpose(3, 4, 2, 0, 1))  # NumPy is slow along short axes.
    contrast = np.sqrt(np.minimum(*(by_place.var(axis=axis).mean(axis=(0, 1)) for axis in (0, 1))))
    is_figure = features.are_figures(tiles, _PAGE) & (contrast > _FAINT / 3)
    is_grainy = (abs(np.diff(tiles[:, :, ::3, :, 1], axis=3)) > _GRAIN).mean(axis=(2, 3)) > 0.5
    is_texture = ~is_figure & (is_grainy | (contrast > _FAINT))
    is_blank, twin = ~is_figure & ~is_texture, _TWIN * np.maximum(contrast, _FAINT)

    level, upright = cut.levels >= LINE, cut.uprights >= LINE
    level_step, upright_step = (_between(palettes, axis) > _STEP for axis in (0, 1))
    rows, columns = level | level_step, upright | upright_step
    has_a_corner = _beside(rows, 0) & _beside(columns, 1)
    down, across = _between(layouts, 0), _between(layouts, 1)
    has_a_like_neighbour = (np.array([down[1:], down[:-1], across[:, 1:], across[:, :-1]]) < twin).any(axis=0)
    repeats = has_a_like_neighbour & (is_figure | (contrast > _FAINT))
    if np.count_nonzero(likely := has_a_corner | repeats) < 2 * FEWEST:
        return None

    middle, comparable = _middle(likely)
    comparable &= ~(is_blank.reshape(-1, 1) & is_figure.ravel()[middle])  # A full stop is nearly blank.
    by_layout, by_palette = (
        np.where(comparable, features.distances(each, each[middle]), 1).min(axis=1).reshape(likely.shape)
        for each in (layouts.reshape(likely.size, -1), palettes.reshape(likely.size, -1))
    )
    has_a_twin = by_layout < twin + features.FLAT * ~is_figure
    is_known = has_a_twin | ((by_palette < features.FLAT) & ~is_figure)
    is_in_line = np.outer(*((is_known & likely).any(axis=axis) for axis in (1, 0)))
    is_boxed = ~_beside(~rows, 0) & ~_beside(~columns, 1)
    is_ruled = is_boxed.ravel()[middle].mean() > _RULED
    cells = {
        "any cell": np.ones_like(is_known),
        "known, with a corner": is_known & has_a_corner,
        "known, like the next": is_known & repeats,
        "known figure": is_known & is_figure,
        "known texture": is_known & is_texture,
        "known, grainy": is_known & is_grainy,
        "texture with a twin": has_a_twin & is_texture,
        "new": ~is_known,
        "blank, and in line with no tile": is_blank & ~is_in_line,
        "without the middle's grid lines": is_ruled & ~is_boxed & is_known,
    }
    sides = []
    for axis, (line, step) in enumerate(((level, level_step), (upright, upright_step))):
        by_a_tile = _beside(_padded(is_known & is_in_line, axis, False), axis)
        outermost = _padded(np.zeros_like(np.diff(is_known, axis=axis)), axis, True)
        sides.append({"line": line & by_a_tile, "step": step & by_a_tile, "outermost": outermost})
    return [cells, *sides]


def _padded(values: Array, axis: int, value: float) -> Array:
    """The values with one more at each end of an axis."""
    return np.pad(values, [(1 - axis,) * 2, (axis,) * 2], constant_values=value)


def _beside(mask: Mask, axis: int) -> Mask:
    """For each two neighbours along an axis, whether either is true."""
    return np.asarray(mask[:, 1:] | mask[:, :-1] if axis else mask[1:] | mask[:-1])


def _between(values: Array, axis: int) -> Array:
    """For each line across an axis, how far apart the two cells' features are. NaN for the outermost."""
    changes = np.diff(values.reshape(*values.shape[:2], -1), axis=axis)
    return _padded(np.sqrt((changes**2).mean(axis=2)), axis, np.nan)


def _middle(likely: Mask) -> tuple[Array, Mask]:
    """The numbers of some cells amid the likely tiles, and which of them each cell may be compared with.

    Those are in another row and column, since a border or a line of text is like itself all along.
    """
    rows, columns = np.indices(likely.shape).reshape(2, -1)
    is_inside = np.ones(likely.size, bool)
    for places in rows, columns:
        ranked = np.sort(places[likely.ravel()])
        fringe = int(_FRINGE * len(ranked))
        is_inside &= (ranked[fringe] <= places) & (places <= ranked[-1 - fringe])
    middle = np.flatnonzero(is_inside)[:: (1 + is_inside.sum() // _MOST_COMPARED) | 1]
    return middle, (rows[:, None] != rows[middle]) & (columns[:, None] != columns[middle])


def _best_box(cells: Array, levels: Array, uprights: Array) -> border.Window:
    """The rectangle with the largest sum over its cells and its sides, by Kadane's algorithm."""
    areas = np.pad(cells, ((1, 0), (1, 0))).cumsum(axis=0).cumsum(axis=1)
    along = np.pad(levels, ((0, 0), (1, 0))).cumsum(axis=1)
    down = np.pad(uprights, ((1, 0), (0, 0))).cumsum(axis=0)
    tops, bottoms = np.triu_indices(len(areas), FEWEST)
    # For each pair of a top and a bottom: the sum up to each upright line, and the sum on that line.
    before, on = areas[bottoms] - areas[tops] + along[tops] + along[bottoms], down[bottoms] - down[tops]
    totals = (on + before)[:, FEWEST:] + np.maximum.accumulate(on - before, axis=1)[:, :-FEWEST]
    pair, right = divmod(int(totals.argmax()), totals.shape[1])
    left = int((on - before)[pair, : right + 1].argmax())
    return slice(int(tops[pair]), int(bottoms[pair])), slice(left, right + FEWEST)


def inner_box(cut: Cut, labels: Array) -> border.Window:
    """The field without what its groups show to be none of it: all beyond an outer wall, or a foreign rim."""
    is_lone = np.bincount(labels.ravel())[labels] == 1
    if walled := [box for group in (0, 1) if (box := _walled_box(labels == group, is_lone))]:
        return min(walled, key=lambda box: labels[box].size)  # A ring of page may lie round the wall.
    is_flat = features.spreads(cut.tones) < _GRAIN
    levels, uprights = cut.levels[1:-1] >= LINE, cut.uprights[:, 1:-1] >= LINE
    ways = (
        (labels, is_lone, is_flat, levels, uprights),
        (labels.T, is_lone.T, is_flat.T, uprights.T, levels.T),
    )
    rows, columns = (
        slice(_margin(*way), len(way[0]) - _margin(*(each[::-1] for each in way))) for way in ways
    )
    return rows, columns


def _margin(labels: Array, is_lone: Mask, is_flat: Mask, levels: Mask, uprights: Mask) -> int:
    """How many of the first rows hold no end, and are unlike the middle ones or are page beyond its lines."""
    first = slice(min(_WIDEST_MARGIN, (len(labels) - FEWEST) // 2))
    is_new = (
        np.isin(labels[first], labels[len(labels) // 4 : len(labels) - len(labels) // 4]).mean(axis=1) < 0.5
    )
    alike = (
        labels[:-1] == labels[1:]
    )  # A frame parts floor from floor, which a wall beside a corridor doesn't.
    is_framed = ((levels & alike).sum(axis=1) > _RULED * alike.sum(axis=1)) | (uprights.mean() > _RULED)
    is_page = is_framed[first] & (uprights[first].mean(axis=1) < 0.5) & (is_flat[first].mean(axis=1) > 0.5)
    lone = is_lone[first].sum(axis=1).cumsum()
    may_go = (is_new | (labels[first] != 1).all(axis=1)) & ((lone == 0) | (is_lone.sum() - lone >= 2))
    return int(np.flatnonzero(np.logical_and.accumulate(may_go) & (is_new | is_page)).max(initial=-1) + 1)


def _walled_box(walls: Mask, is_lone: Mask) -> border.Window | None:
    """The box of these tiles, if they close it round the ends. The floor just inside a wall may too."""
    if not walls.any() or min(walls[box := border.box_of_walls(~walls)].shape) <= FEWEST:
        return None
    within = walls[box][1:-1, 1:-1]
    closed = (walls[box].sum() - within.sum()) / (walls[box].size - within.size)
    is_inside_a_wall = closed < 1 and box == (slice(1, len(walls) - 1), slice(1, walls.shape[1] - 1))
    has_the_ends = is_lone[box].sum() >= min(2, is_lone.sum())
    is_walled = closed >= _CLOSED and 0 < within.mean() < _MOST_WALL and not is_inside_a_wall
    return box if is_walled and has_the_ends else None
