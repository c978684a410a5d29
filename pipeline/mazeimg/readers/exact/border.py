"""The outer wall of an exact mask, and the openings in it."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from mazeimg.core.candidate import Spot
from mazeimg.core.picture import Mask, Point, bands


class Border(NamedTuple):
    """A rectangle of a mask, seen as an outer wall."""

    rows: slice
    columns: slice
    openings: list[Spot]
    open_share: float

    @property
    def box(self) -> tuple[slice, slice]:
        return self.rows, self.columns

    def holds(self, point: Point) -> bool:
        x, y = point
        return bool(self.rows.start <= y < self.rows.stop and self.columns.start <= x < self.columns.stop)

    def outside(self, shape: tuple[int, ...]) -> Mask:
        outside = np.ones(shape, bool)
        outside[self.box] = False
        return outside


def _extent(mask: Mask) -> slice:
    """The rows from the first to the last that has a wall."""
    if not mask[0].all() and not mask[-1].all():
        return slice(0, len(mask))
    walled = np.flatnonzero(~mask.all(axis=1))
    return slice(int(walled[0]), int(walled[-1]) + 1) if len(walled) else slice(0, len(mask))


def around_walls(mask: Mask) -> Border:
    """The smallest rectangle that holds every wall. A frame round that is left out."""
    border = along(mask, _extent(mask), _extent(mask.T))
    inner = mask[border.box]
    for _ in range(8):  # The frame's thickness.
        if min(inner.shape) < 9 or any(side.any() for side in _sides(inner)):
            break
        inner = inner[1:-1, 1:-1]
        if all(side.all() for side in _sides(inner)):
            inset = (border.rows.stop - border.rows.start - len(inner)) // 2
            rows, columns = (
                slice(outer.start + inset + part.start, outer.start + inset + part.stop)
                for outer, part in zip(border.box, (_extent(inner), _extent(inner.T)), strict=True)
            )
            framed = along(mask, rows, columns)
            return framed if len(framed.openings) >= 2 and framed.open_share < 0.1 else border
    return border


def dead_ends(mask: Mask) -> list[Spot]:
    """The openings of a maze whose margin counts as wall: lone floor on a side of the floor's extent."""
    rows, columns = _extent(~mask), _extent(~mask.T)
    inner, spots = mask[rows, columns], []
    for name, side in zip(("top", "bottom", "left", "right"), _sides(inner), strict=True):
        places = np.flatnonzero(side)
        if min(inner.shape) >= 7 and len(places) <= max(1, len(side) // 50):
            for k in places.tolist():
                x = {"left": columns.start, "right": columns.stop - 1}.get(name, columns.start + k)
                y = {"top": rows.start, "bottom": rows.stop - 1}.get(name, rows.start + k)
                spots.append(Spot((x, y), "opening", side=name))
    return spots


def breaks_in_rim(mask: Mask) -> int:
    """How much wall lies on the smallest rectangle that holds all the floor."""
    walls = ~mask
    return sum(int(np.count_nonzero(side)) for side in _sides(walls[_extent(walls), _extent(walls.T)]))


def around_picture(mask: Mask) -> Border:
    return along(mask, slice(0, mask.shape[0]), slice(0, mask.shape[1]))


def _sides(mask: Mask) -> tuple[Mask, ...]:
    return mask[0], mask[-1], mask[:, 0], mask[:, -1]


def along(mask: Mask, rows: slice, columns: slice) -> Border:
    """Walk round a rectangle. Each run of floor is an opening, and its middle stands for it."""
    top, bottom, left, right = rows.start, rows.stop - 1, columns.start, columns.stop - 1
    across, down = np.arange(left, right + 1), np.arange(top + 1, bottom)
    parts = [
        (across, top),
        (right, down),
        (across[::-1] if bottom > top else across[:0], bottom),
        (left, down[::-1] if right > left else down[:0]),
    ]
    pairs = [np.broadcast_arrays(x, y) for x, y in parts]
    xs, ys = (np.concatenate([pair[k] for pair in pairs]) for k in (0, 1))
    side = np.repeat(np.arange(4), [len(pair[0]) for pair in pairs])
    is_open = mask[ys, xs]
    shift = int(is_open.argmin())  # Begin on a wall, so that no run is cut in two.
    changes = np.flatnonzero(np.diff(np.roll(is_open, -shift), append=False))
    middles = [] if is_open.all() else ((changes[::2] + changes[1::2] + 1) // 2 + shift) % len(xs)
    names = ("top", "right", "bottom", "left")
    openings = [Spot((int(xs[k]), int(ys[k])), "opening", side=names[side[k]]) for k in middles]
    return Border(rows, columns, openings, float(is_open.mean()))


def sample(mask: Mask) -> Mask:
    """Enough whole rows from the middle of a mask to judge its texture by."""
    count = max(64, 400_000 // mask.shape[1])
    top = max(0, (len(mask) - count) // 2)
    return mask[top : top + count]


def is_thin(mask: Mask) -> bool:
    """Whether corridors are one pixel wide, which shows in many runs of floor that have that length."""
    padded = np.pad(sample(mask), 1)
    single = runs = 0
    for lines in (padded, padded.T):
        begins = lines[:, 1:-1] > lines[:, :-2]
        runs += int(np.count_nonzero(begins))
        single += int(np.count_nonzero(begins > lines[:, 2:]))
    return single > 0.15 * runs


def flaws(mask: Mask) -> tuple[int, int]:
    """The 2x2 blocks of floor, and the floor's pieces less its loops. A perfect maze has 0 and 1."""
    blocks = pieces = 0
    for rows in bands(*mask.shape):
        band, own = mask[rows.start : rows.stop + 1], rows.stop - rows.start
        across, down = band[:, 1:] & band[:, :-1], band[1:] & band[:-1]
        blocks += int(np.count_nonzero(across[1:] & across[:-1]))
        pieces += int(np.count_nonzero(band[:own]) - np.count_nonzero(across[:own]) - np.count_nonzero(down))
    return blocks, pieces + blocks


def shaped(mask: Mask) -> tuple[Mask, list[Spot]] | None:
    """The outside and the openings of a one-pixel maze that is no rectangle, or has captions."""
    if min(mask.shape) < 12:
        return None
    rim = np.concatenate([side for k in range(3) for side in _sides(mask[k : len(mask) - k, k : -k or None])])
    if rim.mean() < 0.8 or not is_thin(mask):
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
    if areas.max() < 40:
        return None
    main = (areas >= max(0.05 * areas.max(), 12))[np.asarray(labels, np.intp)]
    if flaws(main)[0] > 0.1 * np.count_nonzero(main):
        return None
    count, labels = cv2.connectedComponents((main & rim_cells).view(np.uint8), connectivity=8)
    if not 2 <= count <= 7 or np.count_nonzero(labels) > 3 * count:
        return None
    firsts = (np.argwhere(labels == label)[0] for label in range(1, count))
    return beyond, [Spot((int(x), int(y)), "opening") for y, x in firsts]
