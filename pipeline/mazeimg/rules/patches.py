"""The patches of colour in a picture, which are its symbols. They are found, and painted over with floor."""

from __future__ import annotations

from collections import Counter
from dataclasses import replace
from typing import NamedTuple

import cv2
import numpy as np

from mazeimg.core.board import Board
from mazeimg.core.errors import UsageError
from mazeimg.core.maze import Maze, Thing
from mazeimg.core.options import Options
from mazeimg.core.passable import parse_colour
from mazeimg.core.picture import Array, Mask, Picture, describe_colour, over
from mazeimg.core.points import rounded

_MOST_COLOURS = 80
"""A picture with no more is exact, and each of its colours is meant. In any other, so many are looked for."""
_APART = 60
"""Where a picture is not exact, colours within this distance in RGB are one."""
_NAMED = 150
"""A colour's name, such as `green`, fits the nearest colour within this distance."""
_LONGEST = 5
"""In corridors. A colour with a longer patch is a margin's, a grid's or a second wall's."""
_SPECK = 0.12
"""In corridors. Where a picture is not exact, a thinner patch is the blurred edge of another."""
_FRINGE = 2
"""So many pixels round such a patch are tinted by it."""


class Patch(NamedTuple):
    name: str
    """Its colour, as `#rrggbb`."""
    pixels: Array
    """Their `x, y`."""

    def on(self, maze: Maze) -> Thing | None:
        """The patch as elements of a maze's floor, or None where it lies beside that."""
        within, middle = maze.board.map, self.pixels.mean(axis=0)
        if not within.covers(rounded(middle)):
            return None
        cells = np.unique(within.to_cells(self.pixels), axis=0)
        cells = cells[maze.mask[cells[:, 1], cells[:, 0]]]
        if not len(cells):
            return None
        centres, low, high = within.to_pixels(cells), self.pixels.min(axis=0), self.pixels.max(axis=0)
        is_covered = ((centres >= low) & (centres <= high)).all(axis=1)
        is_covered[nearest := np.hypot(*(centres - middle).T).argmin()] = True
        return Thing(self.name, rounded(cells[nearest]), cells[is_covered], float((high - low).max() + 1))


def named(text: str, names: list[str]) -> str | None:
    """Of some colours as `#rrggbb`, the one that a text such as `red` means. None where it means none."""
    try:
        wanted = np.array(parse_colour(text, "--collect")[:3])
    except UsageError:
        return None
    distances = {name: np.linalg.norm(np.array([*bytes.fromhex(name[1:])]) - wanted) for name in names}
    return min((name for name in names if distances[name] <= _NAMED), key=distances.__getitem__, default=None)


def lifted(picture: Picture, board: Board, options: Options) -> tuple[Picture, tuple[Patch, ...]]:
    """The picture with floor in the place of its patches, and those. One that may mark an end stays in it."""
    shown = np.ascontiguousarray(over(picture.colours()))
    is_exact = picture.format != "JPEG" and len(_commonest(shown.reshape(-1, 3), 1)) <= _MOST_COLOURS
    floor, wall = _materials(shown, board.map.spread(board.floor, picture.size), is_exact)
    patches = _patches(shown, floor, wall, is_exact, max(board.corridor, 1))

    counts = Counter(patch.name for patch in patches)
    of_ends = {named(place, [*counts]) for place in options.places if isinstance(place, str)}
    collected = {named(text, [*counts]) for text in (options.collect or "").split(",")}
    patches = [patch for patch in patches if patch.name not in of_ends]
    covered = np.zeros(shown.shape[:2], np.uint8)
    for name, pixels in patches:
        covered[pixels[:, 1], pixels[:, 0]] |= name in collected or (
            counts[name] > 1 and (options.keys or options.portals)
        )
    if not covered.any():
        return picture, tuple(patches)
    if not is_exact:
        is_nearer_floor = _distances(shown, floor) < _distances(shown, wall)
        covered[(cv2.dilate(covered, np.ones((2 * _FRINGE + 1,) * 2, np.uint8)) > 0) & is_nearer_floor] = 1
    return replace(picture, data=np.where(covered[..., None], floor, shown), palette=None), tuple(patches)


def _commonest(colours: Array, coarseness: int) -> Array:
    """The colours of some pixels, the commonest first: one for each cube of so many levels a side."""
    cubes = (colours // coarseness).astype(np.int32) @ (1 << 16, 1 << 8, 1)
    _, examples, counts = np.unique(cubes, return_index=True, return_counts=True)
    return np.asarray(colours[examples[np.argsort(-counts, kind="stable")]])


def _distances(colours: Array, other: Array) -> Array:
    return np.asarray(np.linalg.norm(colours.astype(np.float32) - other, axis=-1))


def _materials(shown: Array, is_floor: Mask, is_exact: bool) -> tuple[Array, Array]:
    """The colour of the floor, and the commonest other one off the floor."""
    coarseness = 1 if is_exact else 16
    floor = _commonest(shown[is_floor] if is_floor.any() else shown[0], coarseness)[0]
    others = _commonest(shown[~is_floor], coarseness)
    return floor, next(iter(others[_distances(others, floor) > (0 if is_exact else _APART)]), floor)


def _patches(shown: Array, floor: Array, wall: Array, is_exact: bool, corridor: float) -> list[Patch]:
    """The connected parts of each colour that is neither material, nor a blend of the two."""
    along, offsets = wall.astype(np.float32) - floor, shown.astype(np.float32) - floor
    share = (offsets @ along / max(float(along @ along), 1)).clip(0, 1)
    is_blend = _distances(offsets, share[..., None] * along) <= (2 if is_exact else _APART)
    is_odd = (
        (shown != floor).any(axis=2) & (shown != wall).any(axis=2) if is_exact and corridor < 4 else ~is_blend
    )
    speck = np.ones((1 if is_exact else max(2, round(_SPECK * corridor)),) * 2, np.uint8)
    patches = []
    for _ in range(_MOST_COLOURS):
        solid = cv2.erode(is_odd.view(np.uint8), speck).view(bool)
        if not solid.any():
            break
        colour = _commonest(shown[solid], 1 if is_exact else 16)[0]
        same = np.zeros_like(is_odd)
        same[is_odd] = _distances(shown[is_odd], colour) <= (0 if is_exact else _APART)
        is_odd = is_odd & ~same
        count, labels, boxes, _ = cv2.connectedComponentsWithStats(same.view(np.uint8), connectivity=4)
        kept = np.unique(labels[cv2.erode(same.view(np.uint8), speck).view(bool)])
        if count > 1 and boxes[kept, 2:4].max(initial=0) <= _LONGEST * corridor:
            for label, (x, y, width, height, _) in zip(kept, boxes[kept], strict=True):
                pixels = np.argwhere(labels[y : y + height, x : x + width] == label)[:, ::-1] + (x, y)
                patches.append(Patch(describe_colour(np.append(colour, np.uint8(255))), pixels))
    return patches
