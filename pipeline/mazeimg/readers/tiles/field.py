"""Which cells of a lattice are the field, and which are margin, window, axes or score panel."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from mazeimg.core import border
from mazeimg.core.picture import Array, Mask
from mazeimg.lattice.tiled import FEWEST
from mazeimg.readers.tiles import likeness
from mazeimg.readers.tiles.cutting import LINE, Cut

_FAINT, _GRAIN = 0.01, 0.005
"""A layout that varies by less than the first shows nothing. A texture's samples differ by the second."""
_TWIN = 0.5
"""Two figures are the same if they differ by less than this share of a figure's own contrast."""
_PAGE = 0.55
"""Writing leaves this share of a cell blank."""
_WHOLE, _OPEN = 0.9, 0.6
"""A line or a wall along the first share of a side closes it. Walls fill less than the second within."""
_WRITING = 3
"""So many figures in a row that are like no other are writing. Two may be the ends."""
_MOST_COMPARED = 400


class _Cells(NamedTuple):
    """What each cell shows. Turned about, it lets one piece of code grow the field on each side."""

    layouts: Array
    contrast: Array
    """How much the layout varies both across and down. A stripe, such as a window's border, has none."""
    inked: Mask
    """Whether it is a figure, such as a letter, on a plain ground."""
    grainy: Mask
    """Whether most of it is texture, which a page is not."""
    sides: Array
    """Whether a line runs along the top, left, bottom and right."""

    @classmethod
    def of(cls, cut: Cut) -> _Cells:
        tiles = likeness.tones(cut.cells)
        layouts = likeness.layouts(tiles)
        contrast = np.sqrt(np.minimum(*(layouts.var(axis=axis).mean(axis=(2, 3)) for axis in (3, 4))))
        levels, uprights = cut.levels >= LINE, cut.uprights >= LINE
        plain = np.where(contrast[..., None] < _FAINT, layouts.mean(axis=(3, 4)), np.nan)
        for axis, between in enumerate((levels[1:-1], uprights[:, 1:-1])):  # A wide gap may hide the step.
            between |= abs(np.diff(plain, axis=axis)).max(axis=2) > 2 * likeness.FLAT
        sides = np.stack([levels[:-1], uprights[:, :-1], levels[1:], uprights[:, 1:]], axis=2)
        inked = likeness.are_figures(tiles, _PAGE) & (contrast > _FAINT / 3)
        contrast = np.where(inked, contrast.clip(1.01 * _FAINT), contrast)
        steps = abs(np.diff(tiles[:, :, ::3, :, 1], axis=3))
        grainy = (steps > _GRAIN).mean(axis=(2, 3)) > 0.5
        return cls(layouts, contrast, inked, grainy, sides)

    def cornered(self) -> Mask:
        """The cells with a line along an upright side and a level one. A margin's have one at most."""
        return np.asarray(self.sides[..., ::2].any(axis=-1) & self.sides[..., 1::2].any(axis=-1))

    def repeated(self) -> Mask:
        """The cells with a figure that is in the next cell too, across or down."""
        found = np.zeros(self.contrast.shape, bool)
        for one, other in ((np.s_[1:, :], np.s_[:-1, :]), (np.s_[:, 1:], np.s_[:, :-1])):
            apart = np.sqrt(((self.layouts[one] - self.layouts[other]) ** 2).mean(axis=(2, 3, 4)))
            same = (apart < _TWIN * self.contrast[one]) & (self.contrast[one] > _FAINT)
            found[one] |= same
            found[other] |= same
        return found

    def turned(self) -> _Cells:
        """The cells after a quarter turn, which brings the left side to the top."""
        layouts, contrast, inked, grainy, sides = (np.rot90(values, -1) for values in self)
        return _Cells(layouts, contrast, inked, grainy, np.roll(sides, -1, axis=2))


