"""A rectangular outer wall, and the openings in it."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mazeimg.core import texture
from mazeimg.core.landmark import Landmark
from mazeimg.core.picture import Array, Mask

Window = tuple[slice, slice]
"""Rows and columns."""

_THICKEST_FRAME = 8
"""A line round the page is thinner than this, or than a fiftieth of the page."""
_FRAME_SHARE = 1 / 50
_ROUNDED = 2
"""So many elements at a frame's corners may be missing, as a round pen leaves them."""
_LEAST_SIDE = 7
"""Three rooms with their walls. In less, a frame or a lone opening can't be told from chance."""
_NEARLY_CLOSED = 0.1
"""The open share of a wall that has only a maze's few openings."""
MOSTLY_CLOSED = 0.26
"""The open share of the smallest maze's wall: two openings in the eight elements round one."""
_LONE_SHARE = 1 / 50
"""Floor that takes up no more of a side than this is openings, and no corridor along it."""
MAZE_FLOOR = 1 / 3
"""About half of a maze is floor, and at least this much."""
_FEW_OPENINGS = 8
_STRAY_PIECES, _STRAY_PIECES_UNOPENED = 1 / 100, 1 / 400
"""How many pieces a maze's floor may lie in, for each element. Without openings there is less to go by."""
_STRAY_SQUARES = 1 / 20
"""Likewise for 2x2 blocks of floor, of which a solid obstacle consists."""


@dataclass(frozen=True, eq=False, repr=False)
class Border:
    """A rectangle of a mask, seen as an outer wall."""

    box: Window
    is_open: Mask
    """For each element on the way round, clockwise from the top left."""

    @property
    def open_share(self) -> float:
        return texture.floor_share(self.is_open)

    @cached_property
    def runs(self) -> Array:
        """For each opening, its first step round and the one after its last. An open rim has none."""
        shift = int(self.is_open.argmin())  # Begin on a wall, so that no run is cut in two.
        changes = np.flatnonzero(np.diff(np.roll(self.is_open, -shift), append=False)) + 1 + shift
        return changes.reshape(-1, 2) if not self.is_open.all() else changes[:0].reshape(0, 2)

    @cached_property
    def openings(self) -> list[Landmark]:
        """Each run of floor, with its middle standing for it."""
        (top, bottom), (left, right) = ((part.start, part.stop - 1) for part in self.box)
        width, height = right - left, bottom - top
        turns = np.cumsum([0, width, height, width, height])
        openings = []
        for begin, after in self.runs.tolist():
            steps, middle = np.arange(begin, after) % len(self.is_open), (after - begin - 1) // 2
            xs = np.interp(steps, turns, (left, right, right, left, left)).astype(int).tolist()
            ys = np.interp(steps, turns, (top, top, bottom, bottom, top)).astype(int).tolist()
            x, y = (places := list(zip(xs, ys, strict=True))).pop(middle)
            side = "top" if y == top else "bottom" if y == bottom else "left" if x == left else "right"
            openings.append(Landmark((x, y), "opening", side=side, extent=tuple(places)))
        return openings

    def outside(self, shape: tuple[int, ...]) -> Mask:
        outside = np.ones(shape, bool)
        outside[self.box] = False
        return outside


def sides(mask: Mask) -> tuple[Mask, ...]:
    """Top, bottom, left and right."""
    return mask[0], mask[-1], mask[:, 0], mask[:, -1]


def rim_values(values: Array) -> Array:
    """What lies along the four sides, with each corner twice."""
    return np.concatenate(sides(values))


def rim_mask(shape: tuple[int, ...]) -> Mask:
    """True along the four sides."""
    rim = np.ones(shape, bool)
    rim[1:-1, 1:-1] = False
    return rim


def is_closed(floor: Mask) -> bool:
    """Whether most of a grid's border is wall."""
    return around_picture(floor).open_share <= MOSTLY_CLOSED


