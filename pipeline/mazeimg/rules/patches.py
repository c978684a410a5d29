"""The patches of colour in a picture, which are its symbols. They are found, and painted over with floor."""

from __future__ import annotations

from collections import Counter
from typing import NamedTuple

import cv2
import numpy as np

from mazeimg.core import texture
from mazeimg.core.board import WIDE
from mazeimg.core.errors import UsageError
from mazeimg.core.maze import Maze, Thing
from mazeimg.core.options import Options
from mazeimg.core.passable import parse_colour
from mazeimg.core.picture import Array, Mask
from mazeimg.core.points import rounded
from mazeimg.rules.materials import MOST_COLOURS, Materials, commonest, distances

_NAMED = 150
"""A colour's name, such as `green`, fits the nearest colour within this distance."""
_LONGEST = 5
"""In corridors. A colour with a longer patch is a margin's, a grid's or a second wall's."""
_MOST_PATCHES = 2000
"""A colour with more is a pattern."""
_ROUNDING = 2
"""In RGB. A blend of two exact colours lies so near the line between them."""
_SPECK = 0.08
"""In corridors. Where a picture is not exact, a thinner patch is the blurred edge of another."""
_FRINGE = 2
"""So many pixels round such a patch are tinted by it."""


class Patch(NamedTuple):
    name: str
    """Its colour, as `#rrggbb`."""
    pixels: Array
    """Their `x, y`."""

    @property
    def side(self) -> float:
        """The longer one."""
        return float(np.ptp(self.pixels, axis=0).max() + 1)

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
        return Thing(self.name, rounded(cells[nearest]), cells[is_covered], self.side)


def named(text: str, names: list[str]) -> str | None:
    """Of some colours as `#rrggbb`, the one that a text such as `red` means. None where it means none."""
    try:
        wanted = np.array(parse_colour(text, "--collect")[:3])
    except UsageError:
        return None
    apart = {name: np.linalg.norm(np.array([*bytes.fromhex(name[1:])]) - wanted) for name in names}
    return min((name for name in names if apart[name] <= _NAMED), key=apart.__getitem__, default=None)


def lifted(materials: Materials, options: Options) -> tuple[Array | None, tuple[Patch, ...]]:
    """The picture's RGB with floor in the place of its patches, or None where it has none; and the patches.

    A patch that may mark an end stays in the picture.
    """
    patches = find(materials)
    counts = Counter(patch.name for patch in patches)
    of_ends = {named(place, [*counts]) for place in options.places if isinstance(place, str)}
    wanted = {named(text, [*counts]) for text in (options.collect or "").split(",")}
    wanted |= {name for name, count in counts.items() if count > 1 and (options.keys or options.portals)}
    patches = [patch for patch in patches if patch.name not in of_ends]
    covered = np.zeros(materials.shown.shape[:2], np.uint8)
    for name, pixels in patches:
        covered[pixels[:, 1], pixels[:, 0]] |= name in wanted
    if not covered.any():
        return None, tuple(patches)
    if materials.tolerance:
        is_near = cv2.dilate(covered, np.ones((2 * _FRINGE + 1,) * 2, np.uint8)) > 0
        covered[is_near & (distances(materials.shown, materials.wall) > 2 * materials.tolerance)] = 1
    return np.where(covered[..., None], materials.floor, materials.shown), tuple(patches)


def _is_blend(materials: Materials) -> Mask:
    """Whether each pixel lies between the floor's colour and the walls', as a soft edge does."""
    along = materials.wall.astype(np.float32) - materials.floor
    offsets = materials.shown.astype(np.float32) - materials.floor
    share = (offsets @ along / float(along @ along)).clip(0, 1)
    return distances(offsets, share[..., None] * along) <= max(materials.tolerance, _ROUNDING)


def find(materials: Materials) -> list[Patch]:
    """The connected parts of each colour that is neither of the materials."""
    shown, floor, wall, tolerance, _ = materials
    is_odd = ~_is_blend(materials)
    corridor = texture.corridor_width(is_odd | materials.is_nearer_floor())
    if corridor < WIDE and not tolerance:  # Here no edge is soft, so a grey is meant too.
        is_odd = (shown != floor).any(axis=2) & (shown != wall).any(axis=2)
    speck = np.ones((max(2, round(_SPECK * corridor)) if tolerance else 1,) * 2, np.uint8)
    patches = []
    for _ in range(MOST_COLOURS):
        if not (solid := cv2.erode(is_odd.view(np.uint8), speck).view(bool)).any():
            break
        colour, same = commonest(shown[solid], tolerance)[0], np.zeros_like(is_odd)
        same[is_odd] = distances(shown[is_odd], colour) <= tolerance
        is_odd = is_odd & ~same
        _, labels, boxes, _ = cv2.connectedComponentsWithStats(same.view(np.uint8), connectivity=4)
        kept = np.unique(labels[cv2.erode(same.view(np.uint8), speck).view(bool)])
        if len(kept) <= _MOST_PATCHES and boxes[kept, 2:4].max(initial=0) <= _LONGEST * corridor:
            for label, (x, y, width, height, _) in zip(kept, boxes[kept], strict=True):
                pixels = np.argwhere(labels[y : y + height, x : x + width] == label)[:, ::-1] + (x, y)
                patches.append(Patch(f"#{bytes(colour).hex()}", pixels))
    return patches