def field_of(cut: Cut) -> Cut | None:
    """The field, grown from its middle until a row is none of it. None if nothing looks like tiles."""
    cells, (height, width) = _Cells.of(cut), cut.cells.shape[:2]
    rows, columns = np.nonzero(cells.cornered() | cells.repeated())
    if len(rows) < 2 * FEWEST:
        return None
    thirds = [len(rows) // 3, len(rows) * 2 // 3]
    (top, bottom), (left, right) = rows[thirds].tolist(), np.sort(columns)[thirds].tolist()
    margins, before = [top, left, height - 1 - bottom, width - 1 - right], None
    while margins != before:
        before = margins
        for _ in range(4):
            cells, margins = cells.turned(), [*margins[1:], _top_margin(cells, *margins)]
    top, left, bottom, right = margins
    field = cut.part(slice(top, height - bottom), slice(left, width - right))
    return field if min(field.cells.shape[:2]) >= FEWEST else None


def _top_margin(cells: _Cells, top: int, left: int, bottom: int, right: int) -> int:
    """The top margin, in cells, once the rows above that belong to the field are taken in."""
    columns = slice(left, cells.contrast.shape[1] - right)
    known = cells.layouts[top : len(cells.layouts) - bottom, columns].reshape(-1, *cells.layouts.shape[2:])
    has_blanks = (cells.contrast[top : len(cells.inked) - bottom, columns] <= _FAINT).any()
    known = known[:: (1 + len(known) // _MOST_COMPARED) | 1]
    for number in reversed(range(top)):
        layouts, contrast, inked, grainy, sides = row = _Cells(*(values[number, columns] for values in cells))
        near = np.where(inked, _TWIN * contrast, likeness.FLAT + contrast)[:, None]
        is_known = (likeness.distances(layouts, known) < near).any(axis=1) & (
            (contrast > _FAINT) | has_blanks
        )
        is_alike = abs(layouts - cells.layouts[number + 1, columns]).mean(axis=(1, 2, 3)) < 2 * likeness.FLAT
        is_known |= is_alike & (contrast > _FAINT) & ~inked  # The light may fade across a field.
        is_rare = (likeness.distances(layouts, layouts) < near).sum(axis=1) < _WRITING
        is_blank = (contrast <= _FAINT) & ~sides.any(axis=1)
        strange = (~is_known & (is_blank | (inked & is_rare))).sum()
        tiles = (is_known & (row.cornered() | (contrast > _FAINT))).sum()
        is_framed = sides[:, 0].mean() >= _WHOLE or (sides[0, 1] and sides[-1, 3])
        # Beyond a frame comes the page, unless the row is ruled, of another colour or of known textures.
        is_another = is_framed and (is_alike.mean() < 0.5 or 2 * sides[1:, 1].sum() >= len(sides) - 1)
        is_textured = (is_known & grainy).mean() > 0.5
        is_beyond = sides[:, 2].mean() >= _WHOLE
        if is_beyond and not (is_another or is_textured) and 2 * tiles < len(sides):
            break
        if strange >= max(min(_WRITING, len(sides) / 2), tiles):
            break
        if tiles or is_framed or row.cornered().any():
            top = number
        elif not is_known.any():  # Else it may be empty floor, which the next row decides.
            break
    return top


def trimmed(labels: Array) -> tuple[slice, slice]:
    """The rows and columns that are left without labels, panels and the floor outside an outer wall."""
    is_lone = np.bincount(labels.ravel())[labels] == 1
    for group in (1, 0):
        if (walled := _walled_in(labels == group, is_lone)) is not None:
            return walled
    # The floor and the wall border on other tiles most. A blank page may have more cells than either.
    padded = np.pad(labels, 1, "edge")
    borders = sum(
        labels != near for near in (padded[2:, 1:-1], padded[:-2, 1:-1], padded[1:-1, 2:], padded[1:-1, :-2])
    )
    main = np.argsort(-np.bincount(labels.ravel(), np.ravel(borders)))[:2]
    is_main = np.isin(labels, main)
    kept = np.outer(*(_main_run(is_main.sum(axis=axis), is_lone.any(axis=axis)) for axis in (1, 0)))
    while min(labels[box := border.box_of_walls(~kept)].shape) > FEWEST:
        views = ([np.rot90(values[box], turns) for values in (labels, is_lone, kept)] for turns in range(4))
        foreign = next((keep[0] for part, lone, keep in views if _is_foreign(part, lone, main)), None)
        if foreign is None:
            break
        foreign[:] = False
    return box


def _main_run(tiles: Array, has_an_end: Mask) -> Mask:
    """The rows up to a gap without floor or wall, if little lies beyond it, such as a colour bar."""
    runs = np.cumsum(tiles == 0)
    is_kept = (runs == np.bincount(runs, tiles).argmax()) & (tiles > 0)
    is_enough = tiles[is_kept].sum() > _OPEN * tiles.sum() and has_an_end[is_kept].sum() >= min(
        2, has_an_end.sum()
    )
    return np.asarray(is_kept | ~is_enough | (is_kept.sum() < FEWEST))


def _walled_in(walls: Mask, is_lone: Mask) -> tuple[slice, slice] | None:
    """The box of these tiles, if they close it round the ends. The floor just inside a wall may too."""
    if not walls.any() or min(walls[box := border.box_of_walls(~walls)].shape) <= FEWEST:
        return None
    within = walls[box][1:-1, 1:-1]
    closed = (walls[box].sum() - within.sum()) / (walls[box].size - within.size)
    is_inside_a_wall = closed < 1 and box == (slice(1, len(walls) - 1), slice(1, walls.shape[1] - 1))
    has_the_ends = is_lone[box].sum() >= min(2, is_lone.sum()) or (
        closed == 1 and within.size > walls.size / 2
    )
    return (
        box
        if closed >= _WHOLE and 0 < within.mean() < _OPEN and has_the_ends and not is_inside_a_wall
        else None
    )


def _is_foreign(labels: Array, is_lone: Mask, main: Array) -> bool:
    """Whether the top row is writing, or has no floor and no wall. A row with the only ends is neither."""
    if is_lone[0].any() and is_lone[1:].sum() < 2:
        return False
    is_new, has_main = ~np.isin(labels[0], labels[1:]), np.isin(main, labels[0])
    is_writing = len(set(labels[0, is_new])) >= _WRITING or (is_new[1:] & is_new[:-1] & is_lone[0, 1:]).any()
    return bool(not has_main.any() or is_new.mean() > _OPEN or (is_writing and not has_main.all()))