def median(values: Array, axis: int = 0) -> Array:
    """The middle value along an axis, or the upper of two. NumPy's own spends 20 ms on an import."""
    return np.asarray(np.sort(values, axis=axis).take(values.shape[axis] // 2, axis=axis))


def rim_median(values: Array) -> Array:
    """The middle one of the values along the four sides, in each channel."""
    return median(rim_values(values))


def beside(mask: Mask, *, beyond: bool = False) -> Mask:
    """The elements that have a true one among their four neighbours. All past the rim are `beyond`."""
    wide = np.pad(mask, 1, constant_values=beyond)
    return np.asarray(wide[:-2, 1:-1] | wide[2:, 1:-1] | wide[1:-1, :-2] | wide[1:-1, 2:])


def _rows_with_walls(mask: Mask) -> slice:
    if not mask[0].all() and not mask[-1].all():
        return slice(0, len(mask))
    walled = np.flatnonzero(~mask.all(axis=1))
    return slice(int(walled[0]), int(walled[-1]) + 1) if len(walled) else slice(0, len(mask))


def box_of_walls(mask: Mask, within: Window | None = None) -> Window:
    """The smallest rectangle that holds every wall, or every wall `within` a box."""
    rows, columns = within or (slice(0, None), slice(0, None))
    part = mask[rows, columns]
    down, across = _rows_with_walls(part), _rows_with_walls(part.T)
    return (
        slice(rows.start + down.start, rows.start + down.stop),
        slice(columns.start + across.start, columns.start + across.stop),
    )


def within_frame(mask: Mask, box: Window) -> Window | None:
    """What lies in a frame along `box`: a closed line with floor all round its inner side."""
    inner = mask[box]
    for inset in range(1, max(_THICKEST_FRAME, int(_FRAME_SHARE * min(inner.shape))) + 1):
        if min(inner.shape) < _LEAST_SIDE + 2 or any(side[_ROUNDED:-_ROUNDED].any() for side in sides(inner)):
            break
        inner = inner[1:-1, 1:-1]
        if all(side.all() for side in sides(inner)):
            rows, columns = (slice(part.start + inset, part.stop - inset) for part in box)
            return rows, columns
    return None


def around_walls(mask: Mask) -> Border:
    """The smallest rectangle that holds every wall. A frame round a maze is left out."""
    box = box_of_walls(mask)
    if (page := within_frame(mask, box)) is not None:
        framed = along(mask, box_of_walls(mask, page))
        if len(framed.runs) >= 2 and framed.open_share < _NEARLY_CLOSED:
            return framed
    return along(mask, box)


def around_picture(mask: Mask) -> Border:
    return along(mask, (slice(0, mask.shape[0]), slice(0, mask.shape[1])))


def along(mask: Mask, box: Window) -> Border:
    """The border that runs round a rectangle."""
    upper, lower, first, last = sides(mask[box])
    is_tall, is_wide = len(first) > 1, len(upper) > 1
    legs = upper, last[1:-1], lower[::-1] if is_tall else lower[:0], first[-2:0:-1] if is_wide else first[:0]
    return Border(box, np.concatenate(legs))


def dead_ends(mask: Mask) -> list[Landmark]:
    """The openings of a maze whose margin has the walls' colour: lone floor on a side of the floor's box."""
    rows, columns = box = box_of_walls(~mask)
    inner, landmarks = mask[box], []
    for name, side in zip(("top", "bottom", "left", "right"), sides(inner), strict=True):
        places = np.flatnonzero(side)
        if min(inner.shape) >= _LEAST_SIDE and len(places) <= max(1, int(_LONE_SHARE * len(side))):
            for k in places.tolist():
                x = {"left": columns.start, "right": columns.stop - 1}.get(name, columns.start + k)
                y = {"top": rows.start, "bottom": rows.stop - 1}.get(name, rows.start + k)
                landmarks.append(Landmark((x, y), "opening", side=name))
    return landmarks


def encloses(mask: Mask, border: Border) -> bool:
    """Whether the border is an outer wall with a maze inside, rather than obstacles in a field."""
    inner = mask[border.box][1:-1, 1:-1]
    if not inner.size or border.open_share > MOSTLY_CLOSED:
        return False
    part, openings = texture.sample(inner), len(border.runs)
    if texture.floor_share(part) > MAZE_FLOOR:
        # Scattered obstacles, seen as a floor, are many pieces with many openings.
        return openings <= _FEW_OPENINGS or texture.flaws(part).pieces <= _STRAY_PIECES * part.size
    # So little floor is a maze only in one piece: a lone corridor, or a maze in a margin of wall.
    if not inner.any():
        return False
    content = inner[box_of_walls(~inner)]
    squares, pieces = texture.flaws(content)
    if openings:
        is_whole = pieces <= 2 + _STRAY_PIECES * int(np.count_nonzero(content))
        return is_whole and openings <= 2 and border.open_share < _NEARLY_CLOSED
    return (
        min(content.shape) > 2
        and texture.floor_share(content) > MAZE_FLOOR
        and pieces <= 1 + _STRAY_PIECES_UNOPENED * content.size
        and squares < _STRAY_SQUARES * content.size
    )
